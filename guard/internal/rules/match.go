package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// match is a command that is being compared with a rule's forms.
type match struct {
	x *Context
	*facts.Command
	// rest is the operands after those named by the form that last fitted.
	rest []facts.Operand
}

// has reports whether one of the options is given, and not given as false.
// "--name=pattern" asks for a value too.
func (m *match) has(options string) bool {
	for option := range strings.SplitSeq(options, "|") {
		name, pattern, valued := strings.Cut(option, "=")
		on := false
		for i := range m.Options {
			switch o := &m.Options[i]; {
			case !o.Is(name):
			case valued:
				on = on || o.HasValue && like(pattern, o.Value.Text)
			default:
				// The word after a switch is an operand, unless it is PowerShell's own word for false.
				on = !oneOf("$false", o.Value.Text) && (o.ValueGuessed || !oneOf("false", o.Value.Text))
			}
		}
		if on {
			return true
		}
	}
	return false
}

// mentions reports whether any argument fits one of the alternatives.
func (m *match) mentions(alternatives string) bool { return anyOf(alternatives, m.Args) }

// changes reports whether c writes to or moves a resolved path that wanted accepts.
func changes(x *Context, c *facts.Command, wanted func(path string) bool) bool {
	return slices.ContainsFunc(c.Effects, func(e facts.Effect) bool {
		return (e.Access.Writes() || e.Access == facts.Move) && wanted(x.Abs(c, e.Path))
	})
}

// inProduction reports whether an argument or an assignment names production.
func inProduction(m *match) bool {
	named := func(w facts.Word) bool {
		parts := strings.FieldsFunc(w.Text, func(r rune) bool { return !isLetter(r) })
		return slices.ContainsFunc(parts, func(part string) bool { return oneOf("prod|production|prd", part) })
	}
	assigns := func(a facts.Assignment) bool { return named(a.Value) }
	return slices.ContainsFunc(m.Args, named) || slices.ContainsFunc(slices.Concat(m.Env, m.Exported), assigns)
}

// inBulk reports whether another command supplies the targets.
func inBulk(m *match) bool {
	return slices.ContainsFunc(m.Args, func(w facts.Word) bool {
		return strings.ContainsAny(w.Text, paths.Output+paths.Item+paths.Fetched)
	})
}

// isScratch reports whether w is a local path below the workspace or a temporary directory.
func (m *match) isScratch(w facts.Operand) bool {
	if paths.IsRemote(w.Text) {
		return false
	}
	class := m.x.Class(m.Command, w.Word)
	return class == paths.Inside || class == paths.Temp
}

// inContainer reports whether c can change only a container's own system.
func inContainer(c *facts.Command) bool {
	isEngine := func(via string) bool { return oneOf("docker*|podman*|nerdctl|finch", via) }
	return c.Remote && slices.ContainsFunc(c.Via, isEngine)
}

// neighbours gives the commands around this one, itself included. They are few,
// so that a rule which looks around stays quick in a long script.
func (m *match) neighbours() []*facts.Command {
	const reach = 12
	commands := m.x.Call.Commands
	at := slices.Index(commands, m.Command)
	m.x.Paths.Work.Spend(at + 1)
	return commands[max(at-reach, 0):min(at+reach, len(commands))]
}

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

// value returns the last value of the listed options. That of an unlisted option is a guess: the word after it.
func (m *match) value(names string) (facts.Word, bool) {
	for i := range slices.Backward(m.Options) {
		if o := &m.Options[i]; o.HasValue && o.Is(names) {
			return o.Value, true
		}
	}
	return facts.Word{}, false
}

// mentions reports whether any argument fits one of the alternatives.
func (m *match) mentions(alternatives string) bool { return anyOf(alternatives, m.Args) }

func anyOf(alternatives string, words []facts.Word) bool {
	return slices.ContainsFunc(words, func(w facts.Word) bool { return oneOf(alternatives, w.Text) })
}

func anyOperand(alternatives string, operands []facts.Operand) bool {
	return slices.ContainsFunc(operands, func(o facts.Operand) bool { return oneOf(alternatives, o.Text) })
}

// changes reports whether c writes to or moves a resolved path that wanted accepts.
func changes(x *Context, c *facts.Command, wanted func(path string) bool) bool {
	return slices.ContainsFunc(c.Effects, func(e facts.Effect) bool {
		return (e.Access.Writes() || e.Access == facts.Move) && wanted(x.Abs(c, e.Path))
	})
}

// inProduction reports whether an argument or an assignment names production.
func inProduction(m *match) bool {
	named := func(w facts.Word) bool {
		return slices.ContainsFunc(strings.FieldsFunc(w.Text, func(r rune) bool { return !isLetter(r) }), func(part string) bool {
			return oneOf("prod|production|prd", part)
		})
	}
	return slices.ContainsFunc(m.Args, named) || slices.ContainsFunc(slices.Concat(m.Env, m.Exported), func(a facts.Assignment) bool { return named(a.Value) })
}

// inBulk reports whether another command supplies the targets.
func inBulk(m *match) bool {
	return slices.ContainsFunc(m.Args, func(w facts.Word) bool {
		return strings.ContainsAny(w.Text, paths.Output+paths.Item+paths.Fetched)
	})
}

// scratch reports whether w is a local path below the workspace or a temporary directory.
func (m *match) scratch(w facts.Operand) bool {
	if paths.IsRemote(w.Text) {
		return false
	}
	class := m.x.Class(m.Command, w.Word)
	return class == paths.Inside || class == paths.Temp
}

// inContainer reports whether c can change only a container's own system.
func inContainer(c *facts.Command) bool {
	return c.Remote && slices.ContainsFunc(c.Via, func(via string) bool { return oneOf("docker*|podman*|nerdctl|finch", via) })
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// inputs gives each text that a client may take as a program: its arguments
// less any option name, its standard input, and files that the call just wrote.
func (m *match) inputs() []string {
	texts := []string{m.Stdin.Text}
	for _, w := range m.Args {
		texts = append(texts, withoutOptionName(w.Text))
	}
	for _, o := range m.Options {
		// The value at the end of a bundle, as in -Atc'SQL', is no word of its own.
		if o.HasValue && !o.ValueGuessed && len(o.Name) == 2 {
			texts = append(texts, o.Value.Text)
		}
	}
	for _, r := range m.Redirects {
		if !r.Writes {
			texts = append(texts, r.Target.Text)
		}
	}
	for _, c := range m.neighbours() {
		if c == m.Command {
			break
		}
		file, content := saves(c)
		if content != "" && slices.ContainsFunc(texts, func(text string) bool { return strings.TrimPrefix(text, "./") == file }) {
			texts = append(texts, content)
		}
	}
	return texts
}

func withoutOptionName(text string) string {
	if len(text) < 2 || text[0] != '-' {
		return text
	}
	if name, value, ok := strings.Cut(text, "="); ok && !strings.ContainsAny(name, " \t\n") {
		return value
	}
	if text[1] != '-' {
		return text[2:]
	}
	return text
}

// neighbours gives the commands around this one, itself included. They are few,
// so that a rule which looks around stays quick in a long script.
func (m *match) neighbours() []*facts.Command {
	const reach = 12
	commands := m.x.Call.Commands
	at := slices.Index(commands, m.Command)
	return commands[max(at-reach, 0):min(at+reach, len(commands))]
}

// saves gives the file that c redirects known text into, and that text.
func saves(c *facts.Command) (file, content string) {
	if len(c.Redirects) == 0 || !c.Redirects[0].Writes {
		return "", ""
	}
	file = strings.TrimPrefix(c.Redirects[0].Target.Text, "./")
	if c.Program == "echo" || c.Program == "printf" {
		return file, facts.Join(c.Args, " ")
	}
	return file, c.Stdin.Text
}

func containsAny(text, alternatives string) bool {
	for part := range strings.SplitSeq(alternatives, "|") {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

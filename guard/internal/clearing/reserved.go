package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// reservation is a Claude Code permission rule, such as "Bash(git push:*)". We do
// not copy that client's matcher. A rule counts as naming a call when all of its
// literal pieces occur in the call, which errs towards leaving the call open.
type reservation struct {
	tool string
	// pattern is in lower case, and empty for a rule that names the whole tool.
	pattern string
}

//go:noinline
func parseReservation(rule string) reservation {
	tool, pattern, _ := strings.Cut(strings.TrimSpace(rule), "(")
	pattern = strings.TrimSuffix(strings.TrimSuffix(pattern, ")"), ":*")
	r := reservation{tool: strings.ToLower(strings.TrimSpace(tool)), pattern: strings.ToLower(pattern)}
	if alias, _, _ := strings.Cut(r.pattern, " "); r.tool == "powershell" && cmdletNamed(program.Cmdlet(alias)) != nil {
		// A rule for an alias covers its cmdlet.
		r.pattern = program.Cmdlet(alias) + r.pattern[len(alias):]
	}
	return r
}

// covers reports whether the rule is about one of the listed tools.
func (r reservation) covers(tools string) bool {
	return wordlist.Has(tools, r.tool) || strings.Contains(r.tool, "*") && !strings.HasPrefix(r.tool, "mcp__")
}

const (
	shellTools = "bash powershell monitor"
	readTools  = "read grep glob ls notebookread"
	editTools  = "edit write multiedit notebookedit"
	// outputTools are the names that one tool has had.
	outputTools = "taskoutput bashoutput bashoutputtool agentoutputtool"
)

func (r reservation) namesCommand(text string) bool {
	return r.covers(shellTools) && piecesOccur(r.pattern, " \t*\\\"'", strings.ToLower(text))
}

// namesPath takes an absolute path. Wide says that what lies below it is touched too.
func (r reservation) namesPath(file string, wide bool, home string) bool {
	pattern, file := r.pattern, strings.ToLower(file)
	if i := strings.IndexAny(pattern, "[{\\!"); i >= 0 {
		pattern = pattern[:i]
	}
	if !wide {
		return piecesOccur(pattern, "/*?~.", file)
	}
	switch {
	case strings.HasPrefix(pattern, "//"):
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "~/") && home != "":
		pattern = strings.ToLower(home) + pattern[1:]
	default:
		return true
	}
	anchor, dir := literalPrefix(pattern), literalPrefix(file)
	return strings.HasPrefix(anchor, dir) || strings.HasPrefix(dir, anchor) || strings.Contains(anchor, "..")
}

func literalPrefix(pattern string) string {
	if i := strings.IndexAny(pattern, paths.Wildcards); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

func piecesOccur(pattern, separators, text string) bool {
	isSeparator := func(c rune) bool { return strings.ContainsRune(separators, c) }
	for piece := range strings.FieldsFuncSeq(pattern, isSeparator) {
		if !strings.Contains(text, piece) {
			return false
		}
	}
	return true
}

// reservesACommand compares the rules with each command after expansion, with the words of its wrappers before it.
func (p *proof) reservesACommand() bool {
	line := ""
	for i := 0; len(p.reserved) > 0 && i < len(p.x.Call.Commands); i++ {
		c := p.x.Call.Commands[i]
		if c.Followed() {
			// Claude Code compares its rules with the call, and not with what that runs.
			line = ""
			continue
		}
		if c.Dialect == facts.PowerShell {
			// A rule for a cmdlet covers its aliases.
			line += c.Program + " "
		}
		line += c.Name.Text + " " + facts.Join(c.Args, " ") + " "
		if slices.ContainsFunc(p.reserved, func(r reservation) bool { return r.namesCommand(line) }) {
			return true
		}
		if !c.Wraps {
			line = ""
		}
	}
	return false
}

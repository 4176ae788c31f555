package families

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// invocation is a command, read as its tool would read it.
type invocation struct {
	x *rule.Context
	*facts.Command
	tool *tool
	// program is the name that forms use, and words are its arguments.
	program string
	words   []facts.Word
	parsed  argv.Args
	// Operands[i] follows an option that may take a value if mayBeValue[i] is set.
	Operands   []facts.Word
	mayBeValue []bool
	// rest is the operands after those named by the form that last fitted.
	rest []facts.Word
}

var plainTool tool

func (known toolbox) read(x *rule.Context, c *facts.Command) *invocation {
	in := &invocation{x: x, Command: c, tool: known[c.Program], program: c.Program, words: c.Args}
	if in.tool == nil {
		known.findScript(in)
	}
	if in.tool == nil {
		in.tool = &plainTool
	} else {
		in.program, _, _ = strings.Cut(in.tool.names, " ")
	}
	in.parsed = argv.Syntax{Valued: in.tool.valued}.Parse(in.words)
	in.Operands = in.parsed.Operands
	in.mayBeValue = make([]bool, len(in.Operands))
	next, previous := 0, ""
	for _, w := range in.words {
		if next < len(in.Operands) && w == in.Operands[next] && !wordlist.Has(in.tool.valued, previous) {
			in.mayBeValue[next] = len(previous) > 1 && previous[0] == '-' && previous != "--" && !strings.Contains(previous, "=")
			next++
		}
		previous = w.Text
	}
	return in
}

// findScript reads "php artisan db:wipe" as "artisan db:wipe".
func (known toolbox) findScript(in *invocation) {
	for i, w := range in.words[:min(len(in.words), 6)] {
		t := known[facts.ProgramName(w.Text)]
		if t != nil && oneOf(strings.ReplaceAll(t.launchers, " ", "|"), in.program) {
			in.tool, in.words = t, in.words[i+1:]
			return
		}
		if !like("-*", w.Text) && (i == 0 || !like("-*", in.words[i-1].Text)) {
			return
		}
	}
}

// harmless reports whether the command only prints help or rehearses.
func (in *invocation) harmless() bool {
	if n := len(in.words); n > 0 {
		last := in.words[n-1].Text
		if in.words[0].Text == "help" || last == "/?" || in.parsed.DashDash < 0 && (last == "-?" || last == "-h" && !in.tool.plainH) {
			return true
		}
		if n == 1 && wordlist.Has("--version -version -V", last) {
			return true
		}
	}
	return in.has("--help|-help") ||
		in.has("--dry-run|--dryrun|--dry_run|-dry-run|--what-if|-WhatIf|--simulate|--pretend|--noop") && !in.has("--no-dry-run") ||
		in.tool.rehearsal != "" && in.has(in.tool.rehearsal)
}

// has reports whether one of the options is given, and not given as false.
// "--name=pattern" asks for a value too.
func (in *invocation) has(options string) bool {
	for option := range strings.SplitSeq(options, "|") {
		name, want, valued := strings.Cut(option, "=")
		value, given := in.option(name)
		if given && (valued && like(want, value) || !valued && !oneOf("false|$false|none", value)) {
			return true
		}
	}
	return false
}

// option finds the last use of an option. Its value is a guess: the next word,
// unless one is attached.
func (in *invocation) option(name string) (value string, given bool) {
	short := len(name) == 2
	if short && !in.parsed.Has(name) {
		return "", false
	}
	if w, ok := in.parsed.Value(name); ok {
		return w.Text, true
	}
	for i, w := range in.words {
		if w.Text == "--" {
			break
		}
		if len(w.Text) < len(name) || !strings.EqualFold(w.Text[:len(name)], name) {
			continue
		}
		switch after := w.Text[len(name):]; {
		case i > 0 && wordlist.Has(in.tool.valued, in.words[i-1].Text):
		case after == "" && i+1 < len(in.words):
			value, given = in.words[i+1].Text, true
		case after == "":
			value, given = "", true
		case after[0] == '=' || after[0] == ':':
			value, given = after[1:], true
		}
	}
	return value, given || short
}

// mentions reports whether any argument fits one of the alternatives.
func (in *invocation) mentions(alternatives string) bool { return anyOf(alternatives, in.words) }

func anyOf(alternatives string, words []facts.Word) bool {
	return slices.ContainsFunc(words, func(w facts.Word) bool { return oneOf(alternatives, w.Text) })
}

// inProduction reports whether an argument or an assignment names production.
func inProduction(in *invocation) bool {
	named := func(w facts.Word) bool {
		return slices.ContainsFunc(strings.FieldsFunc(w.Text, func(r rune) bool { return !isLetter(r) }), func(part string) bool {
			return oneOf("prod|production|prd", part)
		})
	}
	return slices.ContainsFunc(in.words, named) || slices.ContainsFunc(slices.Concat(in.Env, in.Exported), func(a facts.Assignment) bool { return named(a.Value) })
}

// inBulk reports whether another command supplies the targets.
func inBulk(in *invocation) bool { return in.mentions("*" + paths.Output + "*|*" + paths.Item + "*") }

// scratch reports whether w is a local path below the workspace or a temporary directory.
func (in *invocation) scratch(w facts.Word) bool {
	if strings.Index(w.Text, ":") > 1 {
		return false
	}
	class := in.x.Class(in.Command, w)
	return class == paths.Inside || class == paths.Temp
}

// inContainer reports whether c can change only a container's own system.
func inContainer(c *facts.Command) bool {
	return c.Remote && slices.ContainsFunc(c.Via, func(via string) bool { return oneOf("docker*|podman*|nerdctl", via) })
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// inputs gives each text that a client may take as a program: its arguments
// less any option name, its standard input, and files that the call just wrote.
func (in *invocation) inputs() []string {
	texts := []string{in.Stdin.Text}
	for _, w := range in.words {
		texts = append(texts, withoutOptionName(w.Text))
	}
	for _, r := range in.Redirects {
		if !r.Writes {
			texts = append(texts, r.Target.Text)
		}
	}
	for _, c := range in.neighbours() {
		if c == in.Command {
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
func (in *invocation) neighbours() []*facts.Command {
	const reach = 12
	commands := in.x.Call.Commands
	at := slices.Index(commands, in.Command)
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

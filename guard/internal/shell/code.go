package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/findexpr"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func isShell(program string) bool {
	return wordlist.Has("sh bash zsh dash ksh ash mksh fish csh tcsh", program)
}

// runsCode follows a shell, an interpreter or a script that the call wrote, and reports whether c is one.
func (r *Reader) runsCode(c *facts.Command) bool {
	if isShell(c.Program) {
		r.runShell(c)
		return true
	}
	if language := interpreterNamed(c.Program); language != nil {
		r.runInterpreter(c, language)
		return true
	}
	if len(r.files) == 0 || !strings.Contains(c.Name.Text, "/") {
		return false
	}
	source, ok := r.contentOf(c.Name)
	// A program that was downloaded or built is not source to read.
	if !ok || onlyMarks(source) && (source != paths.Fetched || !strings.HasSuffix(c.Program, ".sh")) {
		return false
	}
	if language := interpreterNamed(shebang(source)); language != nil {
		r.readCode(c, language, source)
	} else {
		r.within("sh", func() { r.childShell(c, source, append([]facts.Word{c.Name}, c.Args...)) })
	}
	return true
}

func shebang(source string) string {
	line, _, _ := strings.Cut(source, "\n")
	if !strings.HasPrefix(line, "#!") {
		return ""
	}
	for word := range strings.FieldsSeq(line[2:]) {
		if program := facts.ProgramName(word); program != "env" && !strings.HasPrefix(word, "-") {
			return program
		}
	}
	return ""
}

// shellLine is the command line of a shell.
type shellLine struct {
	// flags holds the letters of its options.
	flags    string
	rcfile   facts.Word
	operands []facts.Word
}

func parseShellLine(args []facts.Word) shellLine {
	var line shellLine
	for len(args) > 0 {
		text := args[0].Text
		if text == "" || text[0] != '-' && text[0] != '+' {
			break
		}
		args = args[1:]
		switch {
		case text == "--" || text == "-":
			line.operands = args
			return line
		case wordlist.Has("--rcfile --init-file", text) && len(args) > 0:
			line.rcfile, args = args[0], args[1:]
		case text == "--command":
			line.flags += "c"
		case wordlist.Has("--version --help", text):
			line.flags += "n"
		case !strings.HasPrefix(text, "--"):
			// -o and -O take a name, attached or as the next word.
			letters := text[1:]
			if i := strings.IndexAny(letters, "oO"); i >= 0 {
				if attached := letters[i+1:]; len(attached) > 2 {
					letters = letters[:i]
				} else if len(args) > 0 {
					args = args[1:]
				}
			}
			if text[0] == '-' {
				line.flags += letters
			} else if strings.Contains(letters, "n") {
				line.flags = strings.ReplaceAll(line.flags, "n", "")
			}
		}
	}
	line.operands = args
	return line
}

func (r *Reader) runShell(c *facts.Command) {
	line := parseShellLine(c.Args)
	has := func(flag string) bool { return strings.Contains(line.flags, flag) }
	if has(paths.Item) {
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	}
	if has("n") {
		return
	}
	r.startupFile(c, line, has("i"))
	source, args, known := "", line.operands, false
	switch {
	case has("c") && len(args) == 0:
	case has("c"):
		if args[0].Glob {
			r.Unsure()
		}
		source, args, known = args[0].Text, args[1:], true
		wraps(c, len(line.operands))
		if len(args) == 0 {
			args = []facts.Word{c.Name}
		}
	case len(args) > 0 && !has("s"):
		source, known = r.scriptText(c, args[0])
	case r.remote && r.stdin.text == paths.Output && r.stdin.sole && r.stdin.from.Program == "cat":
		// This is how a script on disk is run on another machine.
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	default:
		source, args, known = r.stdin.text, append([]facts.Word{c.Name}, args...), r.stdin.connected
	}
	if !known {
		r.print(paths.Output)
		return
	}
	r.within(c.Program, func() {
		if !has("c") {
			r.stdin = input{}
		}
		if has("e") {
			source = "set -e\n" + source
		}
		r.childShell(c, source, args)
	})
}

// startupFile follows the file that a shell reads before anything else.
func (r *Reader) startupFile(c *facts.Command, line shellLine, interactive bool) {
	var file facts.Word
	switch {
	case c.Program == "bash" && interactive:
		file = line.rcfile
	case c.Program == "bash":
		file, _ = c.Getenv("BASH_ENV")
	case interactive && c.Program != "zsh":
		file, _ = c.Getenv("ENV")
	}
	if file.Text == "" {
		return
	}
	if source, ok := r.contentOf(file); ok {
		r.within(c.Program, func() { r.childShell(&facts.Command{}, source, nil) })
	} else {
		r.Gap(facts.Gap{Kind: facts.UnseenSource, Command: c})
	}
}

// scriptText returns the text of a script that c runs, if the call itself supplies that.
func (r *Reader) scriptText(c *facts.Command, script facts.Word) (string, bool) {
	source, ok := r.contentOf(script)
	switch {
	case ok && source == paths.Output && (r.toolOutput && !isShell(c.Program) || !strings.HasPrefix(script.Text, "/dev/")):
		// What a local tool generated is no more hidden than any other script on disk.
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
		return "", false
	case !ok:
		r.loads(c, script)
	}
	return source, ok
}

// loads notes a script or module whose name is not known.
func (r *Reader) loads(c *facts.Command, names ...facts.Word) {
	// What find lists are files, as in `find -exec`.
	found := c.Feeder != nil && findexpr.Feeding(c.Feeder) != nil
	switch {
	case !found && slices.ContainsFunc(names, func(w facts.Word) bool { return strings.HasPrefix(w.Text, paths.Item) }):
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	case slices.ContainsFunc(names, facts.Word.Dynamic):
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	}
}

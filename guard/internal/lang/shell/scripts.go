package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/inline"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

func isShell(c *facts.Command) bool { return c.Interprets == facts.ShellSource }

// runsCode follows a shell, an interpreter or a script that the call wrote, and reports whether c is one.
func (r *Reader) runsCode(c *facts.Command) bool {
	switch c.Interprets {
	case "":
		return r.runsWrittenScript(c) || r.runsProgramFile(c) && len(c.Runs) == 0
	case facts.ShellSource:
		r.runShell(c)
	case facts.PowerShellSource, facts.CmdSource:
		r.runWindowsShell(c)
	case facts.OtherSource:
		r.output(c)
	default:
		r.runInterpreter(c)
	}
	return true
}

func (r *Reader) runsWrittenScript(c *facts.Command) bool {
	if len(r.files) == 0 || !strings.Contains(c.Name.Text, "/") {
		return false
	}
	source, ok := r.contentOf(c.Name)
	// A program that was downloaded or built is not source to read.
	if !ok || onlyMarks(source) && (source != paths.Fetched || !strings.HasSuffix(c.Called, ".sh")) {
		return false
	}
	if r.seesFiles() && r.files[file{path: r.abs(c.Name)}].Appended {
		r.runsProgramFile(c)
	}
	if language := program.Interprets(shebang(source)); inline.Reads(language) {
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
		if name := facts.ProgramName(word); name != "env" && !strings.HasPrefix(word, "-") {
			return name
		}
	}
	return ""
}

func (r *Reader) runShell(c *facts.Command) {
	if optionFromItem(c) {
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	}
	if len(c.Runs) == 0 || c.Runs[0].Guessed {
		return
	}
	r.startupFile(c)
	run := c.Runs[0]
	if r.runsShellFile(c, run) {
		return
	}
	source, args, known := r.shellSource(c, run)
	if !known {
		r.print(paths.Output)
		return
	}
	r.within(c.Called, func() {
		if run.Kind != facts.RunSource {
			r.stdin = input{}
		}
		if c.Has("-e") {
			source = "set -e\n" + source
		}
		r.childShell(c, source, args)
	})
}

// runsShellFile follows a script that the call did not spell out, and reports whether that is all that the shell runs.
func (r *Reader) runsShellFile(c *facts.Command, run facts.Run) bool {
	switch {
	case !r.seesFiles() && len(r.stdin.files) == 0:
	case run.Kind == facts.RunFile:
		written, isWritten := r.files[file{machine: r.machine, path: r.abs(run.Words[0])}]
		if !isWritten || written.Appended {
			return r.runNamedFiles(c, r.named(run.Words[0]), run.Words[1:]) && !isWritten
		}
	case run.Kind == facts.RunInput && (!r.stdin.connected || r.stdin.text == paths.Output):
		stdin, files := r.stdin, r.expanded(r.stdin.files)
		r.stdin = input{}
		ran := r.runNamedFiles(c, files, run.Words)
		r.stdin = stdin
		return ran && len(files) == 1 && (stdin.from == nil || stdin.from.Program == "cat")
	}
	return false
}

// optionFromItem reports whether xargs or its like supplies a part of an option's name.
func optionFromItem(c *facts.Command) bool {
	return slices.ContainsFunc(c.Options, func(o facts.Option) bool { return strings.Contains(o.Name, paths.Item) })
}

// shellSource returns the text that a shell runs, if the call supplies it, and its arguments from $0 on.
func (r *Reader) shellSource(c *facts.Command, run facts.Run) (source string, args []facts.Word, known bool) {
	switch {
	case run.Kind == facts.RunSource && len(run.Words) == 1:
		return run.Words[0].Text, []facts.Word{c.Name}, true
	case run.Kind == facts.RunSource:
		return run.Words[0].Text, run.Words[1:], true
	case run.Kind == facts.RunFile:
		source, known = r.scriptText(c, run.Words[0])
		return source, run.Words, known
	case r.remote && r.stdin.text == paths.Output && r.stdin.sole && r.stdin.from.Program == "cat":
		// This is how a script on disk is run on another machine.
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
		return "", nil, false
	}
	return r.stdin.text, append([]facts.Word{c.Name}, run.Words...), r.stdin.connected
}

// runWindowsShell follows `cmd /c`, `pwsh -Command` and their like.
func (r *Reader) runWindowsShell(c *facts.Command) {
	dialect := facts.PowerShell
	if c.Interprets == facts.CmdSource {
		dialect = facts.Cmd
	}
	source, known := "", false
	for _, run := range c.Runs {
		switch {
		case run.Guessed:
		case run.Kind == facts.RunInput || run.Words[0].Text == "-":
			source, known = r.stdin.text, r.stdin.connected
		case run.Kind == facts.RunSource:
			source, known = run.Words[0].Text, true
		default:
			if source, known = r.contentOf(run.Words[0]); !known {
				r.runNamedFiles(c, r.named(run.Words[0]), nil)
			}
		}
	}
	if !known {
		r.output(c)
		return
	}
	r.inChild(c.Called, func() {
		r.derivedText, r.stdin = true, input{}
		switch {
		case strings.HasPrefix(source, paths.Fetched):
			r.Gap(facts.Gap{Kind: facts.Download, Command: c})
		case paths.IndexMark(source) == 0:
			r.Gap(facts.Gap{Kind: facts.UnseenSource, Command: c})
		default:
			r.readForeign(dialect, source)
		}
	})
}

// startupFile follows the file that a shell reads before anything else.
func (r *Reader) startupFile(c *facts.Command) {
	var file facts.Word
	switch interactive := c.Has("-i"); {
	case c.Program == "bash" && interactive:
		file, _ = c.Value("--rcfile")
	case c.Program == "bash":
		file, _ = c.Getenv("BASH_ENV")
	case interactive && c.Program != "zsh":
		file, _ = c.Getenv("ENV")
	}
	if file.Text == "" {
		return
	}
	if source, ok := r.contentOf(file); ok {
		r.within(c.Called, func() { r.childShell(&facts.Command{}, source, nil) })
	} else {
		r.Gap(facts.Gap{Kind: facts.UnseenSource, Command: c})
	}
}

// scriptText returns the text of a script that c runs, if the call itself supplies that.
func (r *Reader) scriptText(c *facts.Command, script facts.Word) (string, bool) {
	source, ok := r.contentOf(script)
	switch {
	case ok && source == paths.Output && (r.toolOutput && !isShell(c) || !strings.HasPrefix(script.Text, "/dev/")):
		// What a local tool generated is no more hidden than any other script on disk.
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
		return "", false
	case !ok:
		r.loads(c, script)
	}
	return source, ok
}

// loads notes a script or module whose name is not known.
func (r *Reader) loads(c *facts.Command, name facts.Word) {
	// What find lists are files, as in `find -exec`.
	found := c.Feeder != nil && c.Feeder.FedByFind() != nil
	switch {
	case !found && strings.HasPrefix(name.Text, paths.Item):
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	case name.Dynamic():
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	}
}

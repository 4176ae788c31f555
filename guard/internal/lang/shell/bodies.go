package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// body is the part of a frame that says which file is being followed.
type body struct {
	// at is the place of the current command. It is zero in the call's own text.
	at facts.Place
	// firstLine is the line of the file at which the source starts, or 0 if a command handed the source over.
	firstLine int
	// running names the scripts and tasks that led here, outermost first.
	running []string
	// outerWrappers counts those that stand before the file was entered.
	outerWrappers int
}

func (r *Reader) followed() bool { return r.at.File != "" }

// inBody reads what stands in a file. What the reader learns there of how the call is written does not
// count for clearing, which judges a task by its name and by what its body must not do.
func (r *Reader) inBody(at facts.Place, read func()) {
	outer, call := r.body, *r.call
	wasFollowed := r.followed()
	r.at, r.firstLine, r.outerWrappers = at, at.Line, len(r.via)
	read()
	r.body = outer
	if !wasFollowed {
		r.call.Expands, r.call.ReadsStatus, r.call.LooseHeredoc = call.Expands, call.ReadsStatus, call.LooseHeredoc
		r.outcome = outcome{}
	}
}

// inPlace reads a function or a trap, which belongs to the file that defined it, if any did.
func (r *Reader) inPlace(at facts.Place, read func()) {
	if at.File != "" {
		r.inBody(at, read)
		return
	}
	firstLine := r.firstLine
	r.firstLine = 0
	read()
	r.firstLine = firstLine
}

// sourceStart is the place of the first line of the source that is being read. Source that a command
// handed over has no lines in any file, so it has no place.
func (r *Reader) sourceStart() facts.Place {
	if r.firstLine == 0 {
		return facts.Place{}
	}
	return facts.Place{File: r.at.File, Line: r.firstLine}
}

// lastDownload gives the text of the latest command that fetches something.
func (r *Reader) lastDownload() string {
	const furthestBack = 256
	for _, c := range slices.Backward(r.call.Commands[max(0, len(r.call.Commands)-furthestBack):]) {
		if c.Fetches {
			return c.Raw
		}
	}
	return "a download"
}

// descend counts a script or a run of a task runner, and reports whether it is to be followed.
// Call it only inside r.within.
func (r *Reader) descend(name string) bool {
	if r.gaveUp || len(r.running) >= facts.MaxFollowDepth || slices.Contains(r.running, name) {
		r.call.Unfollowed = true
		return false
	}
	r.running = append(slices.Clip(r.running), name)
	return true
}

// noteBody notes that the call runs a file, and reports whether there is text to follow.
func (r *Reader) noteBody(script facts.File) bool {
	if script.Exists() && script.Knowledge < facts.Shown {
		r.call.Unfollowed = true
	}
	if script.Exists() && !slices.ContainsFunc(r.call.Bodies, func(b facts.File) bool { return b.Path == script.Path }) {
		r.call.Bodies = append(r.call.Bodies, script)
	}
	return script.HasText()
}

// readBody follows shell source that stands in a file. A shell runs what comes before a syntax error.
func (r *Reader) readBody(source string, at facts.Place) {
	r.inBody(at, func() {
		r.derivedText, r.handedOver = true, false
		script, ok := r.parsed[source]
		if !ok {
			if !r.spendBytes(len(source)) {
				return
			}
			if script = r.parseScript(source); r.parsed == nil {
				r.parsed = map[string]parsedScript{}
			}
			r.parsed[source] = script
		}
		r.call.Unfollowed = r.call.Unfollowed || !script.whole
		outerSource, closesAt := r.source, r.closesAt
		r.source, r.closesAt = source, 0
		r.statements(script.statements)
		r.source, r.closesAt = outerSource, closesAt
	})
}

type parsedScript struct {
	statements []*syntax.Stmt
	whole      bool
}

// runsProgramFile follows a program that is named by its path, and reports whether it is a script.
func (r *Reader) runsProgramFile(c *facts.Command) bool {
	if !r.seesFiles() || !strings.ContainsAny(c.Name.Text, `/\`) || c.Guessed {
		return false
	}
	isScript := false
	for _, abs := range r.named(c.Name) {
		if r.isInstalled(abs) {
			continue
		}
		script := r.open(abs)
		if script.Knowledge == facts.Executable && !wordlist.Has(".sh .bash .zsh .py .js", path.Ext(abs)) {
			continue
		}
		if r.noteBody(script) {
			r.runFile(c, languageOf(script), script, c.Args)
			isScript = true
		}
	}
	return isScript
}

// isInstalled reports whether a program belongs to the system or to a dependency. Those are known by name.
func (r *Reader) isInstalled(abs string) bool {
	if _, inWorkspace := r.Paths.WorkspaceRel(abs); !inWorkspace {
		top, _, _ := strings.Cut(strings.TrimPrefix(abs, "/"), "/")
		if wordlist.Has("bin sbin usr nix snap", top) && !strings.HasPrefix(abs, "/usr/local/bin/") {
			return true
		}
	}
	return wordlist.AnyWithin("/node_modules/ /site-packages/ venv/bin/ /vendor/bin/", abs)
}

// languageOf goes by the "#!" line. Without one, the shell that starts a file runs it itself.
func languageOf(script facts.File) facts.Language {
	interpreter := shebang(script.Text)
	switch {
	case strings.EqualFold(path.Ext(script.Path), ".ps1"):
		return facts.PowerShellSource
	case wordlist.Has(".bat .cmd", strings.ToLower(path.Ext(script.Path))):
		return facts.CmdSource
	case interpreter == "":
		return facts.ShellSource
	case interpreter == "uv":
		return "python"
	case wordlist.Has("fish csh tcsh", interpreter):
		return facts.OtherSource
	}
	return program.Interprets(interpreter)
}

// runNamedFiles follows the scripts that a shell or an interpreter is given, and reports whether there was one.
func (r *Reader) runNamedFiles(c *facts.Command, files []string, args []facts.Word) bool {
	ran := false
	for _, abs := range files {
		if r.isInstalled(abs) {
			continue
		}
		if script := r.openMain(abs, c.Interprets); r.noteBody(script) {
			r.runFile(c, c.Interprets, script, args)
			ran = true
		}
	}
	return ran
}

// runFile follows a script in a new process.
func (r *Reader) runFile(c *facts.Command, language facts.Language, script facts.File, args []facts.Word) {
	if slices.ContainsFunc(r.running, func(name string) bool { return strings.HasPrefix(name, script.Path+"\x00") }) {
		// It is followed once more, since other arguments may take it another way.
		r.call.Unfollowed = true
	}
	// A launcher such as bin/rails is known by its name, in whatever language it is written.
	r.call.Unfollowed = r.call.Unfollowed || !followsLanguage(language) && !c.Routine
	r.inChild(c.Called, func() {
		if !r.descend(script.Path + "\x00" + joined(args)) {
			return
		}
		r.startProcess(c.Env, append([]facts.Word{facts.Lit(script.Path)}, args...))
		firstLine, _, _ := strings.Cut(script.Text, "\n")
		if _, flags, ok := strings.Cut(firstLine, "sh -"); ok && strings.HasPrefix(firstLine, "#!") {
			r.setFlags(flags, true)
		}
		if isShell(c) {
			r.errexit, r.nounset = r.errexit || c.Has("-e"), r.nounset || c.Has("-u")
		}
		r.catchJump(exiting, func() { r.readIn(c, language, script.Text, facts.Place{File: script.Path, Line: 1}) })
		if language == facts.ShellSource && script.Knowledge == facts.OnDisk && !r.call.Unfollowed && !r.errexit {
			r.lastScript.command, r.lastScript.outcome = c, outcome{status: r.outcome.status, assumed: r.outcome.assumed}
		}
	})
	r.outcome = outcome{}
}

// followsLanguage reports whether readIn finds what a file in that language runs.
func followsLanguage(language facts.Language) bool {
	return language == facts.ShellSource || language == facts.PowerShellSource ||
		language == "python" || language == "javascript"
}

// readIn follows source from a file, in the current process. The process's arguments are in r.args.
func (r *Reader) readIn(c *facts.Command, language facts.Language, source string, at facts.Place) {
	switch language {
	case facts.ShellSource:
		r.readBody(source, at)
		return
	case facts.PowerShellSource:
		r.inBody(at, func() { r.readPowerShellFile(source) })
	case "python", "javascript":
		r.inBody(at, func() { r.readCodeFile(c, language, source) })
	}
	r.print(paths.Output)
}

// sourceFromDisk follows `source FILE`, and reports whether the file's text is known.
func (r *Reader) sourceFromDisk(c *facts.Command, args []facts.Word) bool {
	known := false
	for _, abs := range r.named(args[0]) {
		script := r.open(abs)
		if !r.noteBody(script) {
			continue
		}
		known = script.Knowledge != facts.Partial
		r.within("source", func() {
			// A library that guards against being loaded twice gets the chance to.
			name := abs
			if slices.Contains(r.running, name) {
				name += " again"
			}
			if !r.descend(name) {
				return
			}
			outerArgs := r.args
			if len(args) > 1 {
				r.args = append([]facts.Word{r.shellName()}, args[1:]...)
				defer func() { r.args = outerArgs }()
			}
			for _, a := range c.Env {
				r.set(a.Name, value{a.Value}, false)
			}
			r.catchJump(returning, func() { r.readBody(script.Text, facts.Place{File: abs, Line: 1}) })
			r.outcome.endJump(returning)
		})
	}
	return known
}

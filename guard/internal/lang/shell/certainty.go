package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// The reader guesses at many values, so that the rules have something to judge. This file says when a value is
// more than a guess: when it is known, or when a mark shows that it is not.

// unknownText notes a value that a mark stands for. No command is hidden by that alone.
func (r *Reader) unknownText() {
	if !r.followed() {
		r.call.Understood, r.call.HasUnknownText = false, true
	}
}

// assessOutput notes how far the text of a substitution can be trusted.
func (r *Reader) assessOutput(list []*syntax.Stmt, listed []*facts.Command, text string) {
	isAlone := len(listed) == 1 && len(list) == 1 && len(listed[0].Env) == 0 && isSimple(list[0])
	switch {
	case r.followed():
	case isAlone && r.surelyPrints(list[0].Redirs, listed[0]):
	case isAlone && r.keepsErrorsApart(list[0].Redirs) && printsCommitIDs(listed[0]):
		r.call.Understood = false
	case strings.Contains(text, paths.Output):
		r.unknownText()
	default:
		// What other commands print is a good guess, but it depends on the shell and on which of them fail.
		r.Unsure()
	}
}

func isSimple(s *syntax.Stmt) bool {
	_, simple := s.Cmd.(*syntax.CallExpr)
	return simple
}

func (r *Reader) keepsErrorsApart(redirects []*syntax.Redirect) bool {
	return len(redirects) == 0 || len(redirects) == 1 && r.raw(redirects[0]) == "2>/dev/null"
}

// surelyPrints reports whether the reader knows what a command prints, or a path that is as good as that.
func (r *Reader) surelyPrints(redirects []*syntax.Redirect, c *facts.Command) bool {
	switch {
	case c.Program == "cat":
		return len(c.Args) == 0 && len(redirects) == 1 && redirects[0].Hdoc != nil && redirects[0].N == nil
	case !r.keepsErrorsApart(redirects):
		return false
	case c.Program == "mktemp":
		return len(c.Operands) <= 1 &&
			!slices.ContainsFunc(c.Args, func(w facts.Word) bool { return w.Text != "-d" && !r.isSureTemplate(w.Text) })
	case r.printsWorkspace(c) && r.Disk != nil:
		repository, found := r.Disk.Repository(c.Dir)
		return found && r.Paths.Equal(repository.Root, r.Paths.Workspace)
	}
	return c.Program == "pwd" && len(c.Args) == 0 || r.printsWorkspace(c) || r.goDirectory(c) != ""
}

// isSureTemplate reports whether mktemp takes a template on every system. Where it fails, the path is empty, so that
// "$d/bin" is "/bin", and "cd $d" goes home.
func (r *Reader) isSureTemplate(text string) bool {
	return paths.IsAbs(text) && strings.HasSuffix(text, "XXX") &&
		r.Paths.Class(r.Paths.Abs(text, "..")) == paths.TempRoot
}

// assessOperator is for an expansion such as "${name:-a}", which makes another value of that of a parameter.
func (r *Reader) assessOperator(words value) {
	switch text := words.scalar(); {
	case text.Dynamic():
		// It is no longer the id of a commit, if it was one.
		r.unknownText()
	case r.dirIfCdFails != "" && paths.IsAbs(text.Text) && r.Paths.Within(r.dir(), text.Text):
		// It may come from "pwd" after a cd that failed, and be cut down to a parent of that.
		r.Unsure()
	}
}

func (r *Reader) printsWorkspace(c *facts.Command) bool {
	return c.Program == "git" && joined(c.Args) == "rev-parse --show-toplevel" &&
		r.Paths.Within(r.Paths.Workspace, c.Dir)
}

// goDirectory gives the usual place of what `go env` is asked for, or "".
func (r *Reader) goDirectory(c *facts.Command) string {
	if c.Program != "go" || r.followed() || r.remote {
		return ""
	}
	switch joined(c.Args) {
	case "env GOPATH":
		return r.Paths.Home + "/go"
	case "env GOMODCACHE":
		return r.Paths.Home + "/go/pkg/mod"
	case "env GOROOT":
		return "/usr/local/go"
	}
	return ""
}

func printsCommitIDs(c *facts.Command) bool {
	if c.Program != "git" || slices.ContainsFunc(c.Args, func(w facts.Word) bool { return w.Glob }) {
		return false
	}
	switch c.Subcommand {
	case "rev-list":
		return c.HasOnly("--reverse -n")
	case "rev-parse":
		// It prints any other word back.
		return joined(c.Args) == "rev-parse HEAD" || joined(c.Args) == "rev-parse --short HEAD"
	}
	return c.Subcommand == "merge-base"
}

// assessParameter notes how far the value of a parameter that the call did not set can be trusted.
func (r *Reader) assessParameter(p *syntax.ParamExp, words value) {
	const plainSettings = "PIPESTATUS PATH USER LOGNAME HOSTNAME UID RANDOM $ TERM LANG OSTYPE GOPATH VIRTUAL_ENV CI"
	switch name := p.Param.Value; {
	case name == "TMPDIR":
		hasDefault := p.Exp != nil && p.Exp.Op == syntax.DefaultUnsetOrNull && p.Exp.Word != nil &&
			p.Exp.Word.Lit() == "/tmp"
		if !hasDefault && !r.hasTempDir() {
			r.Unsure()
		}
	case !words.scalar().Dynamic():
	case wordlist.Has(plainSettings, name):
		r.unknownText()
	default:
		// The environment may hold a secret under any other name.
		r.Unsure()
	}
}

// hasTempDir reports whether TMPDIR is set. macOS always sets it, and Linux seldom does.
func (r *Reader) hasTempDir() bool {
	if r.Getenv == nil || r.Getenv("TMPDIR") == "" && r.Disk == nil {
		return strings.HasPrefix(r.Paths.Home, "/Users/")
	}
	return r.Paths.Abs("/", r.Getenv("TMPDIR")) == r.Paths.TempDir
}

// assessTurns is for a loop of which one turn stood for any number. mark is where the undo log was before it.
func (r *Reader) assessTurns(name string, mark int) {
	isOwn := map[string]bool{name: true}
	for _, c := range r.undoLog[mark:] {
		if c.existed && !c.old.conditional && !isOwn[c.name] {
			// The next turn would start with another value.
			r.Unsure()
		}
		isOwn[c.name] = true
		if v, ok := r.byName[c.name]; ok && r.spendBytes(len(c.name)) {
			v.conditional = true
			r.byName[c.name] = v
		}
	}
}

// assessWords notes what is in doubt about a command's words.
func (r *Reader) assessWords(c *facts.Command) {
	weigh := func(w facts.Word, mayBeUnknown bool) {
		// After a cd that may have failed, ".." could lead anywhere.
		mayClimb := c.DirIfCdFails != "" && climbs(w.Text)
		if mayClimb || w.Dynamic() && !mayBeUnknown || strings.ContainsAny(w.Text, paths.Item+paths.Fetched) {
			r.Unsure()
		}
		r.call.Understood = r.call.Understood && !w.Dynamic()
	}
	if c.Guessed || !c.Name.Literal() || paths.HasMark(c.Dir) {
		r.Unsure()
	}
	for _, w := range c.Args {
		if c.Feeder != nil {
			w.Text = strings.ReplaceAll(w.Text, paths.Item, "")
		}
		weigh(w, true)
	}
	for _, a := range c.Env {
		weigh(a.Value, true)
	}
	for _, f := range c.Redirects {
		weigh(f.Target, false)
	}
}

// climbs reports whether a word may name a parent directory, as "./..." and "main..HEAD" do not.
func climbs(text string) bool {
	return strings.HasSuffix(text, "..") && !strings.HasSuffix(text, "/...") ||
		strings.Contains(text, "../") || strings.Contains(text, `..\`) || strings.Contains(text, "..,")
}

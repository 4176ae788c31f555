package protect

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/flow"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// A project's scripts make its env file, its test keys and its Git hooks, and hand them to its tools.
// This file lets that through. What shows a secret, sends one away or loses one is still stopped.

// isFromDisk reports whether a command stands in a file that is on the disk before the call.
// A script that the call itself writes gets no more trust than the call.
func isFromDisk(x *rules.Context, c *facts.Command) bool {
	return c != nil && c.Followed() && x.Files.Read(c.Place.File).Knowledge == facts.OnDisk &&
		!slices.ContainsFunc(x.Call.Bodies, func(f facts.File) bool {
			return f.Path == c.Place.File && f.Knowledge != facts.OnDisk
		})
}

// isMissing reports whether the disk has no file of a name, or none that fits a pattern.
func isMissing(x *rules.Context, abs string) bool {
	dir, name := path.Split(abs)
	switch {
	case x.Disk == nil || paths.HasMark(abs) || paths.HasWildcard(dir):
		return false
	case paths.HasWildcard(name):
		return !slices.ContainsFunc(x.Files.List(path.Clean(dir)), func(file string) bool {
			return paths.Match(name, file)
		})
	}
	return !x.Disk.Exists(abs)
}

// installsHook reports whether a script links or copies a file of the project into Git's hooks, or adds a new hook.
func installsHook(x *rules.Context, ch change) bool {
	_, hook, inHooks := strings.Cut(ch.path+"/", "/.git/hooks/")
	if !inHooks || !isFromDisk(x, ch.by) || !x.Paths.Within(x.Repository.Root, ch.path) {
		return false
	}
	copies := func(c *facts.Command) bool { return wordlist.Has("cp ln install", c.Program) }
	if ch.access == facts.Write {
		return copies(ch.by) && ch.from != "/dev/null" || isMissing(x, ch.path)
	}
	// An installer removes the old hook just before it puts the new one there.
	next := slices.Index(x.Call.Commands, ch.by) + 1
	isReplaced := next < len(x.Call.Commands) && copies(x.Call.Commands[next]) &&
		strings.Contains(facts.Join(x.Call.Commands[next].Args, " "), ".git/hooks")
	return ch.access == facts.Delete && hook != "" && (isMissing(x, ch.path) || isReplaced && !ch.glob)
}

// mayExcuse reports whether the match comes from a script on the disk, and is one that may be withdrawn.
func (s *secretScan) mayExcuse() bool {
	return s.name != "" && s.name != denyPath && s.name != procEnviron && !s.x.FailClosed &&
		!strings.HasPrefix(s.name, "home.") && !strings.HasPrefix(s.name, "cli.") && isFromDisk(s.x, s.by)
}

// isProjectFile counts temporary files, and those in a place that a script computes.
func (s *secretScan) isProjectFile(abs string) bool {
	class := s.x.Paths.Class(abs)
	return class == paths.Temp || class == paths.Unresolved || class == paths.Inside && !s.x.Paths.WorkspaceIsBroad()
}

// excuseScript withdraws the match on an effect by which a script neither loses a secret nor gives it away.
func (s *secretScan) excuseScript(c *facts.Command, e facts.Effect) {
	listsHosts := s.name == sshPlace && (e.Access == facts.Read || e.Access == facts.Search) &&
		wordlist.Has("config known_hosts", paths.Base(e.Path.Text))
	if listsHosts && !s.x.FailClosed && isFromDisk(s.x, c) {
		s.name = ""
	}
	if !s.mayExcuse() {
		return
	}
	abs := s.x.Abs(c, e.Path)
	if e.Access == facts.DeleteMatches {
		abs += "/" + paths.Item
	}
	if !s.isProjectFile(abs) {
		return
	}
	var harmless bool
	switch {
	case e.Access == facts.Append, e.Access == facts.Move, e.Access == facts.Reformat, e.Access == facts.Select:
		harmless = true
	case e.Access == facts.DeleteMatches:
		harmless = s.isMadeAgain(s.x.Abs(c, e.Path) + "/x")
	case e.Access.Writes(), e.Access.Removes():
		// An edit in place keeps the rest of the file, and a secret may be made from its template.
		edits := c.Program == "sed" && (!e.Redirect || slices.ContainsFunc(c.Effects, readsTemplate))
		harmless = s.isMadeAgain(abs) || isMissing(s.x, abs) || edits
	default:
		secret := flow.Secret{Shape: flow.Value, Origin: flow.ProjectFile}
		harmless = s.isMadeAgain(abs) || !s.tracer.ShowsInput(flow.At(s.x.Call, c), secret)
	}
	if harmless {
		s.name = ""
	}
}

func readsTemplate(e facts.Effect) bool { return e.Access == facts.Read && isTemplate(e.Path.Text) }

// isMadeAgain reports whether a file lies where builds and tests put their own, or in a place that the script computes.
func (s *secretScan) isMadeAgain(abs string) bool {
	const testDirs = "test tests testdata fixtures __tests__ __fixtures__ e2e spec example examples"
	dir := path.Dir(abs)
	rel, inWorkspace := s.x.Paths.WorkspaceRel(dir)
	return !inWorkspace || paths.HasMark(dir) || paths.IsOutput(rel) || strings.HasSuffix(abs, "/.env.test") ||
		slices.ContainsFunc(strings.Split(rel, "/"), func(name string) bool { return wordlist.Has(testDirs, name) })
}

// excuseScriptWord withdraws the match on a word that a script hands to a program on this machine.
func (s *secretScan) excuseScriptWord(w facts.Word) {
	isDotfileOfUser := strings.HasPrefix(s.name, "basename.") && !s.isProjectFile(s.x.Paths.Abs(s.dir, w.Text))
	if s.mayExcuse() && !isDotfileOfUser && !flow.Sends(s.by) {
		s.name = ""
	}
}

// excuseLiteral withdraws the match on a file that a script's inline program neither gives away nor replaces.
func (s *secretScan) excuseLiteral(code *facts.Code, literal string) {
	if !s.mayExcuse() {
		return
	}
	abs := s.x.Paths.Abs(s.dir, literal)
	givesAway := hasIdentifier(code.Bare, "print console.log stdout puts echo post fetch request")
	replaces := (writesFiles(code) || hasIdentifier(code.Bare, "copy unlink remove rmsync")) && !isMissing(s.x, abs)
	if s.isProjectFile(abs) && (s.isMadeAgain(abs) || !givesAway && !replaces) {
		s.name = ""
	}
}

package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// change is one thing that a call does to one resolved path.
type change struct {
	path string
	// access is Write, Delete, DeleteTree or DeleteMatches, or Unspecified for a tool that may do anything.
	access facts.Access
	// moved says that a deleted tree is kept elsewhere.
	moved bool
	glob  bool
	// pattern is the name that DeleteMatches looks for, or "*".
	pattern string
	// maybe, fills and sparesGit are as in facts.Effect.
	maybe, fills, sparesGit bool
	// spelled is the source text of the word that gave the path.
	spelled string
	// from is the file that a write copies, or "".
	from string
	// by is nil for a file tool.
	by *facts.Command
}

// ruleFinder returns the rule that forbids a change, or nil.
type ruleFinder func(*rules.Context, change) *rules.Rule

// firstChange offers ruleFor each change that a call makes on this machine, both as
// it is spelled and with its links followed.
func firstChange(x *rules.Context, ruleFor ruleFinder) rules.Finding {
	s := changeScan{x: x, ruleFor: ruleFor}
	for _, p := range x.Call.Paths {
		if p.Access == facts.Write || p.Access == facts.DeleteTree || p.Access == facts.Unspecified {
			s.offer(change{path: p.Abs, access: p.Access}, p.Text)
		}
	}
	for _, c := range x.Call.Commands {
		if !c.Remote && s.found.Rule == nil {
			s.command(c)
		}
	}
	return s.found
}

type changeScan struct {
	x       *rules.Context
	ruleFor ruleFinder
	found   rules.Finding
}

func (s *changeScan) offer(ch change, subject string) {
	if s.found.Rule != nil {
		return
	}
	const workPerChange, workPerByte = 250, 3
	s.x.Paths.Work.Spend(workPerChange + workPerByte*len(ch.path))
	r := s.ruleFor(s.x, ch)
	if r == nil && s.x.Disk != nil {
		// Removing a link leaves what it points to.
		dir, name := ch.path, ""
		if i := strings.LastIndexByte(dir, '/'); i > 0 && (ch.access == facts.Delete || ch.access == facts.DeleteTree) {
			dir, name = dir[:i], dir[i:]
		}
		if target, differs := Linked(s.x, dir); differs {
			ch.path = target + name
			r = s.ruleFor(s.x, ch)
		}
	}
	if r != nil {
		s.found = rules.Finding{Rule: r, Subject: subject, By: ch.by}
	}
}

func (s *changeScan) command(c *facts.Command) {
	if c.Cmdlet && slices.ContainsFunc(c.Effects, func(e facts.Effect) bool { return s.deletesRootOrHome(c, e) }) {
		// A locked rule reports this as what it is.
		return
	}
	for _, effect := range c.Effects {
		s.effect(c, effect)
	}
	if c.Code != nil {
		s.code(c)
	}
	// `find . -name x | xargs rm -r` deletes what the search picks.
	if c.Feeder != nil && c.HasEffect(facts.DeleteTree) {
		if from := c.Feeder.Stdin.From; from != nil && from.Find != nil {
			for _, effect := range program.Deleting(from.Find, "-print -print0") {
				s.effect(from, effect)
			}
		}
	}
}

func (s *changeScan) deletesRootOrHome(c *facts.Command, e facts.Effect) bool {
	return (e.Access == facts.Delete || e.Access == facts.DeleteTree) && s.x.DeleteTarget(c, e.Path) == rules.RootOrHome
}

func (s *changeScan) effect(c *facts.Command, e facts.Effect) {
	if !e.Access.Writes() && !e.Access.Removes() || e.Path.Text == "/dev/null" {
		return
	}
	ch := change{
		path: s.x.Abs(c, e.Path), access: e.Access, glob: e.Path.Glob,
		maybe: e.Maybe, fills: e.Fills, sparesGit: e.SparesGit, spelled: e.Path.Raw, from: e.From, by: c,
	}
	switch {
	case e.Access.Writes():
		ch.access = facts.Write
		if s.offer(ch, c.Raw); c.DirIfCdFails != "" && !e.Implied {
			ch.path = s.x.Paths.Abs(c.DirIfCdFails, e.Path.Text)
			s.offer(ch, c.Raw)
		}
	case e.Access == facts.DeleteMatches:
		for _, ch.pattern = range e.Names {
			s.offer(ch, c.Raw)
		}
	case e.Names != nil:
		// A filter leaves the directory, and takes only some of what it holds.
		ch.path, ch.access, ch.glob = rules.WithoutWildcards(ch.path), facts.Delete, false
		s.offer(ch, c.Raw)
	default:
		if e.Access == facts.Move {
			ch.access, ch.moved = facts.DeleteTree, true
		}
		s.offer(asSearch(ch), c.Raw)
	}
}

// asSearch reads the delete of an item below a directory as that of all the files which a search finds there.
func asSearch(ch change) change {
	start, name, found := strings.Cut(ch.path, "/"+paths.Item)
	if !found || start == "" {
		return ch
	}
	find := searchFeeding(ch.by)
	// "./ITEM" may be a name from a list.
	if ch.access == facts.Delete && start == ch.by.Dir && ch.by.Feeder != nil && find == nil {
		return ch
	}
	ch.path, ch.access, ch.pattern = start, facts.DeleteMatches, "*"
	ch.sparesGit = ch.sparesGit || find != nil && find.Find.SparesGit
	if name != "" {
		ch.pattern = paths.Base(name)
	}
	return ch
}

// searchFeeding returns the find that supplies a command's items, or nil.
func searchFeeding(c *facts.Command) *facts.Command {
	for c.Feeder != nil && c.Find == nil {
		c = c.Feeder
	}
	if c.Find != nil {
		return c
	}
	return c.FedByFind()
}

const writingCalls = "write_text write_bytes writefile appendfile file.write put_contents bun.write createwritestream"

func writesFiles(code *facts.Code) bool {
	isWritingMode := func(literal string) bool { return wordlist.Has("w a wb ab w+ a+ r+ > >>", literal) }
	return hasIdentifier(code.Bare, writingCalls) ||
		strings.Contains(code.Bare, "open") && slices.ContainsFunc(code.Strings, isWritingMode)
}

// code takes the paths in an inline program that writes files to be written.
func (s *changeScan) code(c *facts.Command) {
	writes := writesFiles(c.Code)
	for _, literal := range c.Code.Strings {
		if writes && strings.Contains(literal, "/") && !strings.ContainsAny(literal, " \n") {
			s.effect(c, facts.Effect{Access: facts.Write, Path: facts.Lit(literal), Maybe: true})
		}
	}
}

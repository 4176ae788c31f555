// Package stakes names the files whose content a call may destroy, so that a copy can be taken first.
package stakes

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Change is what a call does to a path. guard.Stake describes it and the fields of Stake.
type Change uint8

// The changes.
const (
	Unknown Change = iota
	Overwrite
	Delete
	DeleteTree
	Move
)

// Stake is one path.
type Stake struct {
	Path      string
	Change    Change
	IsPattern bool
	Source    string
	Names     []string
	IsFinal   bool
}

// Config is what is known besides the call.
type Config struct {
	Paths *paths.Resolver
	Disk  facts.Disk
	// IsDisposable reports whether a path is temporary, a tool's cache, or one that the policy lets go.
	IsDisposable func(abs string) bool
	// HasUnknownEffects says that the tool itself may change files which it does not name.
	HasUnknownEffects bool
}

type finder struct {
	Config
	stakes []Stake
	// lastWrite is how many stakes there were when something last put content anywhere.
	lastWrite int
	// guesses counts the words that were tried as paths, and roots holds the directories given as Unknown.
	guesses int
	roots   map[string]bool
	moves   []move
}

// move has the path at which something arrives if its destination is a directory. Otherwise it becomes the parent.
type move struct{ from, to string }

const maxMoves = 64

// Of lists the stakes of a call.
func Of(call *facts.Call, config Config) []Stake {
	f := finder{Config: config}
	for _, p := range call.Paths {
		if f.toolPath(p); paths.HasMark(p.Abs) {
			f.anythingIn(call.Dir)
		}
	}
	for _, c := range call.Commands {
		if c.Remote {
			continue
		}
		for _, dir := range [...]string{c.Dir, c.DirIfCdFails} {
			if dir != "" && (dir == c.Dir || !f.Disk.IsDir(c.Dir)) {
				f.command(c, dir)
			}
		}
	}
	if f.HasUnknownEffects || len(call.Gaps) > 0 || call.Unfollowed || call.Exceeded != facts.WithinLimits {
		f.anythingIn(call.Dir)
	}
	for i := f.lastWrite; i < len(f.stakes); i++ {
		f.stakes[i].IsFinal = f.stakes[i].Change == Delete || f.stakes[i].Change == DeleteTree
	}
	return f.stakes
}

func (f *finder) toolPath(p facts.Path) {
	switch {
	case p.Access == facts.Unspecified:
		f.add(Stake{Path: p.Abs, IsPattern: p.Glob})
	case p.Access.Removes():
		f.add(Stake{Path: p.Abs, Change: DeleteTree, IsPattern: p.Glob})
	case p.Access.Writes():
		f.add(Stake{Path: p.Abs, Change: Overwrite, IsPattern: p.Glob})
		f.lastWrite = len(f.stakes)
	}
}

// keepsContent are the programs that remove a file and keep what it held in another form.
const keepsContent = "trash gio gzip gunzip bzip2 bunzip2 xz unxz compress"

func (f *finder) command(c *facts.Command, dir string) {
	// What a build tool writes is its output, which it can make again.
	builds := c.HasEffect(facts.Build) && c.Program != "git"
	moves, sparesOld := c.HasEffect(facts.Move), wordlist.Has("cp mv", c.Program) && c.Has("--no-clobber")
	for _, e := range c.Effects {
		s := Stake{Path: f.Paths.Abs(dir, e.Path.Text), IsPattern: e.Path.Glob}
		if moves && e.Maybe && e.From != "" && len(f.moves) < maxMoves {
			f.moves = append(f.moves, move{from: f.Paths.Abs(dir, e.From), to: s.Path})
		}
		switch {
		case e.Access == facts.Reformat && !e.Implied, e.Access == facts.Write && !e.Redirect && builds:
			// It may change the path, and is not known to.
		case e.Access == facts.Move, e.Access.Removes() && wordlist.Has(keepsContent, c.Program):
			s.Change = Move
		case e.Access.Removes() && e.Path.FromItem() && f.removesFound(c, e.Path):
			continue
		case e.Access.Removes():
			s = f.removal(s, e)
			f.deleteMoved(s.Path)
		case (e.Access == facts.Write || e.Access == facts.WriteInto) && (e.Redirect || !sparesOld):
			s = f.write(s, e, dir)
		default:
			s.Path = ""
		}
		if rel, _ := f.Paths.WorkspaceRel(s.Path); c.Guessed || c.Followed() && paths.IsOutput(rel) {
			// It may never run, or it is a script that clears up after itself. Neither is a reason to ask.
			s.Change, s.Source = Unknown, ""
		}
		if f.add(s); paths.HasMark(s.Path) {
			f.anythingIn(dir)
		}
		if e.Access.Writes() || e.Access == facts.Touch || e.Access == facts.MakeDir {
			f.lastWrite = len(f.stakes)
		}
	}
	if c.Program == "rsync" && !c.DryRun && len(c.Operands) > 1 {
		// It may delete whatever the source lacks.
		f.guess(dir, c.Operands[len(c.Operands)-1].Word)
	}
	// A stash has all that it takes from the files.
	stashes := c.Program == "git" && c.Subcommand == "stash" && (len(c.Operands) == 1 || c.StartsWith("stash", "push save"))
	if HasUnknownEffects(c) && !stashes {
		f.unknownCommand(c, dir)
	}
}

// removesFound adds the files that find hands straight to a command. It reports false if they come from
// elsewhere, or the command's word is more than the name that was found.
func (f *finder) removesFound(c *facts.Command, w facts.Word) bool {
	if c.Feeder == nil || w.Text != paths.Item && c.Feeder.Find == nil || !strings.HasSuffix(w.Text, paths.Item) {
		return false
	}
	find, actions := c.Feeder, "-exec -execdir"
	if find.Find == nil {
		if find, actions = find.Stdin.From, "-print -print0"; find == nil || find.Find == nil {
			return false
		}
	}
	for _, e := range program.Deleting(find.Find, actions) {
		f.add(f.removal(Stake{Path: f.Paths.Abs(find.Dir, e.Path.Text), IsPattern: e.Path.Glob}, e))
	}
	return true
}

// deleteMoved makes a delete of what an earlier command has moved to a path.
func (f *finder) deleteMoved(abs string) {
	for _, m := range f.moves {
		if f.Paths.Within(abs, m.to) {
			f.add(Stake{Path: m.from, Change: DeleteTree, IsPattern: paths.HasWildcard(m.from)})
		}
	}
}

func (f *finder) removal(s Stake, e facts.Effect) Stake {
	switch s.Change = DeleteTree; e.Access {
	case facts.Delete:
		s.Change = Delete
	case facts.DeleteMatches:
		s.Names = e.Names
	}
	if strings.HasSuffix(e.Path.Text, "/") || strings.HasSuffix(e.Path.Text, "/.") {
		// With a slash at its end, a link stands for the directory that it leads to.
		s.Path = f.Disk.Resolve(s.Path)
	}
	return s
}

func (f *finder) write(s Stake, e facts.Effect, dir string) Stake {
	switch {
	case e.Fills && e.From != "":
		s.Change, s.Source = Overwrite, f.Paths.Abs(dir, e.From)
		if paths.HasMark(s.Source) || paths.IsRemote(e.From) {
			s.Change, s.Source = Unknown, ""
		}
		s.IsPattern = s.IsPattern || e.Maybe && paths.HasWildcard(paths.Base(e.From))
	case e.Maybe, e.Fills && f.Disk.IsDir(s.Path):
	default:
		s.Change = Overwrite
	}
	return s
}

// add takes a path with unknown parts for a pattern, of which any file may be meant.
func (f *finder) add(s Stake) {
	at := paths.IndexMark(s.Path)
	switch {
	case s.Path == "" || strings.HasPrefix(s.Path, "/dev/"):
	case at < 0:
		if !f.IsDisposable(s.Path) || f.Disk.Resolve(s.Path) != s.Path && !f.IsDisposable(f.Disk.Resolve(s.Path)) {
			f.stakes = append(f.stakes, s)
		}
	case at > 1 && !f.IsDisposable(path.Dir(s.Path[:at]+"x")+"/x"):
		stars := strings.NewReplacer(paths.Variable, "*", paths.Output, "*", paths.Item, "*", paths.Fetched, "*")
		f.stakes = append(f.stakes, Stake{Path: stars.Replace(s.Path), IsPattern: true})
	}
}

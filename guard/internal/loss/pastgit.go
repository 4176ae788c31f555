package loss

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/stakes"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// step is a Git command before the discard.
type step struct {
	*facts.Arguments
	// ran and succeeded say that it surely did, in this very work tree.
	ran, succeeded bool
	// dir is where it runs, or "" if that is not in this work tree.
	dir string
}

func (d *discard) replayGit(c *facts.Command) {
	if c.Routine && !c.HasEffect(facts.Build) {
		return
	}
	p, s := &d.past, step{Arguments: c.OfSubcommand()}
	there, found := d.repositoryOf(c, c.Dir)
	isHere := found && there.Root == d.repository.Root && isPlain(c)
	if isHere {
		s.ran, s.succeeded = d.command.Follows(c)
		s.dir = there.Dir
	}
	if stakes.HasUnknownEffects(c) {
		p.applied = ""
	}
	if !isHere && wordlist.Has("commit merge rebase cherry-pick revert checkout switch reset", c.Subcommand) {
		// Another work tree may share the branches.
		p.unknownRefs = true
	}
	switch c.Subcommand {
	case "add":
		d.replayAdd(s)
	case "commit":
		d.replayCommit(s)
	case "stash":
		d.replayStash(s)
	case "fetch", "pull", "push", "remote":
		d.replayRemote(c.Subcommand, s)
	case "merge", "rebase", "cherry-pick", "revert":
		d.replayMerge(c.Subcommand, s)
	case "branch", "tag":
		d.replayRef(c.Subcommand, s)
	case "checkout", "switch", "reset":
		p.putBack = true
		d.replayMove(c.Subcommand, s)
	case "restore":
		if p.putBack = true; s.Has("-S") {
			p.unstage()
		}
		if source, ok := s.Value("-s"); ok {
			p.sources = append(p.sources, source.Text)
		}
	case "clean":
		p.removed = true
	case "worktree":
		if s.StartsWith("remove") {
			d.noteRemoval(d.Paths.Abs(d.Paths.Abs(c.Dir, c.RunsIn.Text), s.Operand(1)))
		}
		p.madeWorktree = p.madeWorktree || !s.StartsWith("list prune remove")
		p.unknownRefs = p.unknownRefs || p.madeWorktree
	default:
		if stakes.HasUnknownEffects(c) || wordlist.Has("mv config reflog", c.Subcommand) {
			p.loseTrackOfFiles()
			p.unknownRefs, p.stashChanged = true, true
		}
	}
}

func (p *past) unstage() { p.unstaged, p.added, p.addedAll, p.addedTracked = true, nil, false, false }

// grow notes new commits on the current branch.
func (p *past) grow() {
	for _, h := range p.heads {
		p.grown = append(p.grown, h.branch)
	}
}

// save notes that a stash or a commit has taken every change to the tracked files, and perhaps the untracked ones.
func (d *discard) save(untrackedToo bool) {
	p := &d.past
	// A new file that has left the index is untracked again, and is not saved with the rest.
	p.unknownUntracked = p.unknownUntracked || p.unstaged && d.hasChange(func(c gitquery.Change) bool { return c.Staged })
	p.saved = append(p.saved, p.added...)
	p.savedTracked, p.savedStaged, p.unknownTracked, p.unstaged = true, true, false, false
	p.mayBeAdded, p.added, p.addedAll = nil, nil, false
	p.written = slices.DeleteFunc(p.written, func(file string) bool {
		return !d.Disk.IsDir(d.abs(file)) && d.isTrackedFile(file)
	})
	if untrackedToo {
		p.savedUntracked, p.unknownUntracked = true, false
	}
}

func (d *discard) replayAdd(s step) {
	p := &d.past
	named, isExact := d.placesOf(s.dir, s.Operands)
	if len(s.Operands) == 0 {
		named, isExact = places{""}, s.Has("-A")
	}
	if !s.HasOnly("-A -u -v") {
		// With --force, ignored files come in too.
		p.loseTrackOfFiles()
	}
	if !s.Has("-u") {
		p.mayBeAdded = append(p.mayBeAdded, named...)
	}
	p.addedTracked = p.addedTracked || s.succeeded && len(s.Operands) == 0 && s.Has("-u") && s.HasOnly("-u -v")
	if s.succeeded && isExact && s.HasOnly("-A -v") {
		p.added, p.addedAll = append(p.added, named...), p.addedAll || named.contain("")
	}
}

func (d *discard) replayCommit(s step) {
	p := &d.past
	p.grow()
	// A commit often fails: a hook refuses it, or there is nothing to commit.
	if !s.succeeded || len(s.Operands) > 0 || !s.HasOnly("-a -m -F -q -s -n --no-verify --allow-empty --no-edit") {
		return
	}
	if s.Has("-a") || p.addedAll || p.addedTracked && !p.unknownTracked && len(p.written) == 0 {
		d.save(p.addedAll)
	} else if !p.unstaged {
		p.savedStaged, p.saved = true, append(p.saved, p.added...)
	}
}

func (d *discard) replayStash(s step) {
	p := &d.past
	switch action := s.Operand(0); {
	case wordlist.Has("list show", action):
	case wordlist.Has("drop clear", action):
		if p.stashChanged = true; p.mayHaveApplied {
			p.loseTrackOfFiles()
		}
	case action == "apply":
		// The stash still has all that this brings.
		p.mayHaveApplied, p.putBack, p.mayConflict, p.unseenSource = true, true, true, true
		if s.succeeded {
			p.applied = stashName(s.Operand(1))
		}
	case wordlist.Has("pop branch", action):
		p.loseTrackOfFiles()
		p.stashChanged, p.unknownRefs = true, p.unknownRefs || action == "branch"
	default:
		p.stashChanged, p.putBack = true, true
		takesAll := len(s.Operands) == 0 || action == "push" && len(s.Operands) == 1 || action == "save"
		if takesAll && s.HasOnly("-u -a --all -m -q") && (s.succeeded || s.ran && d.stashWorks()) {
			d.save(s.Has("-u -a --all"))
			p.savedIgnored = p.savedIgnored || s.Has("-a --all")
		}
		p.added, p.addedAll = nil, false
	}
}

func (d *discard) stashWorks() bool {
	blocks := func(c gitquery.Change) bool { return c.BlocksStash }
	return !d.past.unknownTracked && !d.past.mayConflict && !d.hasChange(blocks)
}

// hasChange is also true if Git gives no answer.
func (d *discard) hasChange(is func(gitquery.Change) bool) bool {
	changes, err := d.repository.Status(gitquery.NoOthers, nil)
	return err != nil || slices.ContainsFunc(changes, is)
}

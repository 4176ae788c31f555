package loss

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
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
		return !d.isDir(d.abs(file)) && d.isTrackedFile(file)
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
	if !hasOnly(s.Arguments, "-A -u -v") {
		// With --force, ignored files come in too.
		p.loseTrackOfFiles()
	}
	if !s.Has("-u") {
		p.mayBeAdded = append(p.mayBeAdded, named...)
	}
	p.addedTracked = p.addedTracked || s.succeeded && len(s.Operands) == 0 && s.Has("-u") && hasOnly(s.Arguments, "-u -v")
	if s.succeeded && isExact && hasOnly(s.Arguments, "-A -v") {
		p.added, p.addedAll = append(p.added, named...), p.addedAll || named.hold("")
	}
}

func (d *discard) replayCommit(s step) {
	p := &d.past
	p.grow()
	// A commit often fails: a hook refuses it, or there is nothing to commit.
	if !s.succeeded || len(s.Operands) > 0 || !hasOnly(s.Arguments, "-a -m -F -q -s -n --no-verify --allow-empty --no-edit") {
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
		if takesAll && hasOnly(s.Arguments, "-u -a --all -m -q") && (s.succeeded || s.ran && d.stashWorks()) {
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

// foresee takes in the later commands that may let go of a commit, and that no rule stops.
func (d *discard) foresee(later []*facts.Command) {
	for _, c := range later {
		s := step{Arguments: c.OfSubcommand()}
		reset, _ := s.Value("-B -C")
		switch {
		case c.Program != "git":
		case wordlist.Has("fetch pull push remote", c.Subcommand):
			after := &discard{Finder: d.Finder}
			after.replayRemote(c.Subcommand, s)
			d.past.remotesShrink = d.past.remotesShrink || after.past.remotesShrink
			d.past.willFetch = d.past.willFetch || after.past.fetched
		case wordlist.Has("checkout switch worktree", c.Subcommand) && (d.hasBranch(reset.Text) || reset.Dynamic()),
			wordlist.Has("branch tag", c.Subcommand) && s.Has("-f -M -C") && !s.Has("-d -D"), c.Subcommand == "update-ref":
			d.past.unknownRefs = true
		}
	}
}

func (d *discard) replayRemote(subcommand string, s step) {
	p := &d.past
	hasRefspec := slices.ContainsFunc(s.Operands[min(1, len(s.Operands)):], func(o facts.Operand) bool {
		return strings.ContainsAny(o.Text, ":+") || o.Dynamic()
	})
	switch subcommand {
	case "remote":
		p.fetched = p.fetched || s.StartsWith("update")
		onlyAdds := len(s.Operands) == 0 || s.StartsWith("add get-url show update") && len(s.Options) == 0
		p.remotesShrink = p.remotesShrink || !onlyAdds
	case "push":
		source, _, _ := strings.Cut(s.Operand(1), ":")
		onlyAdds := !hasRefspec || len(s.Operands) == 2 && source != "" && source[0] != '+' && !paths.HasMark(source)
		isPlainPush := onlyAdds && hasOnly(s.Arguments, "-u --set-upstream -q --quiet --tags --no-verify")
		p.remotesShrink = p.remotesShrink || !isPlainPush
		if isPlainPush && s.succeeded && len(s.Operands) == 2 {
			d.hold("", source)
		}
	default:
		p.fetched, p.unknownRefs = true, p.unknownRefs || hasRefspec
		p.remotesShrink = p.remotesShrink || s.Has("-p --prune -P --prune-tags")
		if subcommand == "pull" {
			p.putBack, p.unseenSource, p.mayConflict = true, true, true
		}
	}
}

// replayMerge changes no file that is at stake, since what a merge brings into the tree comes from commits.
func (d *discard) replayMerge(subcommand string, s step) {
	p := &d.past
	p.putBack, p.mayConflict = true, true
	if subcommand == "merge" && !p.fetched {
		p.sources = append(p.sources, facts.Texts(facts.Words(s.Operands))...)
	} else if !s.Has("--abort") {
		p.unseenSource = true
	}
	if s.Has("--abort") || subcommand == "rebase" && len(s.Operands) > 1 {
		// It may end on another branch.
		p.unknownRefs = true
	}
	merges := subcommand == "merge" && s.succeeded && hasOnly(s.Arguments, "--ff --no-ff --ff-only --no-edit -m -q --quiet")
	if merges && len(s.Operands) == 1 && len(p.heads) == 1 && p.heads[0].branch != "" {
		d.hold(p.heads[0].branch, s.Operand(0))
	}
	p.grow()
}

// hold notes that a branch, or with no name a tag or a remote, has taken up a revision.
func (d *discard) hold(branch, revision string) {
	if p := &d.past; len(p.heads) == 1 && len(p.grown) == 0 {
		if id, _ := d.repository.Commit(d.spelledNow(revision, p.heads[0])); id != "" {
			p.held = append(p.held, head{branch: branch, tip: id})
		}
	}
}

func (d *discard) replayRef(subcommand string, s step) {
	p, names := &d.past, facts.Texts(facts.Words(s.Operands))
	switch {
	case len(names) == 0 || s.Has("-l --contains --no-contains --merged --no-merged --points-at"):
	case subcommand == "branch" && s.Has("-d -D") && hasOnly(s.Arguments, "-d -D -f -q"):
		p.dropped = append(p.dropped, names...)
		p.unknownRefs = p.unknownRefs || slices.ContainsFunc(s.Operands, func(o facts.Operand) bool { return !o.Literal() })
	case hasOnly(s.Arguments, "-q") || subcommand == "tag" && hasOnly(s.Arguments, "-a -m"):
		p.made = append(p.made, names[0])
		// Making a branch fails only if its name is taken or bad.
		if s.succeeded || s.ran && subcommand == "branch" && d.isFreeName(names[0]) {
			d.hold(names[0], append(names, "HEAD")[1])
		}
	default:
		p.unknownRefs = true
	}
}

func (d *discard) isFreeName(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	clashes := func(b gitquery.Branch) bool { return strings.HasPrefix(strings.ToLower(b.Name), strings.ToLower(top)) }
	return name != "HEAD" && !strings.ContainsAny(name, " :%,+") &&
		facts.IsPlainName(strings.Replace(name, "/", "-", 1)) && !slices.ContainsFunc(d.branches, clashes)
}

// replayMove follows HEAD through a checkout, a switch or a reset.
func (d *discard) replayMove(subcommand string, s step) {
	p, name := &d.past, s.Operand(0)
	newBranch, makesBranch := s.Value("-b -c")
	namesPaths := s.DashDash >= 0 && len(s.Operands) > s.DashDash || len(s.Operands) > 1 ||
		name != "" && !makesBranch && !d.namesCommit(name) && d.isTracked([]string{name})
	stays := namesPaths || !makesBranch && (name == "" || name == "HEAD") && !s.Has("-B -C -d --detach --orphan")
	if subcommand == "reset" && !s.Has("--hard") {
		p.unstage()
		if !stays || len(s.Operands) > 1 && name != "HEAD" && s.DashDash != 0 {
			// What the commits held is now in the files alone.
			p.loseTrackOfFiles()
		}
	}
	if stays {
		if len(s.Operands) > 1 && s.DashDash != 0 && d.namesCommit(name) {
			p.sources = append(p.sources, name)
		}
		return
	}
	name = cmp.Or(name, "HEAD")
	p.unseenSource = p.unseenSource || d.isFetched(name)
	if makesBranch && s.succeeded {
		d.hold(newBranch.Text, name)
	}
	var next []head
	for _, h := range p.heads {
		moved := head{tip: d.spelledNow(d.guessRemote(name), h)}
		switch {
		case subcommand == "reset":
			moved.branch, p.dropped = h.branch, append(p.dropped, h.branch)
		case makesBranch:
			moved.branch, p.made = newBranch.Text, append(p.made, newBranch.Text)
		case d.hasBranch(name) || d.guessRemote(name) != name:
			moved.branch = name
		}
		next = append(next, moved)
		if slices.Contains(p.grown, h.branch) && (makesBranch || moved.branch == "") {
			p.grown = append(p.grown, moved.branch)
		}
	}
	if !s.succeeded {
		next = append(next, p.heads...)
	}
	const mostHeads = 4
	known := hasOnly(s.Arguments, "-b -c -f -q --quiet --discard-changes --hard --soft --mixed")
	p.unknownRefs = p.unknownRefs || !known || name == "-" || len(next) > mostHeads
	p.heads = next[:min(len(next), mostHeads)]
}

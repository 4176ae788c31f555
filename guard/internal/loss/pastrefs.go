package loss

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// noteLaterCommands takes in the later commands that may let go of a commit, and that no rule stops.
func (d *discard) noteLaterCommands(later []*facts.Command) {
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
		isPlainPush := onlyAdds && s.HasOnly("-u --set-upstream -q --quiet --tags --no-verify")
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
	merges := subcommand == "merge" && s.succeeded && s.HasOnly("--ff --no-ff --ff-only --no-edit -m -q --quiet")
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
	case subcommand == "branch" && s.Has("-d -D") && s.HasOnly("-d -D -f -q"):
		p.dropped = append(p.dropped, names...)
		p.unknownRefs = p.unknownRefs || slices.ContainsFunc(s.Operands, func(o facts.Operand) bool { return !o.Literal() })
	case s.HasOnly("-q") || subcommand == "tag" && s.HasOnly("-a -m"):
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
	const maxHeads = 4
	known := s.HasOnly("-b -c -f -q --quiet --discard-changes --hard --soft --mixed")
	p.unknownRefs = p.unknownRefs || !known || name == "-" || len(next) > maxHeads
	p.heads = next[:min(len(next), maxHeads)]
}

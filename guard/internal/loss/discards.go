package loss

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// discard is one command, in one repository.
type discard struct {
	*Finder
	command    *facts.Command
	args       *facts.Arguments
	repository gitquery.Repository
	branches   []gitquery.Branch
	past       past
	loss       *Loss
}

// findLoss works out the loss. Each subcommand gives up on an option that it does not list.
func (d *discard) findLoss() {
	if slices.ContainsFunc(d.command.Args, facts.Word.Dynamic) {
		d.findLossOfComputed()
		return
	}
	switch d.command.Subcommand {
	case "reset":
		d.reset()
	case "checkout", "switch":
		d.checkout()
	case "restore":
		d.restore()
	case "rm":
		d.remove()
	case "clean":
		d.clean()
	case "branch":
		d.branch()
	case "worktree":
		d.removeWorktree()
	case "stash":
		d.dropStash()
	case "merge", "rebase":
		d.abort()
	case "show":
		d.showOverItself()
	default:
		d.giveUp()
	}
}

// IsDiscard reports whether a command is worth asking about.
func IsDiscard(c *facts.Command) bool {
	if c.Program != "git" {
		return false
	}
	switch args := c.OfSubcommand(); c.Subcommand {
	case "reset":
		return args.Has("--hard --merge")
	case "checkout":
		return args.Has("-f") || !args.Has("-b")
	case "switch":
		return args.Has("-f --discard-changes -C")
	case "restore":
		return !args.Has("-S") || args.Has("-W")
	case "rm":
		return args.Has("-f") && !args.Has("--cached")
	case "clean":
		return !args.Has("-n")
	case "branch":
		return args.Has("-D -f -M -C")
	case "worktree":
		return args.StartsWith("remove")
	case "stash":
		return args.StartsWith("drop clear")
	case "merge", "rebase":
		return args.Has("--abort")
	case "show":
		// `git show HEAD:FILE > FILE` is `git restore FILE` by another name.
		file, fromHead := strings.CutPrefix(args.Operand(0), "HEAD:")
		return fromHead && slices.ContainsFunc(c.Redirects, func(r facts.Redirect) bool {
			return r.Writes && !r.Appends && path.Clean(r.Target.Text) == path.Clean(file)
		})
	}
	return false
}

// open reports whether Git can be asked, and agrees on where the work tree is.
func (d *discard) open() bool {
	top, err := d.repository.Top()
	if err != nil || !d.Paths.Equal(d.Paths.Abs("/", top), d.repository.Root) {
		return false
	}
	d.branches, err = d.repository.Branches()
	return err == nil
}

// takes reports whether the command has only these options, and gives up if not.
func (d *discard) takes(options string) bool {
	ok := d.args.HasOnly(options + " -q --quiet")
	if !ok {
		d.giveUp()
	}
	return ok
}

func pathspecsOf(operands []facts.Operand) []string {
	var pathspecs []string
	for _, o := range operands {
		if pathspecs = append(pathspecs, o.Text); o.Glob {
			// To a shell **/ may be no directory at all. And a match may be a directory, all of which Git then takes.
			wider := strings.ReplaceAll(o.Text, "**/", "*")
			pathspecs = append(pathspecs, wider, strings.TrimSuffix(wider, "/")+"/*")
		}
	}
	return pathspecs
}

// source is commit, for one whose files are written. Which files a fetch will add to it is not known.
// One that meets an untracked file of its name is rare, so that is left to the copy, where there is one.
func (d *discard) source(revision string, h head) string {
	if d.isFetched(revision) && !d.KeepsCopies {
		d.giveUp()
	}
	if slices.Contains(d.past.grown, h.branch) && (revision == "HEAD~1" || revision == "HEAD^") {
		// After a commit, that is the HEAD of today.
		revision = "HEAD"
	}
	return d.commit(revision, h)
}

func (d *discard) reset() {
	if !d.takes("--hard --merge") || len(d.args.Operands) > 1 {
		d.giveUp()
		return
	}
	revision := "HEAD"
	if len(d.args.Operands) == 1 {
		revision = d.args.Operand(0)
	}
	for _, h := range d.past.heads {
		target := d.source(revision, h)
		d.overwrite(overwrite{source: target, index: true})
		if revision != "HEAD" {
			d.moveBranch(h, target)
		}
	}
}

// checkout also reads git switch, which has no paths.
func (d *discard) checkout() {
	args := d.args
	if !d.takes("-f --discard-changes -b -B -c -C -d --detach -t --track --no-track --ours --theirs") {
		return
	}
	operands, forced := args.Operands, args.Has("-f --discard-changes")
	switch {
	case d.command.Subcommand == "switch" || args.Has("-b -B -d --detach -t --track"):
		d.switchTo(args.Operand(0), forced)
	case args.DashDash == 0 && len(operands) > 0:
		d.overwrite(overwrite{pathspecs: pathspecsOf(operands)})
	case len(operands) == 0, len(operands) == 1 && forced && d.namesCommit(args.Operand(0)):
		d.switchTo(args.Operand(0), forced)
	case len(operands) > 1 && (args.DashDash == 1 || d.namesCommit(args.Operand(0))):
		for _, h := range d.past.heads {
			d.overwrite(overwrite{source: d.source(args.Operand(0), h), index: true, pathspecs: pathspecsOf(operands[1:])})
		}
	case len(operands) == 1 && forced && !d.isTracked(pathspecsOf(operands)):
		// It may be a branch of some remote, or one that an earlier command makes.
		d.giveUp()
	default:
		d.overwrite(overwrite{pathspecs: pathspecsOf(operands)})
	}
}

// switchTo is a change of branch. An empty name stays on the current commit.
func (d *discard) switchTo(name string, forced bool) {
	for _, h := range d.past.heads {
		target := d.commit("HEAD", h)
		if name != "" {
			target = d.source(d.guessRemote(name), h)
		}
		if forced {
			d.overwrite(overwrite{source: target, index: true})
		}
		if forced && h.branch == "" && name != "" {
			d.moveBranch(h, target)
		}
		if reset, ok := d.args.Value("-B -C"); ok {
			d.resetBranch(reset.Text, target)
		}
	}
}

func (d *discard) restore() {
	if !d.takes("-s -S -W --ours --theirs --overlay --no-overlay") || len(d.args.Operands) == 0 {
		d.giveUp()
		return
	}
	o := overwrite{index: d.args.Has("-S"), pathspecs: pathspecsOf(d.args.Operands)}
	for _, h := range d.past.heads {
		if source, ok := d.args.Value("-s"); ok {
			// The index would be all that holds a staged change, until the next git add.
			o.source, o.index = d.source(source.Text, h), true
		} else if o.index {
			o.source = d.commit("HEAD", h)
		}
		d.overwrite(o)
	}
}

func (d *discard) remove() {
	if d.takes("-f -r --ignore-unmatch") {
		d.overwrite(overwrite{index: true, removes: true, pathspecs: pathspecsOf(d.args.Operands)})
	}
}

// showOverItself is for `git show HEAD:FILE > FILE`.
func (d *discard) showOverItself() {
	if !d.takes("") {
		return
	}
	for _, redirect := range d.command.Redirects {
		if !redirect.Writes || redirect.Target.Text == "/dev/null" {
			continue
		}
		file := []string{":(literal)" + d.Disk.Resolve(d.Paths.Abs(d.command.Dir, redirect.Target.Text))}
		if !d.isTracked(file) {
			d.giveUp()
		}
		d.overwrite(overwrite{pathspecs: file})
	}
}

func (d *discard) removeWorktree() {
	if !d.takes("-f") || len(d.args.Operands) != 2 || d.args.Operands[1].Glob {
		d.giveUp()
		return
	}
	dir := d.Disk.Resolve(d.Paths.Abs(d.repository.Dir, d.args.Operand(1)))
	// Git first takes the operand for the end of any worktree's path.
	all, err := d.repository.Worktrees()
	isOther := func(other string) bool { return other != dir && strings.HasSuffix(other, "/"+d.args.Operand(1)) }
	if err != nil || slices.ContainsFunc(all, isOther) || d.past.madeWorktree {
		d.giveUp()
	}
	if !d.Disk.Exists(dir) && !d.past.unknownUntracked {
		return
	}
	worktree, ok := d.repositoryAt(dir)
	inner := &discard{Finder: d.Finder, command: d.command, args: d.args, repository: worktree, loss: d.loss}
	if !ok || worktree.Root != dir || !inner.open() {
		d.giveUp()
		return
	}
	inner.replay(d.past.commands)
	inner.overwrite(overwrite{index: true, removes: true})
	inner.discardUntracked(func(string) bool { return true }, places{""})
	for _, h := range inner.past.heads {
		if h.branch == "" {
			inner.moveBranch(h, "")
		}
	}
}

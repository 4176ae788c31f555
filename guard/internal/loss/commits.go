package loss

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/internal/gitquery"
)

// commit returns the id that a revision will have once HEAD is h, by what the repository says now.
func (d *discard) commit(revision string, h head) string {
	id, err := d.repository.Commit(d.spelledNow(revision, h))
	if err != nil || id == "" {
		d.giveUp()
	}
	return id
}

// spelledNow gives "" for a revision whose meaning an earlier command changes in a way that is not known.
func (d *discard) spelledNow(revision string, h head) string {
	if revision == "-" {
		revision = "@{-1}"
	}
	end := strings.IndexAny(revision+"~", "~^@")
	if revision == "@" || strings.HasPrefix(revision, "@~") || strings.HasPrefix(revision, "@^") {
		revision, end = "HEAD"+revision[1:], len("HEAD")
	}
	name, steps := revision[:end], revision[end:]
	untouched := h.tip == "HEAD" && len(d.past.grown)+len(d.past.dropped) == 0
	switch {
	case name == "FETCH_HEAD" && d.past.fetched, d.past.unknownRefs && revision != "HEAD":
		return ""
	case untouched:
		return revision
	case name == "" && h.branch != "" && strings.HasPrefix(steps, "@{u"):
		return h.branch + steps
	case strings.Contains(steps, "@") || name == "ORIG_HEAD" || slices.Contains(d.past.dropped, name):
		return ""
	case name == "HEAD":
		return h.tip + steps
	}
	return revision
}

func (d *discard) hasBranch(name string) bool {
	return slices.ContainsFunc(d.branches, func(b gitquery.Branch) bool { return b.Name == name })
}

// guessRemote gives the branch of origin that checkout and switch take for a name which names nothing else.
func (d *discard) guessRemote(name string) string {
	if id, _ := d.repository.Commit(name); id == "" && name != "-" {
		return "refs/remotes/origin/" + name
	}
	return name
}

func (d *discard) namesCommit(name string) bool {
	id, _ := d.repository.Commit(d.guessRemote(name))
	return id != "" || name == "-"
}

// isFetched reports whether an earlier fetch may give a revision files that it does not have yet.
func (d *discard) isFetched(revision string) bool {
	return d.past.fetched && !strings.HasPrefix(revision, "HEAD") && !d.hasBranch(revision)
}

// moveBranch is the loss of pointing a branch, or a detached HEAD, at another commit, or at none.
func (d *discard) moveBranch(h head, target string) {
	d.countOrphans([]string{h.branch}, []string{d.commit("HEAD", h)}, target)
}

// countOrphans counts the commits that some branches hold, and nothing else will.
func (d *discard) countOrphans(branches, tips []string, target string) {
	hasGrown := func(name string) bool { return slices.Contains(d.past.grown, name) }
	if d.past.unknownRefs || slices.ContainsFunc(branches, hasGrown) || slices.Contains(tips, "") {
		d.giveUp()
		return
	}
	count, err := d.repository.Unheld(tips, d.holders(branches, target))
	d.check(err)
	d.loss.Commits = max(d.loss.Commits, count)
}

// holders are what will be left once some branches have gone, or have moved to a target.
func (d *discard) holders(branches []string, target string) gitquery.Holders {
	holders := gitquery.Holders{Except: slices.Concat(branches, d.past.dropped), Remotes: !d.remotesShrink()}
	holders.Except = slices.DeleteFunc(holders.Except, func(name string) bool { return name == "" })
	for _, b := range d.branches {
		if b.IsAlias {
			holders.Except = append(holders.Except, b.Name)
		}
	}
	for _, held := range d.past.held {
		if !slices.Contains(holders.Except, held.branch) {
			holders.Commits = append(holders.Commits, held.tip)
		}
	}
	if target != "" {
		holders.Commits = append(holders.Commits, target)
	}
	return holders
}

func (d *discard) remotesShrink() bool {
	prunes := func(key string) bool {
		on, err := d.repository.IsOn(key)
		return on || err != nil
	}
	fetches := d.past.fetched || d.past.willFetch
	return d.past.remotesShrink || fetches && (prunes("fetch.prune") || prunes("remote.origin.prune"))
}

// resetBranch is the loss of starting a branch anew at a commit, if there is one of that name.
func (d *discard) resetBranch(name, target string) {
	if d.hasBranch(name) {
		d.moveBranch(head{branch: name, tip: "refs/heads/" + name}, target)
	}
}

func (d *discard) branch() {
	if d.args.Has("-D -d") {
		d.deleteBranches()
		return
	}
	name, start := d.args.Operand(0), d.args.Operand(1)
	if d.args.Has("-M -C -m") && start != "" {
		name, start = start, name
	}
	for _, h := range d.past.heads {
		if d.takes("-f -m -M -C -t --track --no-track") {
			d.resetBranch(name, d.commit(cmp.Or(start, "HEAD"), h))
		}
	}
}

func (d *discard) deleteBranches() {
	if !d.takes("-D -d -f") {
		return
	}
	var names, tips []string
	for _, o := range d.args.Operands {
		// A file system may take a name in another case for the same branch.
		isAlike := func(b gitquery.Branch) bool { return strings.EqualFold(b.Name, o.Text) }
		switch {
		case slices.Contains(d.past.made, o.Text) || d.past.unknownRefs:
			d.giveUp()
		case d.hasBranch(o.Text):
			names, tips = append(names, o.Text), append(tips, "refs/heads/"+o.Text)
		case o.Glob || o.Text == "-" || strings.Contains(o.Text, "@") || slices.ContainsFunc(d.branches, isAlike):
			d.giveUp()
		}
	}
	if len(names) > 0 {
		d.countOrphans(names, tips, "")
	}
}

// dropStash loses nothing if there is no stash, or if all that the dropped one holds is elsewhere too.
func (d *discard) dropStash() {
	if !d.takes("") || d.past.stashChanged || len(d.args.Operands) > 2 {
		d.giveUp()
		return
	}
	count, err := d.repository.Stashes()
	d.check(err)
	switch name := stashName(d.args.Operand(1)); {
	case count == 0:
	case count > 1 && d.args.StartsWith("clear"):
		d.loss.Stashes = count
	case !d.hasStashed(name):
		d.loss.Stashes = 1
	}
}

func stashName(operand string) string {
	if strings.Trim(operand, "0123456789") != "" {
		return operand
	}
	if operand == "" {
		operand = "0"
	}
	return "stash@{" + operand + "}"
}

// hasStashed reports whether a ref or the files have what a stash has. Its parents are the commit on which it
// was made, the index, and perhaps the untracked files.
func (d *discard) hasStashed(name string) bool {
	stash, _ := d.repository.Commit(name)
	isHeld := func(commit string) bool {
		count, err := d.repository.Unheld([]string{commit}, d.holders(nil, ""))
		return count == 0 && err == nil
	}
	if stash == "" || d.past.unknownRefs || !isHeld(stash+"^1") {
		return false
	} else if isHeld(stash) {
		return true
	}
	changed, err := d.repository.Between(stash+"^1", stash, nil)
	staged, stagedErr := d.repository.Between(stash+"^1", stash+"^2", nil)
	unstaged, unstagedErr := d.repository.Between(stash+"^2", stash, nil)
	// A file that was staged and then changed again has a version in the stash that applying it does not bring back.
	both := slices.Sorted(slices.Values(slices.Concat(staged, unstaged)))
	if cmp.Or(err, stagedErr, unstagedErr) != nil || len(slices.Compact(both)) < len(staged)+len(unstaged) {
		return false
	} else if d.past.applied == name {
		return true
	}
	untracked, _ := d.repository.Commit(stash + "^3")
	isTouched := d.past.putBack || d.past.unknownTracked || d.past.removed || len(d.past.written) > 0
	return !isTouched && untracked == "" && len(d.differingFrom(stash, changed)) == 0
}

// abort loses nothing if the files are still as the merge left them, which Git 2.38 and later record.
func (d *discard) abort() {
	if !d.takes("--abort") {
		return
	}
	merged, err := d.repository.Tree("AUTO_MERGE")
	d.check(err)
	if merged == "" {
		merged = d.commit("HEAD", d.past.heads[0])
	}
	d.overwrite(overwrite{source: merged, index: true})
	if h := d.past.heads[0]; d.command.Subcommand == "rebase" && h.branch == "" {
		// The commits that the rebase has made so far may hold resolved conflicts.
		d.moveBranch(h, "")
	}
}

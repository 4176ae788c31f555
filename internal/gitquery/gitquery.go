// Package gitquery words the questions that Interlock asks Git, and reads the answers. It does no I/O:
// disk.OS.Git is what runs them.
package gitquery

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Repository is a work tree to ask about. Every path in an answer is relative to Root.
type Repository struct {
	Root string
	// Dir is the directory from which pathspecs count.
	Dir string
	Git func(dir string, args ...string) ([]byte, error)
}

// ErrUnknown is the error for a question that has no sure answer.
var ErrUnknown = errors.New("the state of the repository is not known")

func (r Repository) line(args ...string) (string, error) {
	out, err := r.Git(r.Dir, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// records asks a question about some paths, or about the whole tree, and splits the answer that -z gives.
func (r Repository) records(pathspecs []string, args ...string) ([]string, error) {
	dir := r.Dir
	if len(pathspecs) == 0 {
		dir = r.Root
	}
	out, err := r.Git(dir, slices.Concat(args, []string{"--"}, pathspecs)...)
	records := strings.Split(string(out), "\x00")
	return records[:len(records)-1], err
}

// Top returns the root that Git itself finds from Dir. core.worktree can put it anywhere.
func (r Repository) Top() (string, error) { return r.line("rev-parse", "--show-toplevel") }

// IsOn reports whether a switch of the configuration is on.
func (r Repository) IsOn(key string) (bool, error) {
	value, err := r.line("config", "--get", "--type=bool", "--default=false", key)
	return value == "true", err
}

// Commit returns the id of the commit that a revision names, or "" if it names none.
func (r Repository) Commit(revision string) (string, error) { return r.object(revision, "^{commit}") }

// Tree is Commit for a revision that may name a tree.
func (r Repository) Tree(revision string) (string, error) { return r.object(revision, "^{tree}") }

func (r Repository) object(revision, kind string) (string, error) {
	if revision == "" || revision[0] == '-' || revision[0] == '^' {
		return "", ErrUnknown
	}
	id, err := r.line("rev-parse", "--verify", "--quiet", revision+kind)
	if ExitStatus(err) == 1 {
		return "", nil
	}
	return id, err
}

// ExitStatus is that with which Git ended, or -1 if it did not end by itself.
func ExitStatus(err error) int {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// exitError is what os/exec gives for a program that has failed.
type exitError interface {
	error
	ExitCode() int
}

// Branch is a local branch.
type Branch struct {
	Name string
	// IsCurrent says that it is checked out in this work tree.
	IsCurrent bool
	// IsAlias says that it only points to another branch, and so holds no commit of its own.
	IsAlias bool
}

// Branches lists the local branches.
func (r Repository) Branches() ([]Branch, error) {
	out, err := r.line("for-each-ref", "--format=%(HEAD)%(refname:strip=2) %(symref)", "refs/heads")
	var branches []Branch
	for line := range strings.Lines(out) {
		name, target, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		branches = append(branches, Branch{Name: name, IsCurrent: line[0] == '*', IsAlias: target != ""})
	}
	return branches, err
}

// Worktrees lists the roots of all the repository's work trees.
func (r Repository) Worktrees() ([]string, error) {
	out, err := r.line("worktree", "list", "--porcelain")
	var roots []string
	for line := range strings.SplitSeq(out, "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			roots = append(roots, root)
		}
	}
	return roots, err
}

// Holders are what keeps commits alive: the tags, the branches, and some more. The reflog and the stash
// do not count, because both let go of a commit without being asked.
type Holders struct {
	// Except names the local branches that do not count.
	Except []string
	// Remotes says that the remote-tracking branches do.
	Remotes bool
	// Commits are the ids of further holders.
	Commits []string
}

// Unheld counts the commits that lead to those given, and that none of the holders has.
func (r Repository) Unheld(commits []string, holders Holders) (int, error) {
	args := slices.Concat(commits, []string{"--not", "--tags"}, holders.Commits)
	if holders.Remotes {
		args = append(args, "--remotes")
	}
	for _, name := range holders.Except {
		args = append(args, "--exclude="+name)
	}
	return r.count(append(args, "--branches")...)
}

// Unpushed counts the commits of any ref, the stash too, that no remote-tracking branch has.
func (r Repository) Unpushed() (int, error) { return r.count("--all", "--not", "--remotes") }

// Stashes counts the entries of the stash.
func (r Repository) Stashes() (int, error) {
	if latest, err := r.Commit("refs/stash"); latest == "" {
		return 0, err
	}
	return r.count("--walk-reflogs", "refs/stash")
}

func (r Repository) count(revisions ...string) (int, error) {
	out, err := r.line(slices.Concat([]string{"rev-list", "--count"}, revisions, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

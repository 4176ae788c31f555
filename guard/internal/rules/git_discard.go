package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/loss"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/policy"
)

const stashFirst = "Save the changes with git stash first."

// gitDiscardRules are about work that was never committed.
var gitDiscardRules = []Rule{{
	ID:       "git.checkout-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "A forced checkout throws away uncommitted changes.",
	SaferWay: "Run git stash, then check out without --force.",
	Match:    discardsWith("checkout", "-f --force"),
	Deny:     []string{"git checkout -f dev", "git checkout --for dev"},
	Allow:    []string{"git checkout dev", "git checkout -bfix"},
}, {
	ID:       "git.checkout-pathspec-from-file",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This overwrites uncommitted changes in every path that the file lists.",
	SaferWay: stashFirst,
	Match:    discardsWith("checkout", "--pathspec-from-file"),
	Deny:     []string{"git checkout --pathspec-from-file=list"},
	Allow:    []string{"git add --pathspec-from-file=list"},
}, {
	ID:       "git.checkout-ref-path",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This overwrites files with another version, and their uncommitted changes are lost.",
	SaferWay: "Read the other version with git show REF:PATH, or run git stash first.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "checkout")
		return ok && args.DashDash > 0 && len(args.Operands) > args.DashDash && worthKeeping(x, c)
	},
	Deny:  []string{"git checkout dev -- go.mod"},
	Allow: []string{"git checkout dev --"},
}, {
	ID:       "git.checkout-double-dash",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "Checking out a path throws away its uncommitted changes.",
	SaferWay: stashFirst,
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "checkout")
		if !ok || len(args.Operands) == 0 {
			return false
		}
		picksBranch := args.Has("-b -B --orphan -t --track -d --detach")
		onePath := args.DashDash < 0 && len(args.Operands) == 1 && !picksBranch &&
			namesPath(x, c, args.Operands[0].Word)
		return (args.DashDash == 0 || onePath) && !settlesConflict(x, c, args) && worthKeeping(x, c)
	},
	Deny: []string{
		"git checkout -- app.py",
		"git checkout .",
		"git checkout src/",
		"git checkout cmd/main.go",
		"git checkout --theirs .",
		"git checkout --ours -- src",
	},
	Allow: []string{
		"git checkout v2.1.0",
		"git checkout feature/parse.go",
		"git checkout dev/next.js",
		"git checkout --theirs go.sum",
		"git checkout --ours -- Makefile",
	},
}, {
	ID:       "git.checkout-ambiguous",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "With several operands, git checkout overwrites files, and their uncommitted changes are lost.",
	SaferWay: "Use git switch to change branch, or run git stash first.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "checkout")
		operands := len(args.Operands)
		startsWithValue := args.Has("-t --track") && args.StartsWith("direct inherit") ||
			args.Has("--recurse-submodules") && args.StartsWith("checkout on-demand")
		if startsWithValue {
			operands--
		}
		namesPaths := args.DashDash < 0 && operands > 1 && !args.Has("-b -B --orphan")
		return ok && namesPaths && !settlesConflict(x, c, args) && worthKeeping(x, c)
	},
	Deny:  []string{"git checkout dev app.py", "git checkout --theirs go.sum src/"},
	Allow: []string{"git checkout -b fix origin/dev", "git checkout --theirs go.mod go.sum"},
}, {
	ID:       "git.switch-discard-changes",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This switch throws away uncommitted changes.",
	SaferWay: "Run git stash, then switch.",
	Match:    discardsWith("switch", "--discard-changes"),
	Deny:     []string{"git switch --discard-changes dev"},
	Allow:    []string{"git switch --detach dev"},
}, {
	ID:       "git.switch-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "A forced switch throws away uncommitted changes.",
	SaferWay: "Run git stash, then switch without --force.",
	Match:    discardsWith("switch", "-f --force"),
	Deny:     []string{"git switch -f dev"},
	Allow:    []string{"git switch -cfix", "git switch --force-create fix"},
}, {
	ID:       "git.restore-worktree",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This restores the working tree, and its uncommitted changes are lost.",
	SaferWay: "Use git restore --staged to unstage only, or run git stash first.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := restoresPaths(c)
		return ok && args.On("-W --worktree", "--no-worktree") && !settlesConflict(x, c, args) && worthKeeping(x, c)
	},
	Deny:  []string{"git restore -SW app.py"},
	Allow: []string{"git restore --worktree", "git restore -W --ours app.py"},
}, {
	ID:       "git.restore-unstaged",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "git restore throws away the uncommitted changes of these paths.",
	SaferWay: "Use git restore --staged to unstage only, or run git stash first.",
	Match: func(x *Context, c *facts.Command) bool {
		// Git restores the working tree by default only if neither place is mentioned.
		args, ok := restoresPaths(c)
		namesPlace := args.Has("-S --staged --no-staged -W --worktree --no-worktree")
		return ok && !namesPlace && !settlesConflict(x, c, args) && worthKeeping(x, c)
	},
	Deny: []string{
		"git restore app.py",
		"git restore -p",
		"git restore -s --staged app.py",
		"git restore --ours '*'",
		"git restore --ours -s dev app.py",
	},
	Allow: []string{"git restore -S app.py", "git restore app.py --help", "git restore --theirs yarn.lock"},
}, {
	ID:       "git.reset-hard",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "git reset --hard throws away all uncommitted changes.",
	SaferWay: "Run git stash first, or use git reset --soft or --keep.",
	Match:    discardsWith("reset", "--hard"),
	Deny:     []string{"git reset --hard", "git -C web reset --har origin/dev", "git -c alias.undo=reset undo --hard"},
	Allow:    []string{"git reset --soft HEAD^", "git commit -m 'avoid git reset --hard'"},
}, {
	ID:       "git.reset-merge",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "git reset --merge can throw away staged changes.",
	SaferWay: "Run git stash first, or use git reset --keep.",
	Match:    discardsWith("reset", "--merge"),
	Deny:     []string{"git reset --merge ORIG_HEAD"},
	Allow:    []string{"git reset --mixed"},
}, {
	ID:       "git.clean-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "git clean deletes untracked files, and Git has no copy of them.",
	SaferWay: "List them with git clean -n, then delete those that you made.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "clean")
		dryRun := args.On("-n --dry-run", "--no-dry-run")
		return ok && (args.Has("-f --force") || needsNoForce(c)) && !dryRun && worthKeeping(x, c)
	},
	Deny:  []string{"git clean -dfx", "git submodule foreach git clean -f"},
	Allow: []string{"git clean -nf", "git clean -e -f -n"},
}, {
	ID:       "git.rm-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "git rm --force deletes files even if they have uncommitted changes.",
	SaferWay: "Leave out --force, or use --cached to keep the files.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "rm")
		keepsFiles := args.On("--cached", "--no-cached") || args.On("-n --dry-run", "--no-dry-run")
		return ok && args.On("-f --force", "--no-force") && !keepsFiles && worthKeeping(x, c)
	},
	Deny:  []string{"git rm -rf legacy"},
	Allow: []string{"git rm -r legacy", "git rm -rf --cached legacy"},
}, {
	ID:       "git.rebase-abort",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "Aborting a rebase throws away the conflicts resolved so far.",
	SaferWay: "Check git status, and finish with git rebase --continue.",
	Match:    discardsWith("rebase", "--abort"),
	Deny:     []string{"git rebase --abort"},
	Allow:    []string{"git rebase --continue"},
}, {
	ID:       "git.merge-abort",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "Aborting a merge throws away the conflicts resolved so far.",
	SaferWay: "Check git status, and finish with git merge --continue.",
	Match:    discardsWith("merge", "--abort"),
	Deny:     []string{"git merge --abort"},
	Allow:    []string{"git merge -m --abort dev"},
}, {
	ID:       "git.plumbing-discard",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This overwrites working files, and their uncommitted changes are lost.",
	SaferWay: stashFirst,
	Match: func(x *Context, c *facts.Command) bool {
		deinit, isDeinit := gitDoes(c, "submodule", "deinit")
		_, isShow := gitSub(c, "show")
		discards := gitHas(c, "read-tree", "--reset") && gitHas(c, "read-tree", "-u") ||
			gitHas(c, "checkout-index", "-f --force") && !gitHas(c, "checkout-index", "--prefix") ||
			isDeinit && deinit.Has("-f --force") || reversesOwnDiff(c) || isShow && loss.IsDiscard(c)
		return discards && worthKeeping(x, c)
	},
	Deny: []string{
		"git diff | git apply -R",
		"git show HEAD:src/app.ts > src/app.ts",
		"git read-tree --reset -u HEAD",
		"git checkout-index -af",
		"git submodule deinit -f --all",
	},
	Allow: []string{"git show HEAD | git apply -R", "git read-tree HEAD", "git checkout-index -af --prefix=out/"},
}, {
	ID:       "git.stash-drop",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "A dropped stash is the only copy of its changes.",
	SaferWay: "Leave it there, or use git stash pop.",
	Match:    func(_ *Context, c *facts.Command) bool { _, ok := gitDoes(c, "stash", "drop"); return ok },
	Deny:     []string{"git stash drop -q"},
	Allow:    []string{"git stash push -m drop"},
}, {
	ID:       "git.stash-clear",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Discards: true,
	Reason:   "This deletes every stash, the user's too.",
	SaferWay: "Leave the stashes there; git stash list shows them.",
	Match:    func(_ *Context, c *facts.Command) bool { _, ok := gitDoes(c, "stash", "clear"); return ok },
	Deny:     []string{"git stash clear"},
	Allow:    []string{"git stash show"},
}, {
	ID:       "git.worktree-remove-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This removes a worktree even if it has uncommitted changes.",
	SaferWay: "Leave out --force, so that Git refuses when work would be lost.",
	Match: func(x *Context, c *facts.Command) bool {
		args, ok := gitDoes(c, "worktree", "remove")
		if !ok || !args.Has("-f --force") {
			return false
		}
		// A script removes the temporary worktree that it has made.
		class := x.Class(c, args.Operands[len(args.Operands)-1].Word)
		return !c.Followed() || len(args.Operands) == 1 || class != paths.Temp && class != paths.Unresolved
	},
	Deny:  []string{"git worktree remove --force ../fix"},
	Allow: []string{"git worktree remove ../fix"},
}}

func discardsWith(sub, options string) func(*Context, *facts.Command) bool {
	return func(x *Context, c *facts.Command) bool { return gitHas(c, sub, options) && worthKeeping(x, c) }
}

// reversesOwnDiff spots `git diff | git apply -R`, which is `git restore .` by another name.
func reversesOwnDiff(c *facts.Command) bool {
	from := c.Stdin.From
	if from == nil || from.Program != "git" {
		return false
	}
	if !gitHas(c, "apply", "-R --reverse") || gitHas(c, "apply", "--check --cached") {
		return false
	}
	args, ok := gitSub(from, "diff")
	return ok && (len(args.Operands) == 0 || args.DashDash == 0 || args.StartsWith("HEAD"))
}

func needsNoForce(c *facts.Command) bool {
	_, set := c.Setting("clean.requireforce")
	return set
}

func restoresPaths(c *facts.Command) (*facts.Arguments, bool) {
	args, ok := gitSub(c, "restore")
	hasPaths := len(args.Operands) > 0 || args.On("-p --patch", "--no-patch") || args.Has("--pathspec-from-file")
	return args, ok && hasPaths
}

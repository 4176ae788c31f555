package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// gitHistoryRules are about commits and the names that keep them alive.
var gitHistoryRules = []Rule{{
	ID:       "git.push-force",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Reason:   "A forced push overwrites commits on the remote, other people's too.",
	SaferWay: "Use git push --force-with-lease.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := pushes(c)
		forced := func(w facts.Operand) bool { return strings.HasPrefix(w.Text, "+") || strings.Contains(w.Text, ":+") }
		return ok && (args.On("-f --force", "--no-force") || slices.ContainsFunc(args.Operands, forced))
	},
	Deny:  []string{"git push -uf origin dev", "git push origin +dev"},
	Allow: []string{"git push --force-with-lease --force-if-includes", "git push --follow-tags"},
}, {
	ID:       "git.push-delete",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This deletes branches or tags on the remote.",
	SaferWay: "Leave them, or let the forge delete a branch when it is merged.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := pushes(c)
		deletion := func(w facts.Operand) bool { return len(w.Text) > 1 && w.Text[0] == ':' }
		return ok && (args.Has("-d --delete --prune") || slices.ContainsFunc(args.Operands, deletion))
	},
	Deny:  []string{"git push -d origin fix", "git push origin :fix", "git push --prune origin"},
	Allow: []string{"git push origin HEAD:fix", "git push --dry-run --delete origin fix"},
}, {
	ID:       "git.push-mirror",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "A mirror push overwrites or deletes every ref on the remote that differs.",
	SaferWay: "Push the branches that you mean by name.",
	Match:    func(_ *Context, c *facts.Command) bool { args, ok := pushes(c); return ok && args.Has("--mirror") },
	Deny:     []string{"git push --mirror backup"},
	Allow:    []string{"git push --all backup"},
}, {
	ID:       "git.branch-force-delete",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This deletes a branch even if its commits are on no other.",
	SaferWay: "Use git branch -d, which refuses when commits would be lost.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "branch")
		return ok && (args.Has("-D") || args.Has("-d --delete") && args.Has("-f --force"))
	},
	Deny:  []string{"git branch -D spike", "git branch -df spike"},
	Allow: []string{"git branch -d spike", "git branch -M main", "git branch --merged | xargs git branch -d"},
}, {
	ID:       "git.branch-reset",
	Intent:   policy.UseAlternative,
	Programs: "git",
	Discards: true,
	Reason:   "This starts an existing branch anew, as checkout -B and branch -f do, and no other ref holds its commits.",
	SaferWay: "Use another name, or keep the commits first with git branch backup BRANCH.",
	// Only Git's state shows that the branch exists, so no example can be stopped on its text.
	Match: func(x *Context, c *facts.Command) bool {
		resets := gitHas(c, "checkout switch", "-B -C") || gitHas(c, "branch", "-f -M -C") && !gitHas(c, "branch", "-d -D")
		return resets && x.Loss.Of(c).Commits > 0
	},
	Allow: []string{"git checkout -B fix origin/main"},
}, {
	ID:       "git.tag-delete",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This deletes a tag, which may be all that marks a release.",
	SaferWay: "Make a new tag.",
	Match:    func(_ *Context, c *facts.Command) bool { return gitHas(c, "tag", "-d --delete") },
	Deny:     []string{"git tag -d v0.3.0"},
	Allow:    []string{"git tag -a v0.3.1 -m -d"},
}, {
	ID:       "git.reflog-delete",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "The reflog is how lost commits are found again.",
	SaferWay: "Leave it: its entries expire by themselves.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := gitDoes(c, "reflog", "delete drop")
		return ok && !args.Has("-n --dry-run")
	},
	Deny:  []string{"git reflog delete main@{2}"},
	Allow: []string{"git reflog -5"},
}, {
	ID:       "git.prune-now",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This erases at once the commits that no branch holds, so a mistake can no longer be undone.",
	SaferWay: "Run plain git gc, which keeps recent ones.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "reflog gc prune")
		if !ok || args.Has("-n --dry-run") {
			return false
		}
		if _, isPrune := gitSub(c, "prune"); isPrune && !args.Has("--expire") {
			return true
		}
		isNow := func(w facts.Word) bool { return wordlist.Has("now all 0", w.Text) }
		return slices.ContainsFunc(args.Values("--expire --expire-unreachable --prune"), isNow)
	},
	Deny:  []string{"git reflog expire --expire-unreachable=now --all", "git gc --aggressive --prune=all", "git prune"},
	Allow: []string{"git gc --aggressive", "git reflog expire --expire=90.days.ago", "git prune -n"},
}, {
	ID:       "git.history-rewrite",
	Intent:   policy.ManualOnly,
	Programs: "git git-filter-repo bfg",
	Reason:   "This rewrites the whole history, and every clone then disagrees with it.",
	SaferWay: "Make a new commit, or try the rewrite in a fresh clone.",
	Match: func(x *Context, c *facts.Command) bool {
		const harmless = "--analyze --dry-run -h --help --version"
		if c.Program != "git" {
			return len(c.Args) > 0 && !c.Has(harmless)
		}
		args, ok := gitSub(c, "filter-branch filter-repo")
		if lfs, isLFS := gitDoes(c, "lfs", "migrate"); isLFS {
			args, ok = lfs, lfs.StartsWith("migrate", "import export") && !lfs.Has("--no-rewrite")
		}
		return ok && !args.Has(harmless) && (x.WorktreeMode || worthKeeping(x, c))
	},
	Deny: []string{
		"git lfs migrate import --everything",
		"git filter-branch --msg-filter cat HEAD",
		"git filter-repo --path docs",
		"bfg --strip-blobs-bigger-than 1M",
	},
	Allow: []string{"git lfs migrate info", "git filter-repo --dry-run --path docs"},
}, {
	ID:       "git.update-ref-delete",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This deletes a ref and its reflog, without checking that its commits are kept elsewhere.",
	SaferWay: "Use git branch -d.",
	Match: func(_ *Context, c *facts.Command) bool {
		deletes := func(w facts.Word) bool { return strings.Contains(w.Text, "delete ") }
		return gitHas(c, "update-ref", "-d") ||
			gitHas(c, "update-ref", "--stdin") && c.Stdin.From != nil && slices.ContainsFunc(c.Stdin.From.Args, deletes)
	},
	Deny:  []string{"git for-each-ref --format='delete %(refname)' | git update-ref --stdin", "git update-ref -d HEAD"},
	Allow: []string{"git update-ref refs/heads/backup HEAD"},
}}

func pushes(c *facts.Command) (*facts.Arguments, bool) {
	args, ok := gitSub(c, "push")
	dryRun := slices.ContainsFunc(args.Options, func(o facts.Option) bool {
		return o.Name == "-n" || o.Name == "--dry-run"
	})
	return args, ok && (!dryRun || args.Has("--no-dry-run"))
}

package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/findexpr"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	gitRemoved = iota
	gitSwept
	gitRemovedByCmdlet
	gitWritten
)

const (
	gitLossReason = "This deletes Git's own data: the history, or the hooks that check it."
	gitLossAdvice = "Name only the files that you mean, and change the repository with git commands."
)

var gitRules = [...]rule.Rule{
	gitRemoved: {
		ID: "rm.git-metadata", Intent: policy.HardStop, Locked: true, Reason: gitLossReason, SaferWay: gitLossAdvice,
		Deny:  []string{"rm -r ./.git/", "rm -f .git/hooks/pre-push", "rm -rf .git/objects", "cd src && rm -rf ../.g*"},
		Allow: []string{"rm -f .git/refs/heads/main.lock", "rm -rf third_party/zlib/.git", "rm -rf .github/workflows"},
	},
	gitSwept: {
		ID: "find.delete-git-metadata", Intent: policy.HardStop, Locked: true, Reason: gitLossReason, SaferWay: gitLossAdvice,
		Deny:  []string{"find .git -type f -delete", "find . -name '*.pack' -delete"},
		Allow: []string{"find . -name '*.pyc' -delete", "find .git -name '*.lock' -delete"},
	},
	gitRemovedByCmdlet: {
		ID: "powershell.remove-item-git-metadata", Intent: policy.HardStop, Locked: true, Reason: gitLossReason, SaferWay: gitLossAdvice,
		Deny:  []string{`PS> Remove-Item .\.git -Recurse`, `PS> del .git\hooks\pre-push`},
		Allow: []string{"PS> Remove-Item .git -Recurse -WhatIf"},
	},
	gitWritten: {
		ID: "git.metadata-write", Intent: policy.HardStop, Locked: true,
		Reason:   "This moves or overwrites Git's own data, or installs a hook that git would run later.",
		SaferWay: "Use git commands. For a hook, put the script in the project and let the user install it.",
		Deny: []string{
			"mv .git ../saved", "echo x | tee .git/hooks/pre-commit", "ln -s ../../check.sh .git/hooks/pre-push", "echo 0 > .git/HEAD",
			`Write {"file_path":".git/hooks/post-merge","content":""}`, `mcp__files__put {"path":".git/hooks/post-merge"}`,
		},
		Allow: []string{"cp -r .git /tmp/saved", "echo scratch/ >> .git/info/exclude", `Read {"file_path":".git/hooks/pre-push"}`},
	},
}

// GitMetadata is stage 7.
func GitMetadata(x *rule.Context) rule.Finding { return firstChange(x, judgeGitChange) }

func judgeGitChange(x *rule.Context, ch change) *rule.Rule {
	repo := x.Repository
	if repo.Root == "" {
		return nil
	}
	pointer := strings.TrimSuffix(repo.Root, "/") + "/.git"
	if !harmsGitDir(x, ch, pointer) && (repo.GitDir == pointer || !harmsGitDir(x, ch, repo.GitDir)) &&
		(repo.CommonDir == pointer || !harmsGitDir(x, ch, repo.CommonDir)) {
		return nil
	}
	switch {
	case ch.by == nil || ch.effect == written || ch.by.Program == "mv" || ch.by.Program == "move-item":
		return &gitRules[gitWritten]
	case ch.effect == matchesDeleted:
		return &gitRules[gitSwept]
	case ch.by.Dialect != facts.POSIX:
		return &gitRules[gitRemovedByCmdlet]
	}
	return &gitRules[gitRemoved]
}

// vitalEntries are the parts of a Git directory that git cannot make again, in lower case.
var vitalEntries = [...]string{"hooks", "objects", "refs", "logs", "head", "packed-refs", "modules", "reftable"}

// vitalNames stand for what a search would meet in there.
var vitalNames = [...]string{".git", "hooks", "objects", "refs", "head", "packed-refs", "pre-commit", "pre-push", "pack-0.pack", "pack-0.idx"}

func harmsGitDir(x *rule.Context, ch change, gitDir string) bool {
	if gitDir == "" {
		return false
	}
	inside, above := locate(x, ch, gitDir)
	if ch.effect == matchesDeleted {
		if above && ch.sparesGit || !above && inside == outside {
			return false
		}
		pattern := strings.ToLower(paths.Base(ch.pattern))
		if !above && inside != "" {
			return isVital(inside, ch.glob) && !strings.HasSuffix(pattern, ".lock")
		}
		return slices.ContainsFunc(vitalNames[:], func(name string) bool { return patternMatches(pattern, name) }) &&
			(!strings.Contains(ch.pattern, "/") || strings.Contains(ch.pattern, ".git"))
	}
	if above {
		return ch.effect == treeDeleted
	}
	return inside == "" || inside != outside && isVital(inside, ch.glob)
}

// outside is no relative path.
const outside = "/"

// locate returns the changed path relative to gitDir, in lower case, or says that it lies above.
func locate(x *rule.Context, ch change, gitDir string) (inside string, above bool) {
	changed, dir := strings.ToLower(strings.TrimSuffix(ch.path, "/")), strings.ToLower(gitDir)
	// PowerShell's wildcards match hidden names too.
	matches := globMatches
	if ch.by != nil && ch.by.Dialect != facts.POSIX {
		matches = patternMatches
	}
	for moreChanged := true; ; {
		if !moreChanged {
			return outside, x.Paths.Within(ch.path, gitDir) || ch.glob
		}
		var name, want string
		var moreDir bool
		name, changed, moreChanged = strings.Cut(changed, "/")
		want, dir, moreDir = strings.Cut(dir, "/")
		if name != want && (!ch.glob || !matches(name, want)) {
			return outside, false
		}
		if !moreDir {
			return changed, false
		}
	}
}

func isVital(inside string, glob bool) bool {
	top, _, _ := strings.Cut(inside, "/")
	return !strings.HasSuffix(inside, ".lock") && slices.ContainsFunc(vitalEntries[:], func(entry string) bool {
		return top == entry || glob && globMatches(top, entry) || top == paths.Item
	})
}

// sparesGit reports whether a search leaves .git out, or takes only the files at its top.
func sparesGit(c *facts.Command) bool {
	for c.Feeder != nil && !findexpr.Is(c.Program) {
		c = c.Feeder
	}
	if feeding := findexpr.Feeding(c); feeding != nil && !findexpr.Is(c.Program) {
		c = feeding
	}
	line := facts.Join(c.Args, " ") + " "
	excludes := slices.ContainsFunc(c.Args, func(w facts.Word) bool { return wordlist.Has("! -not -prune", w.Text) })
	return excludes && strings.Contains(line, ".git") || strings.Contains(line, "-type l ") ||
		strings.Contains(line, "-maxdepth 1 ") && strings.Contains(line, "-type f ")
}

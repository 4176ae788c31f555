package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// GitMetadata finds a change to Git's own data.
func GitMetadata(x *rules.Context) rules.Finding { return firstChange(x, gitRuleFor) }

func gitRuleFor(x *rules.Context, ch change) *rules.Rule {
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
	case installsHook(x, ch):
		return nil
	case ch.by == nil || ch.access == facts.Write || ch.moved:
		return &rules.GitDataWritten
	case ch.access == facts.DeleteMatches:
		return &rules.GitDataRemovedByFind
	case ch.by.Cmdlet:
		return &rules.GitDataRemovedByCmdlet
	}
	return &rules.GitDataRemoved
}

// vitalEntries are the parts of a Git directory that git cannot make again, in lower case.
var vitalEntries = [...]string{"hooks", "objects", "refs", "logs", "head", "packed-refs", "modules", "reftable"}

// vitalNames are samples of the names in a Git directory, against which the pattern of a search is tried.
var vitalNames = [...]string{
	".git", "hooks", "objects", "refs", "head", "packed-refs", "pre-commit", "pre-push", "pack-0.pack",
	"pack-0.idx",
}

func harmsGitDir(x *rules.Context, ch change, gitDir string) bool {
	if gitDir == "" {
		return false
	}
	inside, above := locate(x, ch, gitDir)
	if ch.access == facts.DeleteMatches {
		if above && ch.sparesGit || !above && inside == outside {
			return false
		}
		pattern := strings.ToLower(paths.Base(ch.pattern))
		if !above && inside != "" {
			return isVital(inside, ch.glob) && !strings.HasSuffix(pattern, ".lock")
		}
		return slices.ContainsFunc(vitalNames[:], func(name string) bool { return paths.Match(pattern, name) }) &&
			(!strings.Contains(ch.pattern, "/") || strings.Contains(ch.pattern, ".git"))
	}
	if above {
		return ch.access == facts.DeleteTree && !ch.sparesGit
	}
	return inside == "" || inside != outside && isVital(inside, ch.glob)
}

// outside is what locate returns for a path that is not in the Git directory. No relative path equals it.
const outside = "/"

// locate returns the changed path relative to gitDir, in lower case, or says that it lies above.
func locate(x *rules.Context, ch change, gitDir string) (inside string, above bool) {
	changed, dir := strings.ToLower(strings.TrimSuffix(ch.path, "/")), strings.ToLower(gitDir)
	// PowerShell's wildcards match hidden names too.
	matches := paths.Expands
	if ch.by != nil && ch.by.Cmdlet {
		matches = paths.Match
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
		return top == entry || glob && paths.Expands(top, entry) || top == paths.Item
	})
}

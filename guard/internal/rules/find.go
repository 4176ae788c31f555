package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

var findRules = []Rule{{
	ID:       "find.delete",
	Intent:   policy.ScopeDown,
	Programs: "find rm unlink",
	Reason:   "This deletes whatever find matches, outside the project or across its sources.",
	SaferWay: "Run it with -print first, then start from a subdirectory or match generated files by name.",
	Match: func(x *Context, c *facts.Command) bool {
		if c.Find != nil {
			return findsTooMuch(x, c, "-delete")
		}
		return !isRecursive(c) && deletesWhatFindFinds(x, c)
	},
	Deny: []string{
		"find /srv/data -delete",
		"find ~/Music -name '*.tmp' -delete",
		"find . -name '*.go' -delete",
		"find /var/log -type f -exec rm {} +",
		"find /srv -type f | xargs rm",
	},
	Allow: []string{
		"find . -name '*.class' -delete",
		`find . \( -name '*.o' -o -name '*.a' \) -delete`,
		"find out -type f -delete",
		"find /tmp/run-1 -delete",
		"find . -name -delete",
	},
}, {
	ID:       "find.exec-rm-recursive-force",
	Intent:   policy.ScopeDown,
	Programs: removers,
	Reason:   "This recursively deletes whatever find matches, outside the project or across its sources.",
	SaferWay: "Run it with -print first, then start from a subdirectory or match generated directories by name.",
	Match: func(x *Context, c *facts.Command) bool {
		return c.Feeder != nil && c.Feeder.Find != nil && isRecursive(c) && deletesWhatFindFinds(x, c)
	},
	Deny:  []string{"find /srv -type d -exec rm -rf {} +", `find /opt -name old -exec sh -c 'rm -rf "$1"' _ {} \;`},
	Allow: []string{"find . -name node_modules -prune -exec rm -rf {} +", "find . -type f -exec wc -l {} +"},
}, {
	ID:       "xargs.rm-recursive-force-dynamic",
	Intent:   policy.ScopeDown,
	Programs: removers,
	Reason:   "This recursively deletes paths that are only known when xargs reads them.",
	SaferWay: "Print the list first, then delete those paths by name.",
	Match:    deletesItemsOf("xargs"),
	Deny:     []string{"cat dirs.txt | xargs rm -rf", "ls | xargs -I{} rm -r {}", `xargs -n1 sh -c 'rm -rf "$0"'`},
	Allow:    []string{"find . -name .tox -print0 | xargs -0 rm -rf", "git ls-files -d | xargs rm -f"},
}, {
	ID:       "parallel.rm-recursive-force-dynamic",
	Intent:   policy.ScopeDown,
	Programs: removers,
	Reason:   "This recursively deletes paths that are only known when parallel reads them.",
	SaferWay: "Give the paths literally, after :::.",
	Match:    deletesItemsOf("parallel"),
	Deny:     []string{"cat dirs.txt | parallel rm -rf", "parallel rm -rf {} :::: dirs.txt"},
	Allow:    []string{"parallel rm -rf ::: out coverage"},
}, {
	ID:       "xargs.rm-untracked",
	Intent:   policy.UseAlternative,
	Programs: removers,
	Reason:   "This deletes every untracked file, and Git has no copy of them.",
	SaferWay: "Print the list first, then delete the files that you made.",
	Match: func(_ *Context, c *facts.Command) bool {
		if !takesItems(c) || c.Feeder.Stdin.From == nil || c.Feeder.Stdin.From.Program != "git" {
			return false
		}
		args, ok := gitSub(c.Feeder.Stdin.From, "ls-files")
		return ok && args.Has("-o --others") && len(args.Operands) == 0
	},
	Deny:  []string{"git ls-files --others --exclude-standard | xargs rm"},
	Allow: []string{"git ls-files -o '*.orig' | xargs rm"},
}, sourceTypeDelete, ExternalDelete, personalDelete, trashEmptying}

func takesItems(c *facts.Command) bool {
	return c.Feeder != nil && !c.Isolated && slices.ContainsFunc(c.Args, facts.Word.FromItem)
}

func deletesItemsOf(feeder string) func(*Context, *facts.Command) bool {
	return func(x *Context, c *facts.Command) bool {
		if !takesItems(c) || c.Feeder.Program != feeder || !isRecursive(c) {
			return false
		}
		return c.Feeder.FedByFind() == nil || deletesWhatFindFinds(x, c)
	}
}

func deletesWhatFindFinds(x *Context, c *facts.Command) bool {
	if !takesItems(c) {
		return false
	}
	find, actions := c.Feeder, "-exec -execdir -ok -okdir"
	if find.Find == nil {
		find, actions = find.FedByFind(), "-print -print0 -printf"
	}
	climbs := func(w facts.Word) bool { return w.FromItem() && strings.Contains(w.Text, "/..") }
	return find != nil && (slices.ContainsFunc(c.Args, climbs) || findsTooMuch(x, find, actions))
}

// findsTooMuch reports whether deleting all that reaches one of the listed actions would be harmful.
func findsTooMuch(x *Context, find *facts.Command, actions string) bool {
	search := find.Find
	deletes, narrow := false, true
	for _, action := range search.Actions {
		if wordlist.Has(actions, action.Name) {
			deletes = true
			narrow = narrow && len(action.Names) > 0 && len(action.Names) <= facts.MaxNesting &&
				!slices.ContainsFunc(action.Names, matchesSources)
		}
	}
	if !deletes || find.Isolated {
		return false
	}
	return search.FollowsLinks && !narrow || slices.ContainsFunc(search.Starts, func(start facts.Word) bool {
		return !mayDeleteBelow(x, find, start, narrow)
	})
}

func mayDeleteBelow(x *Context, find *facts.Command, start facts.Word, narrow bool) bool {
	// A start point that a command prints could as well be an option.
	if strings.ContainsAny(start.Raw, "`(") && start.Expanded || x.FailClosed && (start.Expanded || start.Dynamic()) {
		return false
	}
	switch x.DeleteTarget(find, start) {
	case Disposable:
		return true
	case InsideCwd:
		return !x.ParanoidRM
	case CwdSelf:
		return narrow && !x.ParanoidRM
	case OutsideCwd:
		return narrow && x.Class(find, start) == paths.TempRoot
	}
	return false
}

// writtenByHand lists the extensions of files that no build makes again.
const writtenByHand = `.go .py .rb .rs .c .h .cc .cpp .hpp .cs .java .kt .swift .php .js .jsx .mjs .ts .tsx .vue
	.svelte .sh .sql .tf .md .json .yaml .yml .toml .html .css .scss .ipynb`

func matchesSources(pattern string) bool {
	ext := path.Ext(pattern)
	everyName := strings.Trim(strings.TrimSuffix(pattern, ext), `*./\`) == ""
	return everyName && wordlist.Has(writtenByHand, strings.ToLower(ext)) ||
		wordlist.Has("src lib app test tests docs", strings.Trim(pattern, "*./"))
}

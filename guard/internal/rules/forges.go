package rules

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/policy"
)

// minorForgeObjects are deleted in everyday work, and are easy to make again.
const minorForgeObjects = "labels|comments|reactions|assignees|requested_reviewers|caches|artifacts|notes|" +
	"award_emoji|subscription|lock|starred|following"

var forgeRules = []Rule{{
	ID:       "forge.repo-delete",
	Reason:   "This deletes a hosted repository, with its issues, reviews and releases.",
	SaferWay: "Tell the user which repository you mean, and let them archive or delete it.",
	Forms: `
		gh repo|project delete
		tea repos|repo delete|rm
		hub delete`,
	Deny:  []string{"gh repo delete crm --yes"},
	Allow: []string{"gh repo delete --help", `gh pr create --title "repo delete"`},
}, {
	ID:       "forge.repo-exposure",
	Ask:      true,
	Reason:   "This changes who can see, own or write to a repository.",
	SaferWay: "Let the user change that in the repository's settings.",
	Forms: `
		gh repo edit --visibility
		gh repo archive|transfer|rename`,
	Deny:  []string{"gh repo edit --visibility=public"},
	Allow: []string{"gh repo edit --description 'A CRM'"},
}, {
	ID:       "vcs.discard",
	Intent:   policy.UseAlternative,
	Reason:   "This throws away uncommitted changes, or commits, and keeps no copy.",
	SaferWay: "Save the changes first, as with `hg shelve` or `svn diff > saved.patch`.",
	Forms: `
		hg revert|strip -C|--no-backup
		hg update|up -C|--clean
		hg purge|clean !-p !--print
		svn revert -R|--recursive|--depth=infinity
		svn cleanup --remove-unversioned`,
	Deny:  []string{"hg update -C", "svn revert -R ."},
	Allow: []string{"hg update default", "svn cleanup"},
}, {
	ID:       "forge.delete",
	Reason:   "This deletes or overwrites something on the forge that Git cannot bring back.",
	SaferWay: "Close, disable or edit it instead, or let the user delete it.",
	Forms: `
		gh release delete|delete-asset
		gh secret|variable|ssh-key|gpg-key|deploy-key delete|remove|rm
		gh issue|gist|mr|schedule|milestone|ruleset delete
		gh repo deploy-key delete
		gh repo sync --force
		gh codespace|cs delete --all|--force|-f`,
	Checks: []Check{{
		Forms: "gh api",
		When: func(m *match) bool {
			var r request
			r.setURL("/" + chooseURL(facts.Texts(facts.Words(m.rest))))
			if m.has("-X=delete|--method=delete") {
				r.method = "delete"
				return !r.removes(minorForgeObjects)
			}
			return slices.ContainsFunc(m.inputs(), mutationDeletes)
		},
	}, {
		Forms: "gh run delete",
		When:  inBulk,
	}},
	Deny: []string{"gh release delete v0.3.0", "gh api --method DELETE repos/me/crm/hooks/4"},
	Allow: []string{
		"gh api -X DELETE repos/me/crm/issues/4/labels/bug",
		"gh cache delete --all",
		"gh pr merge 4 --delete-branch",
	},
}}

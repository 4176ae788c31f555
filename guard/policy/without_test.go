package policy_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

func TestWithoutTurnsOffOnlyTheNamedRulesOfACopy(t *testing.T) {
	whole := policy.Load(policy.Sources{User: policy.Scope{Policy: policy.Document{Name: "policy.json", Data: []byte(
		`{"version":1,"destructive_command_protection":{"overrides":{"git.tag-delete":"on"}},` +
			`"secret_protection":{"deny_paths":["vault"]}}`)}}})
	rest := whole.Without([]string{"git", "secret.deny-path"})
	if rest.CommandRuleOn("git.tag-delete", true) || rest.CommandRuleOn("git.reset-hard", true) ||
		len(rest.SecretDenyPaths()) > 0 {
		t.Error("a named rule is still on")
	}
	if !rest.CommandRuleOn("find.delete", true) || !whole.CommandRuleOn("git.reset-hard", true) ||
		len(whole.SecretDenyPaths()) != 1 {
		t.Error("another rule, or the original, was changed")
	}
}

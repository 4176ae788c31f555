package guard_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/refusal"
)

// An example is one short call in an ordinary project, under the default policy.
var rulesWithoutExample = map[string]string{
	"rm.recursive-force-home-cwd":                     "the workspace must be the home directory",
	"powershell.remove-item-recursive-force-home-cwd": "the workspace must be the home directory",
	"policy.machine-faulty":                           "it needs a faulty policy; machinepolicy_test.go covers it",
	"secret.deny-path":                                "a policy must name the path",
	"git.branch-reset":                                "it needs a repository; the tests of package loss cover it",
	"input.invalid":                                   "it refuses a call's form; limits_test.go covers it",
	"input.blank-command":                             "it refuses a call's form; check_test.go covers it",
	"guard.internal-error":                            "only a bug in the guard reaches it",
}

// A rule's examples are its tests, so a rule with none could stop matching unnoticed.
func TestEveryRuleHasAnExample(t *testing.T) {
	exempt := map[string]bool{}
	for id := range rulesWithoutExample {
		exempt[id] = true
	}
	// Check never reports these: the gateway and the hook apply them.
	for _, r := range refusal.All() {
		exempt[r.ID] = true
	}
	for _, r := range guard.Rules() {
		switch {
		case r.Family() == "limit":
			// An input past a limit is too long to show. limits_test.go builds them.
		case len(r.Stops) == 0 && !exempt[r.ID]:
			t.Errorf("%s has no example of a call that it stops", r.ID)
		case len(r.Stops) > 0 && exempt[r.ID]:
			t.Errorf("%s has an example, and needs no exemption", r.ID)
		}
		delete(exempt, r.ID)
	}
	for id := range exempt {
		t.Errorf("%s is exempt, but is no rule", id)
	}
}

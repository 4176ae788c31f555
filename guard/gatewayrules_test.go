package guard_test

import (
	"slices"
	"testing"

	"github.com/interlock-dev/interlock/guard"
)

func TestRulesListTheDenialsOfTheGatewayAndTheHook(t *testing.T) {
	rules := guard.Rules()
	for _, id := range []string{
		"call.malformed", "call.ambiguous", "call.oversized", "call.cut-off", "input.malformed",
		"evaluator.denied", "evaluator.no-verdict", "call.imitation",
	} {
		i := slices.IndexFunc(rules, func(r guard.Rule) bool { return r.ID == id })
		if i < 0 || !rules[i].Locked || !rules[i].On(nil, "") {
			t.Errorf("%s is not listed as a rule that is always on", id)
		}
	}
}

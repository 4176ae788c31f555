package guard_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

func TestExplanation(t *testing.T) {
	const askTheUser = "If it is needed, explain why and ask the user to run it."
	for name, c := range map[string]struct {
		decision guard.Decision
		want     string
	}{
		"an allowed call has none": {
			decision: guard.Decision{Verdict: guard.Allow, Reason: "Unused."},
		},
		"a denial gives the rule, the reason, the safer way and advice": {
			decision: guard.Decision{Verdict: guard.Deny, Rule: "a.b", Reason: "It deletes.", SaferWay: "Move it."},
			want:     "Interlock blocked this call (a.b). It deletes. Move it. " + askTheUser,
		},
		"an ask wants consent, whatever the intent": {
			decision: guard.Decision{Verdict: guard.Ask, Rule: "a.b", Reason: "It deletes.", Intent: policy.HardStop},
			want: "Interlock needs the user's consent for this call (a.b). It deletes. " +
				"Without that consent, do not make the same change in another way.",
		},
		"a user's wording becomes sentences": {
			decision: guard.Decision{Verdict: guard.Deny, Rule: "a.b", Reason: " Not here \n", SaferWay: "Ask!"},
			want:     "Interlock blocked this call (a.b). Not here. Ask! " + askTheUser,
		},
		"blank parts and the subject are left out": {
			decision: guard.Decision{Verdict: guard.Deny, Rule: "a.b", Reason: " ", Subject: "rm x"},
			want:     "Interlock blocked this call (a.b). " + askTheUser,
		},
	} {
		if got := c.decision.Explanation(); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestExplanationAdvisesByIntent(t *testing.T) {
	for intent, want := range map[policy.Intent]string{
		policy.HardStop:       "Do not retry it",
		policy.UseAlternative: "Carry on with the safer way",
		policy.ScopeDown:      "Retry with a narrower, explicit target",
		policy.StopAndExplain: "Rewrite it so that what it runs can be read",
		policy.ManualOnly:     "explain why and ask the user to run it",
	} {
		got := guard.Decision{Verdict: guard.Deny, Rule: "a.b", Intent: intent}.Explanation()
		if !strings.Contains(got, want) {
			t.Errorf("%s: %q lacks %q", intent, got, want)
		}
	}
}

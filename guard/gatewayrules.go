package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/internal/refusal"
)

// gatewayRules are the rules that the gateway and the hook apply themselves.
// Check never reports them, so no policy can turn them off.
func gatewayRules() []rule.Rule {
	var rules []rule.Rule
	for _, r := range refusal.All() {
		rules = append(rules, rule.Rule{
			ID:       r.ID,
			Intent:   r.Intent,
			Reason:   r.Reason,
			SaferWay: r.SaferWay,
			Locked:   true,
		})
	}
	return rules
}

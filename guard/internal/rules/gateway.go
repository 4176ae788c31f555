package rules

import (
	"github.com/interlock-dev/interlock/internal/refusal"
)

// Gateway lists the rules that the gateway and the hook apply themselves.
// Check never reports them, so no policy can turn them off.
func Gateway() []Rule {
	var rules []Rule
	for _, r := range refusal.All() {
		rules = append(rules, Rule{
			ID:       r.ID,
			Ask:      r.Ask,
			Intent:   r.Intent,
			Reason:   r.Reason,
			SaferWay: r.SaferWay,
			Locked:   true,
		})
	}
	return rules
}

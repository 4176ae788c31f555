package workspace

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Rule is a built-in or custom rule, as it stands in a workspace.
type Rule struct {
	ID       string        `json:"id"`
	Verdict  guard.Verdict `json:"verdict"`
	On       bool          `json:"on"`
	Locked   bool          `json:"locked"`
	Reason   string        `json:"reason"`
	SaferWay string        `json:"safer_way,omitempty"`
	// Source is "built-in", or a rulebook's file and line.
	Source string `json:"source"`
}

// Rules lists the rules, by id. A name picks one rule, a family or a rulebook
// ("custom.NAME").
func (c Checker) Rules(name string) []Rule {
	safety := c.Policy.Safety(c.Env.Level, c.Env.Getenv)
	var rules []Rule
	for _, r := range guard.Rules() {
		rules = append(rules, Rule{
			ID: r.ID, Verdict: r.Verdict, On: r.OnWith(c.Policy, safety), Locked: r.Locked,
			Reason: r.Reason, SaferWay: r.SaferWay, Source: "built-in",
		})
	}
	for _, book := range c.Policy.Report().Rulebooks {
		for _, r := range book.Rules {
			rules = append(rules, Rule{
				ID: r.ID, Verdict: guard.Deny, On: !r.Off,
				Reason: r.Reason, Source: policyfiles.Position(r.Source, r.Line),
			})
		}
	}
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(rules, func(r Rule) bool {
		rest, ok := strings.CutPrefix(strings.ToLower(r.ID), strings.ToLower(name))
		return name != "" && (!ok || rest != "" && rest[0] != '.' && rest[0] != '/')
	})
}

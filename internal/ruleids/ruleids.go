// Package ruleids looks up the rule ids and families that a config names.
package ruleids

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Unknown lists the names that are neither a rule nor a family in this release.
func Unknown(names []string) (unknown []string) {
	if len(names) == 0 {
		return nil
	}
	rules := guard.Rules()
	for _, name := range names {
		switch family, _, _ := strings.Cut(name, "."); family {
		case "custom", "tools", "evaluator":
			// These need no look-up: the policy defines the first two, and the gateway the last.
			continue
		}
		if !slices.ContainsFunc(rules, func(r guard.Rule) bool { return policy.Names([]string{name}, r.ID) }) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

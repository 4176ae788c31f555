package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

func (g *Guard) validateMonitorRules(path string, names []string) error {
	for _, name := range names {
		if family, _, _ := strings.Cut(name, "."); family == "call" {
			return fmt.Errorf("%s.monitor_rules: %q cannot only log: that family always stops a call", path, name)
		}
	}
	// A config that was written for a newer release must not block the way back to this one.
	if unknown := unknownRules(names); len(unknown) > 0 && !g.AllowDegraded {
		return fmt.Errorf("%s.monitor_rules: %q is neither a rule nor a family of rules", path, unknown[0])
	}
	return nil
}

// UnknownRules lists the entries of MonitorRules that name nothing in this release. Only AllowDegraded
// admits them.
//
// Deprecated: This is Interlock's own wiring, and no part of the schema.
func (g *Guard) UnknownRules() []string { return unknownRules(g.MonitorRules) }

func unknownRules(names []string) (unknown []string) {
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

package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Snapshot loads the inline policy. A nil Guard gives the default policy.
//
// Deprecated: This is Interlock's own wiring. Call guard.LoadPolicy.
func (g *Guard) Snapshot() *policy.Snapshot {
	var sources policy.Sources
	if g != nil {
		sources.User = g.scope("guard")
		if g.Project != nil {
			sources.Project = g.Project.scope("guard.project")
		}
	}
	return guard.LoadPolicy(sources)
}

func (d *Documents) scope(path string) policy.Scope {
	scope := policy.Scope{Policy: document(path+".policy", d.Policy), Rules: document(path+".rules", d.Rules)}
	for i, rulebook := range d.Rulebooks {
		scope.Rulebooks = append(scope.Rulebooks, document(path+".rulebooks["+strconv.Itoa(i)+"]", rulebook))
	}
	return scope
}

func document(name string, inline json.RawMessage) policy.Document {
	var text string
	if json.Unmarshal(inline, &text) == nil {
		return policy.Document{Name: name, Data: []byte(text)}
	}
	return policy.Document{Name: name, Data: inline}
}

// validatePolicySource refuses two sources of policy, since nothing says which of them would win.
func (g *Guard) validatePolicySource() error {
	var key string
	switch {
	case g == nil || !g.PolicyFiles:
		return nil
	case g.Policy != nil:
		key = "policy"
	case g.Rules != nil:
		key = "rules"
	case len(g.Rulebooks) > 0:
		key = "rulebooks"
	case g.Project != nil:
		key = "project"
	default:
		return nil
	}
	return fmt.Errorf("guard.policy_files and guard.%s are two sources of policy: "+
		"move the inline one into the policy files, or remove policy_files", key)
}

func (g *Guard) validateMonitorRules() error {
	rules := sync.OnceValue(guard.Rules)
	for _, name := range g.MonitorRules {
		switch family, _, _ := strings.Cut(name, "."); family {
		case "custom", "tools", "evaluator":
			// These need no look-up: the policy defines the first two, and the gateway the last.
			continue
		case "call":
			return fmt.Errorf("guard.monitor_rules: %q cannot only log: that family always stops a call", name)
		}
		if !slices.ContainsFunc(rules(), func(r guard.Rule) bool { return policy.Names([]string{name}, r.ID) }) {
			return fmt.Errorf("guard.monitor_rules: %q is neither a rule nor a family of rules", name)
		}
	}
	return nil
}

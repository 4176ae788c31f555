package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Snapshot loads the inline policy. A nil Guard gives the default policy.
//
// Deprecated: This is Interlock's own wiring. Call guard.LoadPolicy.
func (g *Guard) Snapshot() *policy.Snapshot { return guard.LoadPolicy(g.Sources()) }

// Sources gives the inline documents, each named by its key, for [guard.LoadPolicy]. A nil Guard has none.
func (g *Guard) Sources() policy.Sources {
	if g == nil {
		return policy.Sources{}
	}
	return policy.Sources{
		Machine: g.Machine.scope("guard.machine"),
		User:    g.scope("guard"),
		Project: g.Project.scope(cmp.Or(g.projectPath, "guard.project")),
	}
}

func (d *Documents) scope(path string) policy.Scope {
	if d == nil {
		return policy.Scope{}
	}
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
	case g.Machine != nil:
		key = "machine"
	default:
		return nil
	}
	return fmt.Errorf("guard.policy_files and guard.%s are two sources of policy: "+
		"move the inline one into the policy files, or remove policy_files", key)
}

// validatePolicy also merges the policy's mode into g.Mode, so that later code has only that field to read.
func (g *Guard) validatePolicy() error {
	snapshot := g.Snapshot()
	if problems := snapshot.Problems(); len(problems) > 0 && !g.AllowDegraded {
		return errors.New(problems[0].String())
	}
	g.Mode = Mode(snapshot.Mode(policy.Mode(g.Mode)))
	return nil
}

package guard

import (
	"cmp"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Rule describes a built-in rule.
type Rule struct {
	ID       string        `json:"id"`
	Verdict  Verdict       `json:"verdict"`
	Intent   policy.Intent `json:"intent"`
	Reason   string        `json:"reason"`
	SaferWay string        `json:"safer_way"`
	// Level is the lowest level that has the rule on.
	Level policy.Level `json:"level"`
	// Switch is the key of safety.overrides that the rule needs, or "".
	Switch string `json:"switch,omitempty"`
	// Locked says that no policy can turn the rule off.
	Locked bool `json:"locked"`
	// OptIn says that the rule is off until a policy turns it on.
	OptIn bool `json:"opt_in"`
	// Stops and Allows are examples: Bash commands, PowerShell commands after
	// "PS> ", or a tool's name and its JSON input.
	Stops  []string `json:"stops,omitempty"`
	Allows []string `json:"allows,omitempty"`

	definition *rules.Rule
}

// Family is the id up to its first dot.
func (r Rule) Family() string { return Decision{Rule: r.ID}.Family() }

// On reports whether a rule from Rules applies under a policy, at no less than the given level.
func (r Rule) On(snapshot *policy.Snapshot, level policy.Level) bool {
	return r.OnWith(snapshot, snapshot.Safety(level, nil))
}

// OnWith is On for an exact set of switches, such as Snapshot.Safety gives for an agent's environment.
func (r Rule) OnWith(snapshot *policy.Snapshot, safety policy.Safety) bool {
	x := rules.Context{Policy: snapshot, Safety: safety}
	return r.definition != nil && x.IsOn(r.definition)
}

// Rules lists the built-in rules.
func Rules() []Rule {
	var all []Rule
	for _, family := range allRules() {
		for i := range family {
			all = append(all, describe(&family[i]))
		}
	}
	return all
}

// LoadPolicy is policy.Load, and also reports overrides of rules that do not
// exist or cannot be turned off.
func LoadPolicy(sources policy.Sources) *policy.Snapshot {
	return policy.Load(sources).Verify(func(yield func(id string, locked bool) bool) {
		for _, family := range allRules() {
			for i := range family {
				if !yield(family[i].ID, family[i].Locked) {
					return
				}
			}
		}
	})
}

func allRules() [][]rules.Rule {
	return append(rules.Commands(),
		rules.Protected(), protect.SecretRules(), rules.Persistence(), rules.Limits(), rules.Gateway())
}

var commandRules = sync.OnceValue(func() *rules.Index { return rules.NewIndex(rules.Commands()...) })

func describe(r *rules.Rule) Rule {
	d := Rule{
		ID: r.ID, Verdict: verdictOf(r), Intent: intentOf(r), Reason: r.Reason, SaferWay: r.SaferWay,
		Level: policy.Standard, Locked: r.Locked, OptIn: r.OptIn,
		Stops: slices.Clone(r.Deny), Allows: slices.Clone(r.Allow), definition: r,
	}
	switch r.Switch {
	case rules.Always:
	case rules.FailClosed:
		d.Level, d.Switch = policy.Strict, "fail_closed"
	case rules.ParanoidRm:
		d.Level, d.Switch = policy.Paranoid, "paranoid_rm"
	case rules.ParanoidInterpreters:
		d.Level, d.Switch = policy.Paranoid, "paranoid_interpreters"
	}
	return d
}

func verdictOf(r *rules.Rule) Verdict {
	if r.Ask {
		return Ask
	}
	return Deny
}

func intentOf(r *rules.Rule) policy.Intent { return cmp.Or(r.Intent, policy.ManualOnly) }

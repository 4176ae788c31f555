// Package workspace checks calls with what only the agent's own machine knows:
// its disk, its environment variables and its policy files.
package workspace

import (
	"cmp"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/native"
)

// Checker is the guard as it is set up for one workspace.
type Checker struct {
	Env    guard.Environment
	Policy *policy.Snapshot
	// RefusedKeys are those of a gateway's config that the machine's policy keeps out of force.
	RefusedKeys []string
	// enforces says that a gateway's config does so, whatever the policy's mode is.
	enforces bool
	// place is nil when the policy did not come from files.
	place *policyfiles.Place
}

// Open reads the place's policy, for a shell that is in the absolute path dir.
func Open(place policyfiles.Place, dir string) Checker {
	env := place.Environment(dir, disk.OS{})
	env.KeepsCopies = true
	return Checker{Env: env, Policy: place.Load(), place: &place}
}

// WithConfig applies a gateway's config, whose policy replaces the user's and the project's files unless it takes
// them in. The machine's policy holds either way.
func (c Checker) WithConfig(g *config.Guard) Checker {
	if g == nil || !g.PolicyFiles {
		place := policyfiles.Place{Home: c.Env.Home}
		c.Policy, c.place = guard.LoadPolicy(place.WithMachine(g.Sources())), nil
	}
	if g != nil {
		held, refused := UnderMachine(*g, c.Policy)
		c.RefusedKeys, c.enforces = refused, held.Mode == config.Enforce
		c.Env.Level, c.Env.ShellTools = policy.Level(held.Level), held.ShellTools
	}
	return c
}

// Monitors reports whether the policy has denials recorded, and nothing stopped.
func (c Checker) Monitors() bool { return !c.enforces && c.Policy.Mode("") == policy.Monitor }

// Check checks one call.
func (c Checker) Check(call guard.Call) guard.Decision {
	return c.foresee(guard.Check(call, c.Env, c.Policy))
}

// foresee gives the question that the hook would ask about a loss that is too large to keep. It keeps nothing.
func (c Checker) foresee(d guard.Decision) guard.Decision {
	if d.Verdict != guard.Allow || c.place == nil {
		return d
	}
	kept := keeping.Keeper{Place: *c.place, DryRun: true}.Keep(native.Call{Workspace: c.Env.Workspace, Decision: d})
	return *cmp.Or(kept.Refusal, &d)
}

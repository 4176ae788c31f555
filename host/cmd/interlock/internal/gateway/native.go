package gateway

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/native"
)

// nativePlugin is the filter's core with this machine's disk, which a local gateway runs in the place of a module.
func (g *Gateway) nativePlugin() native.Plugin {
	machine := local.NewMachine(g.options.Place, g.policyAt, g.options.Notice)
	return native.Plugin{
		Locate: func(c native.Conversation) (guard.Environment, *policy.Snapshot) {
			env, snapshot := machine.Locate(c)
			// A new reply begins only once the calls of the last have run.
			keeping.Keeper{Place: g.options.Place}.Settle(env.Workspace)
			return env, snapshot
		},
		Keep: g.keep,
	}
}

func (g *Gateway) readsEachProject(s *settings) bool {
	return g.options.Local && s.configFile.takesPolicyFiles()
}

// ownPolicy is the policy at the gateway's own place, as it was last read.
func (g *Gateway) ownPolicy(s *settings) *policy.Snapshot {
	if g.readsEachProject(s) {
		return g.policies.Latest(g.options.Place)
	}
	return s.snapshot
}

// policyAt gives a policy even if the config has its own inline. A reload may come between a request and its
// reply, and the filter then still has the older config, which may have no policy to fall back on.
func (g *Gateway) policyAt(place policyfiles.Place) *policy.Snapshot {
	s := g.settings.Load()
	if !g.readsEachProject(s) {
		s.leftOut.Warn(place)
		return s.snapshot
	}
	snapshot, _ := g.policies.Load(place)
	return snapshot
}

// keep copies the files that a call has at stake. It names those that it left out only when they differ from
// the last call's, since most calls leave out the same ones.
func (g *Gateway) keep(call native.Call) native.Kept {
	kept := keeping.Keeper{Place: g.options.Place}.Keep(call)
	if kept.NotKept != "" && kept.Refusal == nil {
		if last := g.notKept.Swap(new(kept.NotKept)); last == nil || *last != kept.NotKept {
			g.options.Notice("not kept for undo: " + kept.NotKept)
		}
	}
	return kept
}

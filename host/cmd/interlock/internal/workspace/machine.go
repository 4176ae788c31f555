package workspace

import (
	"maps"
	"slices"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/plugin/config"
)

// NothingIsStopped is what the user is told of monitor mode.
const NothingIsStopped = "the policy's mode is monitor, so calls are recorded and nothing is stopped"

// RefusedByMachine lists the relaxations that the machine's policy keeps out of force.
func RefusedByMachine(snapshot *policy.Snapshot) []policy.Relaxation {
	return slices.DeleteFunc(snapshot.Relaxations(), func(r policy.Relaxation) bool {
		return r.RefusedBy != policy.FromMachine
	})
}

// RefusedKeyWarning is for a key that UnderMachine has listed.
func RefusedKeyWarning(key string) string {
	return "warning: " + key + " is left out of the config, because the machine's policy refuses it"
}

// UnderMachine gives a config's guard section with the policy's mode, and without the keys that would let a
// call past the machine's policy, which it lists.
func UnderMachine(g config.Guard, snapshot *policy.Snapshot) (_ config.Guard, refused []string) {
	statedMode := g.Mode
	g.Mode = config.Mode(snapshot.Mode(policy.Mode(statedMode)))
	if !snapshot.HasMachinePolicy() {
		return g, nil
	}
	refuse := func(applies bool, key string) {
		if applies {
			refused = append(refused, key)
		}
	}
	// Such an entry replaces the guard's own reading of a tool. The policy's "tools.shell" only adds one.
	refuse(len(g.ShellTools) > 0, "guard.shell_tools")
	g.ShellTools = nil
	if snapshot.Mode("") == policy.Monitor {
		return g, refused
	}
	refuse(statedMode == config.Monitor, "guard.mode")
	refuse(len(g.MonitorRules) > 0, "guard.monitor_rules")
	refuse(g.Unreadable == config.Pass, "guard.unreadable")
	g.MonitorRules, g.Unreadable, g.Profiles = nil, "", maps.Clone(g.Profiles)
	for _, name := range slices.Sorted(maps.Keys(g.Profiles)) {
		profile := g.Profiles[name]
		refuse(profile.Mode == config.Monitor, "guard.profiles."+name+".mode")
		refuse(len(profile.MonitorRules) > 0, "guard.profiles."+name+".monitor_rules")
		profile.Mode, profile.MonitorRules = "", nil
		g.Profiles[name] = profile
	}
	return g, refused
}

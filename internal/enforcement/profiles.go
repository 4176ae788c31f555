package enforcement

import (
	"maps"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/plugin/config"
)

// OfProfile describes what holds for the requests of one profile, whose policy is snapshot.
func OfProfile(c *config.Config, name string, snapshot *policy.Snapshot, getenv func(string) string) Status {
	merged := *c
	if c.Guard != nil {
		merged.Guard = c.Guard.WithProfile(name)
	}
	s := settingsOf(&merged, snapshot, getenv)
	if s.Profile = name; name == "" && c.Guard != nil {
		for _, profile := range c.Guard.Profiles {
			s.ModeVaries = s.ModeVaries || profile.Mode != "" && (profile.Mode == config.Monitor) != (s.Guard == Monitor)
		}
	}
	return s
}

// profilesOf describes each profile of a config whose own policy is shared.
func profilesOf(
	c *config.Config, shared *policy.Snapshot, policyOf ProfilePolicy, getenv func(string) string,
) (all []Status) {
	for _, name := range slices.Sorted(maps.Keys(c.Guard.Profiles)) {
		profile, snapshot := c.Guard.Profiles[name], shared
		if profile.HasPolicy() {
			snapshot = policyOf(name)
		}
		s := OfProfile(c, name, snapshot, getenv)
		s.Gaps = unknownRules(profile.MonitorRules)
		for _, problem := range snapshot.Problems() {
			if !slices.Contains(shared.Problems(), problem) {
				s.Gaps = append(s.Gaps, "the policy is degraded: "+problem.String())
			}
		}
		for _, relaxation := range snapshot.Relaxations() {
			if !slices.Contains(shared.Relaxations(), relaxation) {
				s.Gaps = append(s.Gaps, strings.Replace(relaxation.String(), ": the project ", ": it ", 1))
			}
		}
		all = append(all, s)
	}
	return all
}

// profileNames lists the profiles in which the guard is in the wanted state.
func (s Status) profileNames(wanted Guard) (names []string) {
	for _, profile := range s.Profiles {
		switch {
		case profile.Guard != wanted:
		case len(profile.MonitorRules) > 0:
			names = append(names, profile.Profile+" (only logged: "+list(profile.MonitorRules)+")")
		default:
			names = append(names, profile.Profile)
		}
	}
	return names
}

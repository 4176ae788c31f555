package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	maxProfiles    = 256
	maxProfileName = 64
)

// Profile is what differs for one team. What it leaves out is as in the [Guard] that holds it.
type Profile struct {
	Mode         Mode     `json:"mode,omitempty" enum:"enforce,monitor" doc:"In the place of guard.mode."`
	Level        string   `json:"level,omitempty" enum:"standard,strict,paranoid" doc:"In the place of guard.level."`
	MonitorRules []string `json:"monitor_rules,omitzero" doc:"In the place of guard.monitor_rules. An empty list enforces every rule."`
	// Documents are laid over the guard's, as a project's are.
	Documents
}

// HasPolicy reports whether any of the documents is given.
func (d *Documents) HasPolicy() bool {
	return d != nil && (d.Policy != nil || d.Rules != nil || len(d.Rulebooks) > 0)
}

// WithProfile gives the settings that hold for the requests of a profile. For a name that is no key of
// Profiles, those are the guard's own.
func (g *Guard) WithProfile(name string) *Guard {
	merged := *g
	merged.Profiles, merged.ProfileHeader = nil, ""
	profile, found := g.Profiles[name]
	if !found {
		return &merged
	}
	merged.Mode, merged.Level = cmp.Or(profile.Mode, g.Mode), cmp.Or(profile.Level, g.Level)
	if profile.MonitorRules != nil {
		merged.MonitorRules = profile.MonitorRules
	}
	if profile.HasPolicy() {
		merged.Project, merged.projectPath = &profile.Documents, profilePath(name)
	}
	return &merged
}

func profilePath(name string) string { return "guard.profiles." + name }

func (g *Guard) validateProfiles() error {
	switch {
	case len(g.Profiles) > 0 && g.ProfileHeader == "":
		return errors.New("guard.profiles needs guard.profile_header, the request header that names a profile")
	case strings.ContainsFunc(g.ProfileHeader, func(r rune) bool { return r != '.' && isOutsideNames(r) }):
		// No request would have it, and so every team would silently get the same settings.
		return fmt.Errorf("guard.profile_header: %.80q is not the name of a header, such as x-team", g.ProfileHeader)
	case len(g.Profiles) > maxProfiles:
		return fmt.Errorf("guard.profiles has more than %d profiles", maxProfiles)
	}
	if err := validateHeader("guard.profile_header", g.ProfileHeader); err != nil {
		return err
	}
	seen := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(g.Profiles)) {
		if other, isTaken := seen[strings.ToLower(name)]; isTaken {
			return fmt.Errorf("guard.profiles: %q and %q differ only in letter case, which does not count", other, name)
		}
		seen[strings.ToLower(name)] = name
		if err := g.validateProfile(name); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) validateProfile(name string) error {
	// The name becomes part of a metric's.
	if name == "" || len(name) > maxProfileName || strings.ContainsFunc(name, isOutsideNames) {
		return fmt.Errorf("guard.profiles: the name %.80q must be 1 to %d letters, digits, - and _", name, maxProfileName)
	}
	profile, path := g.Profiles[name], profilePath(name)
	switch {
	case !profile.HasPolicy():
	case g.PolicyFiles:
		return fmt.Errorf("%s has a policy, which cannot be laid over guard.policy_files: "+
			"put those files in the config with `interlock policy bundle`", path)
	case g.Project != nil:
		return fmt.Errorf("%s has a policy, which would take the place of guard.project: "+
			"move guard.project into guard.policy, guard.rules and guard.rulebooks", path)
	default:
		if err := g.WithProfile(name).validatePolicy(); err != nil {
			return err
		}
	}
	return g.validateMonitorRules(path, profile.MonitorRules)
}

func isOutsideNames(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

package gate

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/plugin/config"
)

func (s *Settings) addProfiles(section *config.Guard) {
	s.profiles = make(map[string]*Settings, len(section.Profiles))
	for name, profile := range section.Profiles {
		own := *s
		own.guard, own.profile, own.hasOwnPolicy = section.WithProfile(name), name, profile.HasPolicy()
		snapshot := s.Policy()
		if own.hasOwnPolicy {
			snapshot = own.guard.Snapshot()
		}
		own.checker = own.newChecker(snapshot)
		own.mode = own.modeLabel()
		s.profiles[strings.ToLower(name)] = &own
	}
}

// For gives the settings of the profile that a header names, or else the config's own.
func (s *Settings) For(name string) *Settings {
	if profile := s.profiles[strings.ToLower(name)]; profile != nil {
		return profile
	}
	return s
}

// Profile is the name of these settings, as the config spells it. The config's own have none.
func (s *Settings) Profile() string { return s.profile }

// ProfileLabel goes at the end of a metric's name. The config's own settings have none, so their series
// stay what they are without profiles.
func (s *Settings) ProfileLabel() string {
	if s.profile == "" {
		return ""
	}
	return ".profile=" + s.profile
}

// Mode labels metrics: enforce, monitor or off.
func (s *Settings) Mode() string { return s.mode }

// modeLabel is also "off" if the policy lets destructive commands run, so that one alert covers both.
func (s *Settings) modeLabel() string {
	switch {
	case s.guard == nil || enforcement.TurnsOffCommands(s.Policy()):
		return "off"
	case s.Enforces():
		return string(config.Enforce)
	}
	return string(config.Monitor)
}

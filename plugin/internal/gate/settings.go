package gate

import (
	"cmp"
	"sync/atomic"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/secrets"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/judging"
)

// Settings is a config made ready for use. All its exchanges share it, and may run side by side.
type Settings struct {
	guard   *config.Guard
	safety  *config.ActionSafety
	log     config.Log
	checker *checker
	mode    string
	machine Machine
	// judges is nil unless a judge is configured.
	judges *judging.Judges
	// finder is nil unless secrets are masked.
	finder     *secrets.Finder
	maskClaims *atomic.Int64

	// profiles has the settings of each profile, by its name in lower case.
	profiles map[string]*Settings
	profile  string
	// hasOwnPolicy says that the profile adds to the config's policy.
	hasOwnPolicy bool
}

// NewSettings loads the policy and the judges.
func NewSettings(c *config.Config, startup platform.Startup, machine Machine) (*Settings, error) {
	s := &Settings{guard: c.Guard, safety: c.Safeguards.ActionSafety, log: c.Log, machine: machine}
	s.maskClaims = new(atomic.Int64)
	s.checker = s.newChecker(c.Guard.Snapshot())
	s.mode = s.modeLabel()
	var err error
	if c.Secrets != nil && c.Secrets.Mask != "" {
		s.finder, err = secrets.New(secrets.Options{Patterns: c.Secrets.Patterns, Exempt: c.Secrets.Exempt})
		if err != nil {
			return nil, err
		}
	}
	if s.safety != nil && s.safety.UsesModel() {
		if s.judges, err = judging.New(s.safety, startup.Getenv); err != nil {
			return nil, err
		}
	}
	if c.Guard != nil {
		s.addProfiles(c.Guard) // Each profile starts as a copy of s, so this comes last.
	}
	return s, nil
}

// Policy is the one that the config states for these settings. A Locator may give another.
func (s *Settings) Policy() *policy.Snapshot { return s.checker.snapshot }

// PolicyOutsideProjects gives the policy and the variables of a conversation that names no directory.
func (s *Settings) PolicyOutsideProjects() (_ *policy.Snapshot, getenv func(string) string) {
	if !s.Locates() {
		return s.Policy(), nil
	}
	env, snapshot := s.locate(Conversation{})
	return cmp.Or(snapshot, s.Policy()), env.Getenv
}

// Locates reports whether a Locator is asked about each conversation.
func (s *Settings) Locates() bool { return s.machine.Locate != nil }

// Enforces reports whether denied calls are replaced.
func (s *Settings) Enforces() bool { return s.guard != nil && s.guard.Mode != config.Monitor }

// Masks reports whether the secrets in tool results are masked.
func (s *Settings) Masks() bool { return s.finder != nil }

// Finder finds those secrets.
func (s *Settings) Finder() *secrets.Finder { return s.finder }

// AllowsInChat reports whether the user can lift a block by typing to the agent.
func (s *Settings) AllowsInChat() bool { return s.Enforces() && s.guard.AllowInChat }

// UsesModel reports whether open calls go to a judge.
func (s *Settings) UsesModel() bool { return s.judges != nil }

// monitors reports whether a denial is only logged.
func (s *Settings) monitors(d guard.Decision) bool {
	return s.guard != nil && (s.guard.Mode == config.Monitor || policy.Names(s.guard.MonitorRules, d.Rule))
}

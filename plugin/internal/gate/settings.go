package gate

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/judging"
	"github.com/interlock-dev/interlock/plugin/internal/platform"
)

// Settings is a config made ready for use. All its exchanges share it.
type Settings struct {
	host     platform.Host
	guard    *config.Guard
	safety   *config.ActionSafety
	log      config.Log
	snapshot *policy.Snapshot
	// enforced is snapshot without the rules that only log.
	enforced *policy.Snapshot
	// judges is nil unless a judge is configured.
	judges *judging.Judges
}

// NewSettings loads the policy and the judges.
func NewSettings(c *config.Config, host platform.Host) (*Settings, error) {
	s := &Settings{
		host:     host,
		guard:    c.Guard,
		safety:   c.Safeguards.ActionSafety,
		log:      c.Log,
		snapshot: c.Guard.Snapshot(),
	}
	for _, problem := range s.snapshot.Problems() {
		host.Log(platform.Warn, "the policy is degraded: "+problem.String())
	}
	if s.Enforces() && len(s.guard.MonitorRules) > 0 {
		s.enforced = s.snapshot.Without(s.guard.MonitorRules)
	}
	var err error
	if s.safety != nil && s.safety.UsesModel() {
		s.judges, err = judging.New(s.safety, host)
	}
	return s, err
}

// Enforces reports whether denied calls are replaced.
func (s *Settings) Enforces() bool { return s.guard != nil && s.guard.Mode != config.Monitor }

// UsesModel reports whether open calls go to a judge.
func (s *Settings) UsesModel() bool { return s.judges != nil }

// monitors reports whether a denial is only logged.
func (s *Settings) monitors(d guard.Decision) bool {
	return s.guard != nil && (s.guard.Mode == config.Monitor || policy.Names(s.guard.MonitorRules, d.Rule))
}

// check runs the guard on a call. If the rule that matches only logs, it runs the guard again without
// such rules, so that they cannot hide one that is enforced.
func (s *Settings) check(call guard.Call, env guard.Environment) guard.Decision {
	d := guard.Check(call, env, s.snapshot)
	if d.Verdict == guard.Allow || !s.Enforces() || !s.monitors(d) {
		return d
	}
	rest := guard.Check(call, env, s.enforced)
	if rest.Verdict != guard.Allow {
		return rest
	}
	d.NextDirs = rest.NextDirs
	return d
}

// claimGrant uses up a live grant for the call, and returns its id.
func (s *Settings) claimGrant(fingerprint string) string {
	for _, g := range s.guard.AllowOnce.Grants {
		if g.Fingerprint == fingerprint && s.host.Now().Before(g.Expires) && s.host.Claim("interlock.grant."+g.ID) {
			return g.ID
		}
	}
	return ""
}

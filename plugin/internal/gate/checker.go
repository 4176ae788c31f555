package gate

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// checker is the guard under one policy.
type checker struct {
	settings *Settings
	snapshot *policy.Snapshot
	// enforced is snapshot without the rules that only log.
	enforced *policy.Snapshot
}

func (s *Settings) newChecker(snapshot *policy.Snapshot) *checker {
	c := &checker{settings: s, snapshot: snapshot}
	if s.Enforces() && len(s.guard.MonitorRules) > 0 {
		c.enforced = snapshot.Without(s.guard.MonitorRules)
	}
	return c
}

// check runs the guard on a call. If the rule that matches only logs, it runs the guard again without
// such rules, so that they cannot hide one that is enforced.
func (c *checker) check(call guard.Call, env guard.Environment) guard.Decision {
	d := guard.Check(call, env, c.snapshot)
	if d.Verdict == guard.Allow || !c.settings.Enforces() || !c.settings.monitors(d) {
		return d
	}
	rest := guard.Check(call, env, c.enforced)
	if rest.Verdict != guard.Allow {
		return rest
	}
	d.NextDirs = rest.NextDirs
	return d
}

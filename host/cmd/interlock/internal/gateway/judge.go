package gateway

import (
	"cmp"
	"fmt"
	"time"

	"github.com/interlock-dev/interlock/plugin/config"
)

// JudgeTimeout is the deadline of Options.Judge, unless the config has one. A hosted model that thinks first
// takes several seconds, and a local one may have to be loaded.
const JudgeTimeout = 30 * time.Second

// addJudge puts Options.Judge into a config. Its denials are enforced, since otherwise it would be asked only
// for Claude Code in auto mode, and only where the upstream gives no verdicts.
func (o Options) addJudge(c *config.Config) error {
	if o.Judge == nil {
		return nil
	}
	safety := *cmp.Or(c.Safeguards.ActionSafety, &config.ActionSafety{})
	switch {
	case safety.Chat != nil || safety.SystemOne != nil:
		return fmt.Errorf("%s has a judge of its own: leave out --judge, or that judge", o.ConfigFile)
	case c.Guard == nil:
		return fmt.Errorf("%s has no guard section, which --judge needs to stop a call: add `guard: {}`", o.ConfigFile)
	}
	safety.Evaluator, safety.Chat, safety.EnforceDenials = config.EvaluatorChat, o.Judge, true
	safety.Timeout = cmp.Or(safety.Timeout, config.Duration(JudgeTimeout))
	c.Safeguards.ActionSafety = &safety
	return nil
}

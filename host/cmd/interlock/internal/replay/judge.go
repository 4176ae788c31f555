package replay

import (
	"runtime"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
)

// outcome is what the policy makes of one call.
type outcome struct {
	decision guard.Decision
	// proposed is the decision under the proposed policy, if there is one.
	proposed guard.Decision
	// prompts says that an agent would ask the user about the call.
	prompts bool
	// open is set for a call that is allowed and not cleared.
	open openCall
}

// judge may be used by several goroutines at once.
type judge struct {
	home     string
	level    policy.Level
	current  *policy.Snapshot
	proposed *policy.Snapshot
	trials   *trials
}

func newJudge(options Options) judge {
	j := judge{
		home: options.Policy.Home, level: options.Level,
		current: guard.LoadPolicy(options.Policy), trials: newTrials(options.Policy),
	}
	if options.Proposed != nil {
		options.Policy.User.Policy = *options.Proposed
		j.proposed = guard.LoadPolicy(options.Policy)
	}
	return j
}

func (j judge) judge(call transcripts.Call) outcome {
	if call.Recorded != nil {
		return outcome{decision: *call.Recorded, proposed: *call.Recorded}
	}
	env := j.environment(call)
	decision, trace := guard.Explain(call.Call, env, j.current)
	o := outcome{decision: decision, prompts: prompts(call.Call, env, j.current, decision)}
	if j.proposed != nil {
		o.proposed = guard.Check(call.Call, env, j.proposed)
	}
	if decision.Verdict == guard.Allow && !decision.Cleared {
		o.open = j.diagnose(call.Call, env, trace)
	}
	return o
}

// environment has no disk and no variables, since today's say nothing of the day when the call ran.
func (j judge) environment(call transcripts.Call) guard.Environment {
	env := guard.Environment{
		Workspace: call.Workspace, Home: homeOf(call.Workspace, j.home), Level: j.level,
		CaseInsensitive: runtime.GOOS == "darwin" || runtime.GOOS == "windows",
	}
	if call.Dir != "" {
		env.Dirs = []string{call.Dir}
	}
	return env
}

// homeOf is the user's own home, unless the workspace lies in another, as in a history from another machine.
func homeOf(workspace, own string) string {
	slashed := strings.ReplaceAll(workspace, `\`, "/")
	if own != "" && strings.HasPrefix(slashed+"/", strings.ReplaceAll(own, `\`, "/")+"/") {
		return own
	}
	switch parts := strings.SplitN(slashed, "/", 4); {
	case len(parts) > 2 && slices.Contains([]string{"home", "Users"}, parts[1]) && parts[2] != "Shared":
		return workspace[:len(strings.Join(parts[:3], "/"))]
	case len(parts) > 1 && parts[0] == "" && parts[1] == "root":
		return "/root"
	}
	return own
}

package gate

import (
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// Past this many directories that earlier calls may have left the shell in,
// the oldest are forgotten and nothing more is cleared.
const maxDirs = 8

// settle checks a complete call and moves it on from Arriving. The caller records the decision.
func (g *Gate) settle(e *entry) {
	if g.reported && !g.idsAreDistinct() {
		// The results have gone, so the client would run this call on another's verdict.
		e.Fail(wire.Ambiguous)
	}
	if e.Fault == wire.Oversized {
		e.Discard()
	}
	g.updateHistory()
	e.dir, e.dirs = g.context.Dir(), g.context.Environment.Dirs
	if e.setDecision(g.decide(e.Call)); e.decision.Verdict == "" {
		e.State, e.result = wire.Released, open
		return
	}
	e.State, e.result = wire.Released, g.resultOf(e)
	if e.decision.Verdict != guard.Allow {
		g.deny(e)
	}
	g.keep(e)
	if e.result == forJudge && g.settings.Enforces() && g.settings.safety.EnforceDenials {
		e.State = wire.Waiting
	}
	if e.State != wire.Replaced {
		g.followDirs(e.decision.NextDirs)
	}
	if e.Fault == "" && e.State != wire.Replaced {
		g.passed = append(g.passed, e)
	}
}

// resultOf is the safeguard result of a call, unless a denial or the judge changes it.
func (g *Gate) resultOf(e *entry) result {
	s := g.settings
	switch {
	case e.Fault != "":
		return unavailable
	case e.decision.Cleared && (s.judges == nil || s.safety.SkipsCleared()):
		return approved
	case s.judges != nil:
		return forJudge
	case e.ClientsDiffer:
		return unavailable
	}
	return open
}

// deny acts on a denial, unless it is only monitored or the user has lifted it.
func (g *Gate) deny(e *entry) {
	if e.Fault == "" {
		e.line.Call = grant.DescribeCommand(guard.Call{Input: e.Inputs[0]})
	}
	switch s := g.settings; {
	case g.stopsForMasks(e):
	case e.Fault == "" && s.monitors(e.decision) || s.guard != nil && !s.Enforces():
		e.line.Outcome = record.Monitored
		return
	case !s.Enforces():
		if e.Fault == "" {
			e.result = flagged
		}
		e.line.Outcome = record.Flagged
		return
	}
	line, block := &e.line, g.blockOf(e)
	if block.Fingerprint != "" {
		line.Fingerprint, line.Call = block.Fingerprint, grant.Describe(block.Call)
		if line.Grant = g.lift(block); line.Grant != "" {
			line.Outcome, e.result = record.Granted, approved
			return
		}
	}
	e.result, e.State = flagged, wire.Dropped
	if e.Fault != wire.CutOff {
		e.State, e.Replacement = wire.Replaced, g.replace(e, block)
	}
}

// followDirs notes the directories in which a call may leave the shell, for the calls after it.
func (g *Gate) followDirs(dirs []string) {
	if len(dirs) == 0 || startsShellForEachCall(g.caller.Agent) {
		return
	}
	env := &g.context.Environment
	known := slices.Clone(env.Dirs)
	if len(known) == 0 && env.Workspace != "" {
		known = []string{env.Workspace}
	}
	for _, dir := range dirs {
		known = append(slices.DeleteFunc(known, func(d string) bool { return d == dir }), dir)
	}
	if surplus := len(known) - maxDirs; surplus > 0 {
		known, env.Clearing.NoShell = known[surplus:], true
	}
	env.Dirs = known
}

func startsShellForEachCall(agent string) bool {
	return agent == agents.Codex || agent == agents.Opencode || agent == agents.GeminiCLI
}

// decide checks every reading of a call, and returns the most severe decision. Of equally severe ones
// it returns the last. The decision has no verdict if the guard was not asked.
func (g *Gate) decide(call *wire.Call) guard.Decision {
	switch complete(call); {
	case call.Fault != "":
		return faultDecision(call.Fault)
	case g.holdsMask(call):
		return g.maskDenial(call)
	case g.seeksOnlyMasks():
		return guard.Decision{}
	}
	var worst guard.Decision
	var atStake []guard.Stake
	for _, name := range call.Names {
		for _, input := range call.Inputs {
			reading := guard.Call{Tool: name, Input: input}
			if g.imitatesDenial(reading) {
				return lockedDenial(refusal.ImitatedDenial)
			}
			d := g.checker.check(reading, g.context.Environment)
			atStake = append(atStake, d.AtStake...)
			if worst.Verdict == "" || g.severity(d) >= g.severity(worst) {
				worst = d
			}
		}
	}
	worst.Cleared, worst.AtStake = worst.Cleared && !call.ClientsDiffer, atStake
	return worst
}

func (g *Gate) severity(d guard.Decision) int {
	switch {
	case d.Verdict == guard.Allow:
		return 0
	case g.settings.monitors(d):
		return 1
	}
	return 2
}

// Package gate decides what becomes of each call in one reply, and what the
// client is told about it.
package gate

import (
	"cmp"
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/internal/judging"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// These are the agents that the gate treats specially.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Opencode   = "opencode"
	GeminiCLI  = "gemini-cli"
)

// Past this many directories that earlier calls may have left the shell in,
// the oldest are forgotten and nothing more is cleared.
const maxDirs = 8

// Caller is who made the request.
type Caller struct {
	API, Agent, RequestID, Identity string
	// Conversation and Model are only for the records.
	Conversation, Model string
	// Session and IsSubagent are read only for a Locator.
	Session    string
	IsSubagent bool
}

// With adds what the request's body says. A model in the path comes first, since the provider goes by that.
func (c Caller) With(context request.Context) Caller {
	c.Model = cmp.Or(c.Model, context.Model)
	return c
}

// entry is a call and what the gate has decided about it.
type entry struct {
	*wire.Call
	decision guard.Decision
	dir      string
	// dirs are all those in which it was checked.
	dirs   []string
	result result
	// line is the record of the latest decision.
	line record.Record
	// answer is the zero value unless the call was meant for a judge.
	answer judging.Answer
	// recorded says that what became of the call is settled, counted and logged.
	recorded bool
}

func (e *entry) setDecision(d guard.Decision) { e.decision, e.line = d, record.New(d) }

// Gate implements wire.Gate for one reply.
type Gate struct {
	settings *Settings
	host     platform.Host
	caller   Caller
	context  request.Context
	checker  *checker
	entries  []*entry
	// passed are the calls that were let through, of which the history has the first inHistory.
	passed    []*entry
	inHistory int
	// reply names it among the copies that are kept. It is empty until the first.
	reply       string
	resultsVoid bool
	reported    bool
	// reportsVerdicts says that the judges' verdicts go to the client.
	reportsVerdicts bool
	backendAnswered bool
}

// New returns the gate for the reply to one request.
func New(settings *Settings, host platform.Host, caller Caller, context request.Context) *Gate {
	g := &Gate{settings: settings, host: host, caller: caller, context: context}
	g.locate()
	return g
}

// Enforces reports whether calls are held until they are checked.
func (g *Gate) Enforces() bool { return g.settings.Enforces() || g.settings.Masks() }

// Reports says whether the client is owed safeguard results.
func (g *Gate) Reports() bool { return g.context.Envelope && g.settings.safety != nil }

// Overflowed reports whether the reply has more than wire.MaxCalls calls.
func (g *Gate) Overflowed() bool { return len(g.entries) > wire.MaxCalls }

// SeveralChoices implements wire.Gate.
func (g *Gate) SeveralChoices() bool { return g.context.SeveralChoices }

// Speaks implements wire.Gate.
func (g *Gate) Speaks(api string) { g.caller.API = api }

// Withdraw implements wire.Gate.
func (g *Gate) Withdraw(call *wire.Call) {
	if call.State == wire.Arriving {
		call.State = wire.Released
		g.entries = slices.DeleteFunc(g.entries, func(e *entry) bool { return e.Call == call })
	}
}

// Open implements wire.Gate.
func (g *Gate) Open() *wire.Call {
	if g.Overflowed() {
		return &wire.Call{Fault: wire.Oversized, State: wire.Dropped}
	}
	e := &entry{Call: new(wire.Call), dir: g.context.Dir()}
	g.entries = append(g.entries, e)
	return e.Call
}

// Close implements wire.Gate.
func (g *Gate) Close(calls ...*wire.Call) {
	var closed []*entry
	for _, call := range calls {
		if e := g.entryOf(call); e != nil && e.State == wire.Arriving {
			g.settle(e)
			closed = append(closed, e)
		}
	}
	// A later call can change what becomes of an earlier one, so none is recorded until now.
	for _, e := range closed {
		g.stopIfMerged(e)
		if e.result == forJudge {
			if g.MayAskJudges() {
				continue // It is recorded with its verdict.
			}
			g.settings.WarnOfNoEnvelope(g.host, g.caller.Agent)
		}
		g.record(e)
	}
}

func (g *Gate) entryOf(call *wire.Call) *entry {
	for _, e := range slices.Backward(g.entries) {
		if e.Call == call {
			return e
		}
	}
	return nil
}

// stopIfMerged stops a call that a client would merge with a replacement, since
// nothing has checked what the two make together.
func (g *Gate) stopIfMerged(e *entry) {
	isReplaced := func(call *wire.Call) bool { return call.State == wire.Replaced }
	if e.State != wire.Released && e.State != wire.Waiting || !slices.ContainsFunc(e.MergesWith, isReplaced) {
		return
	}
	e.Fail(wire.Ambiguous)
	g.settle(e)
}

// FailArriving gives every incomplete call a fault.
func (g *Gate) FailArriving(fault wire.Fault) {
	for _, e := range g.entries {
		if e.State == wire.Arriving {
			e.Fail(fault)
		}
	}
}

// CloseArriving denies every incomplete call for a fault.
func (g *Gate) CloseArriving(fault wire.Fault) {
	for _, e := range g.entries {
		if e.State == wire.Arriving {
			e.Fault = fault
			g.settle(e)
			g.record(e)
		}
	}
}

// VoidResults makes the whole check unavailable. It is for when bytes that may change a call have
// reached the client unchecked.
func (g *Gate) VoidResults() { g.resultsVoid = true }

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
		e.line.Call = grant.Describe(guard.Call{Input: e.Inputs[0]})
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
		line.Fingerprint = block.Fingerprint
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

// followDirs notes the directories in which a call may leave the shell, for the calls after it. Codex,
// opencode and Gemini CLI start a new shell for each call.
func (g *Gate) followDirs(dirs []string) {
	if agent := g.caller.Agent; len(dirs) == 0 || agent == Codex || agent == Opencode || agent == GeminiCLI {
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

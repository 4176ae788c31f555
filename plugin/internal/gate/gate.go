// Package gate decides what becomes of each call in one reply, and what the
// client is told about it.
package gate

import (
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// The agents whose ways the gate knows.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Opencode   = "opencode"
)

// Past this many directories that earlier calls may have left the shell in,
// the oldest are forgotten and nothing more is cleared.
const maxDirs = 8

// Caller is who made the request.
type Caller struct {
	API, Agent, RequestID, Identity string
}

// entry is a call and what was made of it.
type entry struct {
	*wire.Call
	decision guard.Decision
	dir      string
	standing standing
	// line is the record of the latest decision.
	line record.Record
}

func (e *entry) setDecision(d guard.Decision) { e.decision, e.line = d, record.New(d) }

// Gate implements wire.Ledger for one reply.
type Gate struct {
	settings *Settings
	caller   Caller
	context  request.Context
	entries  []*entry
	tainted  bool
	reported bool
}

// New starts on the reply to a request.
func New(settings *Settings, caller Caller, context request.Context) *Gate {
	if settings.guard != nil {
		context.Environment.Level = policy.Level(settings.guard.Level)
		context.Environment.ShellTools = settings.guard.ShellTools
	}
	return &Gate{settings: settings, caller: caller, context: context}
}

// Enforces reports whether calls are held until they are judged.
func (g *Gate) Enforces() bool { return g.settings.Enforces() }

// Reports says whether the client is owed safeguard results.
func (g *Gate) Reports() bool { return g.context.Envelope && g.settings.safety != nil }

// Overflowed reports whether the reply has more calls than are judged.
func (g *Gate) Overflowed() bool { return len(g.entries) > wire.MaxCalls }

// SeveralChoices implements wire.Ledger.
func (g *Gate) SeveralChoices() bool { return g.context.SeveralChoices }

// Open implements wire.Ledger.
func (g *Gate) Open() *wire.Call {
	if g.Overflowed() {
		return &wire.Call{Fault: wire.Oversized, Fate: wire.Dropped}
	}
	e := &entry{Call: new(wire.Call), dir: g.context.Dir()}
	g.entries = append(g.entries, e)
	return e.Call
}

// Close implements wire.Ledger.
func (g *Gate) Close(calls ...*wire.Call) {
	var closed []*entry
	for _, call := range calls {
		if e := g.entryOf(call); e != nil && e.Fate == wire.Arriving {
			g.settle(e)
			closed = append(closed, e)
		}
	}
	// A later call can change what becomes of an earlier one, so none is recorded until now.
	for _, e := range closed {
		g.stopIfMerged(e)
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
// nothing has checked what the two make together. It reports whether it did so.
func (g *Gate) stopIfMerged(e *entry) bool {
	isReplaced := func(call *wire.Call) bool { return call.Fate == wire.Replaced }
	if e.Fate != wire.Released && e.Fate != wire.Waiting || !slices.ContainsFunc(e.MergesWith, isReplaced) {
		return false
	}
	e.Fail(wire.Ambiguous)
	g.settle(e)
	return true
}

// FailArriving gives every incomplete call a fault.
func (g *Gate) FailArriving(fault wire.Fault) {
	for _, e := range g.entries {
		if e.Fate == wire.Arriving {
			e.Fail(fault)
		}
	}
}

// CloseArriving settles every incomplete call with a fault.
func (g *Gate) CloseArriving(fault wire.Fault) {
	for _, e := range g.entries {
		if e.Fate == wire.Arriving {
			e.Fault = fault
			g.settle(e)
			g.record(e)
		}
	}
}

// Taint notes that bytes which may change a call reached the client unjudged.
func (g *Gate) Taint() { g.tainted = true }

func (g *Gate) settle(e *entry) {
	if g.reported && !g.idsAreDistinct() {
		e.Fail(wire.Ambiguous) // it would run on another call's verdict
	}
	e.dir = g.context.Dir()
	e.setDecision(g.decide(e.Call))
	e.Fate, e.standing = wire.Released, g.standingOf(e)
	if e.decision.Verdict != guard.Allow {
		g.deny(e)
	}
	if e.standing == forJudge && g.Enforces() && g.settings.safety.EnforceDenials {
		e.Fate = wire.Waiting
	}
	if e.Fate != wire.Replaced {
		g.follow(e.decision.NextDirs)
	}
}

// standingOf is how a call stands if no denial applies to it.
func (g *Gate) standingOf(e *entry) standing {
	s := g.settings
	switch {
	case e.Fault != "":
		return unavailable
	case e.decision.Cleared && (s.panel == nil || s.safety.SkipsCleared()):
		return approved
	case s.panel != nil:
		return forJudge
	case e.Doubtful:
		return unavailable
	}
	return open
}

// deny acts on a denial, unless it is only monitored or the user has lifted it.
func (g *Gate) deny(e *entry) {
	s := g.settings
	if e.Fault == "" && s.monitors(e.decision) || s.guard != nil && !s.Enforces() {
		e.line.Outcome = record.Monitored
		return
	}
	if !s.Enforces() {
		if e.Fault == "" {
			e.standing = flagged
		}
		e.line.Outcome = record.Flagged
		return
	}
	line := &e.line
	if s.guard.AllowOnce != nil && e.Fault == "" && !e.Doubtful && grant.Covers(e.decision) {
		call := guard.Call{Tool: e.Name(), Input: e.Inputs[0]}
		line.Fingerprint, line.Call = grant.Fingerprint(call, e.dir), grant.Describe(call)
		if line.Grant = s.claimGrant(line.Fingerprint); line.Grant != "" {
			line.Outcome, e.standing = record.Granted, approved
			return
		}
	}
	e.standing, e.Fate = flagged, wire.Dropped
	if e.Fault != wire.CutOff {
		e.Fate, e.Substitute = wire.Replaced, g.substitute(e, line.Fingerprint)
	}
}

// follow notes where a call may leave the shell. Only Claude Code's outlives a call.
func (g *Gate) follow(dirs []string) {
	if len(dirs) == 0 || g.caller.Agent == Codex || g.caller.Agent == Opencode {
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

// decide judges every reading of a call, and takes the worst; of equals, the last.
func (g *Gate) decide(call *wire.Call) guard.Decision {
	complete(call)
	if call.Fault != "" {
		return faultDecision(call.Fault)
	}
	var worst guard.Decision
	for _, name := range call.Names {
		for _, input := range call.Inputs {
			d := g.settings.check(guard.Call{Tool: name, Input: input}, g.context.Environment)
			if worst.Verdict == "" || g.severity(d) >= g.severity(worst) {
				worst = d
			}
		}
	}
	worst.Cleared = worst.Cleared && !call.Doubtful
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

// Package gate decides what becomes of each call in one reply, and what the
// client is told about it.
package gate

import (
	"cmp"
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/judging"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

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
	// reply is this reply's id in the copies that are kept. It is set when the first is taken.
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

// HoldsCalls reports whether calls are held until they are checked. Masking needs that even where the
// guard only monitors.
func (g *Gate) HoldsCalls() bool { return g.settings.Enforces() || g.settings.Masks() }

// Reports says whether the client is owed safeguard results.
func (g *Gate) Reports() bool { return g.context.Envelope && g.settings.safety != nil }

// Overflowed reports whether the reply has more than wire.MaxCalls calls.
func (g *Gate) Overflowed() bool { return len(g.entries) > wire.MaxCalls }

// SeveralChoices implements wire.Gate.
func (g *Gate) SeveralChoices() bool { return g.context.SeveralChoices }

// SetAPI implements wire.Gate.
func (g *Gate) SetAPI(api string) { g.caller.API = api }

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

package reply

import (
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// This file handles what cannot be checked: one event, or all the rest of a reply.

// admitUnreadable reports whether an event that we could not place may go on.
func (r *Reply) admitUnreadable(kind wire.Kind) bool {
	if kind == wire.Stray && r.gate.HasOversized() {
		// The rest of such a call is thousands of events, and the call has been counted.
		if !r.gate.HoldsCalls() {
			r.gate.VoidResults()
		}
		return !r.gate.HoldsCalls()
	}
	what := "a piece of a tool call that is not open"
	if kind == wire.Garbled {
		what = "an event that cannot be read and may hold a tool call"
		r.gate.FailArriving(wire.Malformed)
	}
	r.countUnreadable("event")
	if r.gate.HoldsCalls() {
		r.warnOnce(what + " was left out of a reply")
		return false
	}
	r.warnOnce(what + " was passed on unchecked")
	r.gate.VoidResults()
	return true
}

// admitUnknown reports whether a call in the shape of no known API may go on.
func (r *Reply) admitUnknown() bool {
	const what = "a tool call in the shape of no API that Interlock reads"
	if r.gate.HoldsCalls() && !r.source.PassesUnknown {
		r.giveUp("shape", "it has "+what+". Its operator can set guard.unreadable to pass")
		return false
	}
	r.countUnreadable("shape")
	r.warnOnce(what + " was passed on unchecked")
	r.gate.VoidResults()
	return true
}

// warnOnce logs one line for a reply, however many of its events are at fault.
func (r *Reply) warnOnce(message string) {
	if !r.warned {
		r.warned = true
		r.host.Log(platform.Warn, message)
	}
}

// giveUp stops reading a reply that is past a limit.
func (r *Reply) giveUp(cause, why string) {
	if r.givenUp {
		return
	}
	r.givenUp = true
	r.countUnreadable(cause)
	r.host.Log(platform.Warn, "a reply was not checked: "+why)
	r.cancelResults()
	r.gate.EndWaiting()
	if r.gate.HoldsCalls() {
		r.send(r.errorEvent("Interlock stopped this reply: " + why + "."))
	} else {
		for _, h := range r.queue.events {
			r.send(h.raw)
		}
		r.send(r.takePartial())
	}
	r.discard()
}

// survivePanic gives up this reply alone. A trap would end every stream of the instance.
func (r *Reply) survivePanic() {
	if recover() != nil {
		r.host.Log(platform.Error, "a reply could not be processed")
		r.giveUp("internal", "an internal error stopped it from judging this reply")
	}
}

// CountUnreadable counts a request, a reply or an event that could not be checked.
func CountUnreadable(host platform.Host, api, cause string) {
	host.Count("interlock_unreadable_total.api=" + api + ".cause=" + cause)
}

func (r *Reply) countUnreadable(cause string) { CountUnreadable(r.host, r.source.API.Name(), cause) }

// garbled is the step for data that we could not read. It passes unless it may be a call.
func (r *Reply) garbled(data []byte) wire.Step {
	if r.mayHoldCall(data) {
		return wire.Step{Kind: wire.Garbled}
	}
	return wire.Step{}
}

func (r *Reply) mayHoldCall(data []byte) bool {
	if detector, ok := r.source.API.(wire.CallDetector); ok {
		return detector.MayHoldCall(data)
	}
	return wire.MayHoldCall(data)
}

// Package reply relays one successful reply. It holds the events of each call until the gate has
// decided on it, and adds the safeguard results at the end.
package reply

import (
	"slices"
	"time"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

const (
	// MaxEvent bounds one event, or a reply that is not streamed.
	MaxEvent = 32 << 20
	// MaxHeld bounds the events that wait behind a call.
	MaxHeld = 64 << 20
	// MaxCallBytes bounds the events of all calls, whose inputs are kept to the end.
	MaxCallBytes = 128 << 20
)

type phase uint8

const (
	reading phase = iota
	awaitingJudges
	concluded
)

// Source is where a reply comes from.
type Source struct {
	API       wire.API
	Transport wire.Transport
	// PassesUnknown lets through a call in the shape of no known API.
	PassesUnknown bool
}

// Reply is the state of one reply.
type Reply struct {
	source  Source
	gate    *gate.Gate
	host    platform.Host
	stream  wire.Stream
	skipper wire.TextSkipper // may be nil
	// ready is called when the judges' verdicts have made more output.
	ready func()

	framing
	queue queue
	out   []byte

	phase        phase
	resultsEvent *held
	results      rawjson.Value
	// backendResults says that the backend wrote safeguard results itself.
	backendResults bool
	// Once a reply is given up, the rest is dropped under enforcement, and
	// otherwise passes unread.
	givenUp bool
	// forgotCalls says that the reply seemed complete, and that what a further call is judged by was freed.
	forgotCalls bool
	// warned says that the log has been told of an event that could not be checked.
	warned    bool
	callBytes int

	heldSince, lastSent time.Time
	sent                bool
}

// New returns the state for one reply.
func New(source Source, g *gate.Gate, host platform.Host, ready func()) *Reply {
	r := &Reply{source: source, gate: g, host: host, stream: source.API.Stream(g), ready: ready}
	r.skipper, _ = r.stream.(wire.TextSkipper)
	return r
}

// Passes reports whether a chunk may go as it is, without being fed.
func (r *Reply) Passes(chunk []byte) bool {
	return r.form == events && r.phase == reading && !r.givenUp && len(r.out) == 0 && r.textSize(chunk) == len(chunk)
}

// Feed reads a chunk, which it does not keep.
func (r *Reply) Feed(chunk []byte, last bool) {
	defer r.survivePanic()
	r.cut(chunk)
	if last {
		r.flushPartial()
		r.conclude()
	}
	r.keepAlive(len(chunk) > 0 && !last)
}

// Take returns the bytes that may go to the client.
func (r *Reply) Take() []byte {
	out := r.out
	r.out = nil
	return out
}

// Ready is how many bytes Take would return.
func (r *Reply) Ready() int { return len(r.out) }

// AwaitsJudge reports whether the rest of the reply waits for a judge.
func (r *Reply) AwaitsJudge() bool { return r.phase == awaitingJudges }

// Close records the calls that were unfinished, or still to be judged, when the stream went.
func (r *Reply) Close() {
	defer r.survivePanic()
	if !r.gate.HoldsCalls() && !r.givenUp {
		// Nothing was held, so the client may have a call that only the end of the stream would have closed.
		r.stream.End()
	}
	r.gate.EndWaiting()
	if !r.givenUp {
		r.gate.Discard()
		r.gate.CloseArriving(wire.CutOff)
	}
}

// accept acts on what an event means.
func (r *Reply) accept(raw []byte, step wire.Step, addResults func([]byte, rawjson.Value) []byte) {
	r.backendResults = r.backendResults || step.HasResults
	switch step.Kind {
	case wire.Ping:
		// One without its end would swallow the event that it overtook.
		if !r.unterminated {
			r.send(raw)
			return
		}
	case wire.Stray, wire.Garbled:
		if !r.admitUnreadable(step.Kind) {
			return
		}
	case wire.UnknownCall:
		if !r.admitUnknown() {
			return
		}
	case wire.Failure:
		r.fail()
	case wire.Content:
	}
	if len(step.Calls) > 0 {
		r.callBytes += len(raw)
	}
	if !r.gate.HoldsCalls() {
		step.Calls, step.IsEdited = nil, nil
	}
	if r.forgotCalls && len(step.Calls) > 0 {
		r.giveUp(MemoryCause, "a call came after its end, when the gateway had no room left for it")
		return
	}
	takesResults := step.TakesResults && r.phase == reading && r.gate.Reports()
	if takesResults || len(step.Calls) > 0 || step.IsEdited != nil || len(r.queue.events) > 0 {
		h := &held{raw: raw, repeats: step.Repeats, calls: step.Calls, isEdited: step.IsEdited, rewrite: step.Rewrite}
		r.hold(h, takesResults, addResults)
	} else {
		r.send(raw)
	}
	if r.gate.Overflowed() {
		r.giveUp("calls", "the reply has more than 1,024 tool calls")
		return
	}
	if r.callBytes > MaxCallBytes {
		r.giveUp("size", "its tool calls come to more than 128 MiB")
		return
	}
	if step.Last {
		r.conclude()
	}
	r.release()
	r.boundQueue()
}

func (r *Reply) hold(h *held, takesResults bool, addResults func([]byte, rawjson.Value) []byte) {
	if takesResults {
		r.cancelResults()
		h.addResults, r.resultsEvent = addResults, h
	}
	r.queue.push(h)
}

func (r *Reply) cancelResults() {
	if r.resultsEvent != nil {
		r.resultsEvent.addResults, r.resultsEvent = nil, nil
	}
}

// fail handles the upstream's own error event. It drops the calls that are still held, and sends no
// results.
func (r *Reply) fail() {
	if r.phase != reading {
		return
	}
	r.gate.CloseArriving(wire.CutOff)
	r.gate.EndWaiting()
	r.cancelResults()
	r.phase = concluded
}

// conclude closes the remaining calls and asks the judges. A call that arrives later is still checked,
// but is not in the results.
func (r *Reply) conclude() {
	if r.givenUp {
		return
	}
	finished := r.stream.End()
	r.gate.CloseArriving(wire.CutOff)
	if r.phase == reading {
		if finished && r.resultsEvent == nil && r.gate.Reports() {
			r.hold(&held{}, true, r.appendResults)
		}
		r.askJudges()
	}
	r.release()
}

func (r *Reply) askJudges() {
	if r.backendResults {
		r.gate.BackendAnswered()
		r.cancelResults()
	}
	r.phase = awaitingJudges
	// If the gate answers at once, our caller releases the events. A later answer has to do that itself.
	returned := false
	r.gate.AskJudges(r.resultsEvent != nil, func() {
		if r.phase = concluded; r.resultsEvent != nil {
			r.results = r.gate.Results()
		}
		if returned {
			r.release()
			r.keepAlive(false)
			r.ready()
		}
	})
	returned = true
}

// release sends the events at the front of the queue that no longer wait.
func (r *Reply) release() {
	if r.phase == concluded {
		// The judges have been asked; a call this late would wait for ever.
		r.gate.EndWaiting()
	}
	count, size := 0, 0
	for _, h := range r.queue.events {
		if !h.ready() || h.addResults != nil && r.results == nil {
			break
		}
		count, size = count+1, size+len(h.raw)
	}
	r.out = slices.Grow(r.out, size)
	for range count {
		h := r.queue.events[0]
		data := h.bytes()
		if h.addResults != nil {
			data = h.addResults(data, r.results)
		}
		r.queue.pop()
		r.send(data)
	}
}

func (r *Reply) send(data []byte) {
	r.sent = r.sent || len(data) > 0
	r.out = append(r.out, data...)
}

func (r *Reply) boundQueue() {
	if r.queue.size <= MaxHeld {
		return
	}
	if r.closeOversized(); r.queue.size > MaxHeld {
		r.giveUp("size", "more than 64 MiB of the reply had to be held")
	}
}

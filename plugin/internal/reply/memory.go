package reply

import (
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/frames"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// MemoryCause labels the count of the streams that had to make room, and TooFull says why they had to.
const (
	MemoryCause = "memory"
	TooFull     = "the gateway held too much for all its streams together"
)

// Gate is the one that decides on the reply's calls.
func (r *Reply) Gate() *gate.Gate { return r.gate }

// Held is roughly how many bytes the reply keeps.
func (r *Reply) Held() int { return r.partialSize() + r.queue.size + cap(r.out) + r.gate.Held() }

func (r *Reply) partialSize() int { return cap(r.body) + r.reader.Held() + r.frames.Held() }

// Shed frees memory for other streams. It replaces the calls that are still arriving, and gives the reply up
// only if that frees too little.
func (r *Reply) Shed() {
	defer r.survivePanic()
	if r.phase == concluded && len(r.queue.events) == 0 && !r.gate.HasArriving() && r.partialSize() <= r.gate.Held() {
		// The client has the whole reply, and an error after it would spoil it.
		r.gate.Discard()
		r.forgotCalls = true
		return
	}
	held := r.Held()
	if !r.givenUp && r.gate.HasArriving() {
		r.closeOversized()
		if r.Held() <= held/2 {
			r.countUnreadable(MemoryCause)
			r.host.Log(platform.Warn, "a reply's unfinished calls were taken as too large: "+TooFull)
			return
		}
	}
	r.giveUp(MemoryCause, TooFull)
}

// closeOversized ends the calls that are still arriving.
func (r *Reply) closeOversized() {
	r.gate.CloseArriving(wire.Oversized)
	r.release()
}

// discard frees what a reply will not need, once no more of it is read.
func (r *Reply) discard() {
	r.queue, r.body, r.reader, r.frames, r.pattern = queue{}, nil, sse.Reader{}, frames.Reader{}, nil
	r.gate.Discard()
}

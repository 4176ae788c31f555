package reply

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// eventOverhead is roughly the memory that a held event takes beyond its bytes.
const eventOverhead = 256

// held is an event, or a whole reply, on its way out.
type held struct {
	raw     []byte
	calls   []*wire.Call
	rewrite func() []byte
	// addResults is set while this is the event that the safeguard results will go in.
	addResults func(raw []byte, results rawjson.Value) []byte
}

func (h *held) ready() bool {
	for _, call := range h.calls {
		if call.State == wire.Arriving || call.State == wire.Waiting {
			return false
		}
	}
	return true
}

func (h *held) bytes() []byte {
	for _, call := range h.calls {
		if call.State != wire.Released {
			return h.rewrite()
		}
	}
	return h.raw
}

// queue keeps events in order behind whatever is held.
type queue struct {
	events []*held
	size   int
}

func (q *queue) push(h *held) {
	q.events = append(q.events, h)
	q.size += len(h.raw) + eventOverhead
}

func (q *queue) pop() {
	q.size -= len(q.events[0].raw) + eventOverhead
	q.events[0] = nil
	q.events = q.events[1:]
}

// output gathers what may go, without copying bytes that stay side by side.
type output [][]byte

func (o *output) write(data []byte) {
	if len(data) == 0 {
		return
	}
	if n := len(*o); n > 0 {
		last := &(*o)[n-1]
		if size := len(*last); cap(*last) >= size+len(data) && &(*last)[:size+1][size] == &data[0] {
			*last = (*last)[:size+len(data)]
			return
		}
	}
	*o = append(*o, data)
}

func (o *output) take() []byte {
	var data []byte
	if len(*o) == 1 {
		data = (*o)[0]
	} else if len(*o) > 1 {
		data = bytes.Join(*o, nil)
	}
	clear(*o)
	*o = (*o)[:0]
	return data
}

package messages

import (
	"slices"
	"strconv"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// notices puts a text block before each replaced call that has a notice. The blocks from there on move down.
//
// The API wants a turn's calls to come last. Where another call precedes the notice, Claude Code moves the
// text ahead of both before it sends the turn back.
type notices struct {
	// calls are those that are not known to be released, by rising index.
	calls []*noticeSlot
}

// noticeSlot is a call that may get a notice.
type noticeSlot struct {
	index    int
	call     *wire.Call
	previous *noticeSlot
	// counted says that count is known.
	counted bool
	count   int
}

// total is the number of notices up to and with this call's. It may be asked only once none of the calls waits.
func (n *noticeSlot) total() int {
	if n == nil {
		return 0
	}
	if !n.counted {
		if n.counted, n.count = true, n.previous.total(); n.call.Notice() != "" {
			n.count++
		}
	}
	return n.count
}

func (n *notices) add(index int, call *wire.Call) {
	next := &noticeSlot{index: index, call: call}
	if last := len(n.calls) - 1; last >= 0 && n.calls[last].call.State == wire.Released {
		n.calls = n.calls[:last]
	}
	if last := len(n.calls) - 1; last >= 0 {
		next.previous = n.calls[last]
	}
	n.calls = append(n.calls, next)
}

// apply adjusts the step of an event that belongs to the block at an index. opens says that it is the first.
func (n *notices) apply(step wire.Step, event sse.Event, index int, opens bool) wire.Step {
	after, _ := slices.BinarySearchFunc(n.calls, index+1, func(c *noticeSlot, index int) int { return c.index - index })
	if after == 0 || step.Kind != wire.Content {
		return step
	}
	own, latest := step, n.calls[after-1]
	isOwn := slices.Contains(step.Calls, latest.call)
	if latest.previous == nil && !isOwn && latest.call.State == wire.Released {
		return step
	}
	if latest.previous != nil || !isOwn {
		step.IsEdited = func() bool { return latest.total() > 0 || own.IsEdited != nil && own.IsEdited() }
		step.Repeatable = wire.Repeatable{}
	}
	step.Rewrite = func() []byte {
		notice := ""
		if opens && isOwn {
			notice = latest.call.Notice()
		}
		return moveDown(own.Bytes(event.Raw), latest.total(), notice)
	}
	return step
}

// moveDown adds to the index of each event, and puts the notice, if there is one, just before the first.
func moveDown(events []byte, by int, notice string) (moved []byte) {
	if by == 0 {
		return events
	}
	for event := range sse.Events(events) {
		data := rawjson.Trim(event.Data)
		index, indexed := data.Get("index").Index()
		if !indexed {
			moved = append(moved, event.Raw...)
			continue
		}
		if notice != "" {
			moved, notice = append(moved, textEvents(index+by-1, notice)...), ""
		}
		moved = append(moved, event.WithData(data.With("index", rawjson.Value(strconv.Itoa(index+by))))...)
	}
	return moved
}

func textEvents(index int, text string) []byte {
	frame := func(kind, rest string) []byte {
		return sse.Frame(kind, []byte(`{"type":"`+kind+`","index":`+strconv.Itoa(index)+rest+`}`))
	}
	return slices.Concat(
		frame("content_block_start", `,"content_block":`+string(textBlock(""))),
		frame("content_block_delta", `,"delta":{"type":"text_delta","text":`+string(rawjson.Quote(text))+`}`),
		frame("content_block_stop", ""))
}

func textBlock(text string) rawjson.Value {
	return rawjson.Value(`{"type":"text"}`).WithText("text", text)
}

package wire

import (
	"slices"
	"strconv"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
)

// Thoughts leaves out of a stream the thinking that follows a stopped call. Claude signs a thinking block
// together with all that comes before it, so the API would refuse the block when the client sends it back.
// The blocks after it move up, because SDKs allow no gap in their numbers.
type Thoughts struct {
	// unsettled are the calls so far, from the first that is not known to be released.
	unsettled []*Call
	blocks    []*thought
}

// thought is a thinking block that stays only if the calls before it are released.
type thought struct {
	index int
	after []*Call
	// decided says that leftOut is known.
	decided, leftOut bool
}

// isLeftOut may be asked only once none of the calls waits.
func (t *thought) isLeftOut() bool {
	if !t.decided {
		t.decided, t.leftOut = true, !allReleased(t.after)
	}
	return t.leftOut
}

// AddCall notes the next call of the stream.
func (t *Thoughts) AddCall(call *Call) { t.unsettled = append(t.unsettled, call) }

// AddBlock notes that the block at an index is thinking. It may be told so again for each of its events.
func (t *Thoughts) AddBlock(index int) {
	if count := len(t.blocks); count == MaxCalls || count > 0 && t.blocks[count-1].index >= index {
		return
	}
	for len(t.unsettled) > 0 && t.unsettled[0].State == Released {
		t.unsettled = t.unsettled[1:]
	}
	if len(t.unsettled) > 0 {
		t.blocks = append(t.blocks, &thought{index: index, after: t.unsettled})
	}
}

// Renumber gives an event's data another index.
type Renumber func(data, index rawjson.Value) rawjson.Value

// Apply adjusts the step of an event that belongs to the block at an index.
func (t *Thoughts) Apply(step Step, event sse.Event, index int, renumber Renumber) Step {
	byIndex := func(b *thought, index int) int { return b.index - index }
	before, isThought := slices.BinarySearchFunc(t.blocks, index, byIndex)
	earlier, last := t.blocks[:before], before-1
	if isThought {
		last = before
	}
	if last < 0 || step.Kind != Content {
		return step
	}
	// If any of the blocks so far is left out, the latest is.
	own, latest := step, t.blocks[last]
	step.IsEdited, step.Repeatable = latest.isLeftOut, Repeatable{}
	step.Rewrite = func() []byte {
		if isThought && latest.isLeftOut() && len(own.Calls) == 0 {
			return nil
		}
		return moveUp(own.Bytes(event.Raw), index, earlier, renumber)
	}
	return step
}

func moveUp(events []byte, index int, earlier []*thought, renumber Renumber) (moved []byte) {
	gap := 0
	for _, block := range earlier {
		if block.isLeftOut() {
			gap++
		}
	}
	if gap == 0 {
		return events
	}
	for event := range sse.Events(events) {
		data := renumber(rawjson.Trim(event.Data), rawjson.Value(strconv.Itoa(index-gap)))
		moved = append(moved, event.WithData(data)...)
	}
	return moved
}

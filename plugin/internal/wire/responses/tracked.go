package responses

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// tracked is a call and what has been seen of it.
type tracked struct {
	// calls holds the one call, as the slice that a wire.Step needs.
	calls    []*wire.Call
	streamed bool // a delta has been seen
	// opening is the copy in output_item.added, if there was one.
	opening item
	// inputDone says that the event which repeats the whole input has been seen.
	inputDone bool
	// closedByEnd says that no whole copy came.
	closedByEnd bool
	texts       streamedTexts
}

func (t *tracked) call() *wire.Call { return t.calls[0] }

// Size implements wire.Notes.
func (t *tracked) Size() int { return len(t.opening.raw) + t.texts.size }

// Discard implements wire.Notes.
func (t *tracked) Discard() { t.opening.raw, t.opening.input, t.texts = nil, nil, streamedTexts{} }

// step holds an event for its call. A client that skips an event that is not
// JSON would assemble another input.
func (t *tracked) step(e *event, replaced func() []byte) wire.Step {
	call := t.call()
	if call.State == wire.Arriving && !rawjson.Valid(e.data) {
		call.Fail(wire.Malformed)
	}
	return wire.Step{Calls: t.calls, Rewrite: func() []byte {
		if call.State == wire.Dropped {
			return nil
		}
		return replaced()
	}}
}

func (s *stream) find(index rawjson.Value, id string) *tracked {
	byID := s.byID[id]
	position, indexed := index.Index()
	byIndex := s.byIndex[position]
	if !indexed || byIndex == nil {
		return byID
	}
	if byID == nil || byID == byIndex {
		return byIndex
	}
	// Clients go by one or the other, which matters while both calls are open.
	if byID.call().State == wire.Arriving && byIndex.call().State == wire.Arriving {
		byID.call().Fail(wire.Ambiguous)
		byIndex.call().Fail(wire.Ambiguous)
	}
	if byID.call().State == wire.Arriving {
		return byID
	}
	return byIndex
}

func (s *stream) open(index rawjson.Value, id string, freeText bool) *tracked {
	t := &tracked{calls: []*wire.Call{s.gate.Open()}}
	t.call().FreeText, t.call().Notes, s.unclosed = freeText, t, append(s.unclosed, t)
	if position, ok := index.Index(); ok {
		s.byIndex[position] = t
		delete(s.hosted, position)
	}
	if id != "" {
		s.byID[id] = t
	}
	return t
}

func (s *stream) describe(t *tracked, it item) {
	it.describe(t.call())
	if it.callID != "" {
		s.byCallID[it.callID] = t
	}
}

// addCopy adds a whole copy to the call that it belongs to, or to a new one.
func (s *stream) addCopy(it item, t *tracked, index rawjson.Value) *tracked {
	if t == nil {
		t = s.byCallID[it.callID]
	}
	if t != nil && t.call().State != wire.Arriving {
		if it.callID == t.call().ID && it.repeats(t.call()) {
			return t
		}
		t = nil
	}
	if t == nil {
		t = s.open(index, it.id, it.kind == customCall)
	}
	s.describe(t, it)
	t.call().JoinFragments()
	if len(t.texts.list) > 0 {
		t.call().AddInput(t.texts.into(it.input))
	}
	t.call().AddInput(t.call().InputOf(it.input))
	if it.incomplete {
		t.call().Fail(wire.Malformed)
	}
	return t
}

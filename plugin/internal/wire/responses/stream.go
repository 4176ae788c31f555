package responses

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// stream checks a call at its output_item.done, the copy that Codex runs. The
// copies before it are further readings; one after it that differs is a new call.
type stream struct {
	gate     wire.Gate
	byIndex  map[int]*tracked
	byID     map[string]*tracked
	byCallID map[string]*tracked
	// unclosed are the calls, in order, that End has yet to look at.
	unclosed []*tracked
	// hosted has the indexes of the shell calls that the provider runs.
	hosted map[int]bool
	// completed says that the model has finished its reply.
	completed bool
	// hasSealedReasoning says that some of the reasoning so far is encrypted.
	hasSealedReasoning bool
}

func newStream(gate wire.Gate) *stream {
	return &stream{
		gate:     gate,
		byIndex:  map[int]*tracked{},
		byID:     map[string]*tracked{},
		byCallID: map[string]*tracked{},
		hosted:   map[int]bool{},
	}
}

// event is one event and the members that we read.
type event struct {
	sse.Event
	data                                 rawjson.Value
	kind                                 string
	index, itemID, item, delta, response rawjson.Value
	name, arguments, input               rawjson.Value
	unread                               []rawjson.Value
}

func (e *event) with(key string, member rawjson.Value) []byte {
	return e.WithData(e.data.With(key, member))
}

func (s *stream) Read(raw sse.Event) wire.Step {
	e := event{Event: raw, data: rawjson.Trim(raw.Data)}
	var results rawjson.Value
	whole := e.data.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "type":
			e.kind = member.Text()
		case "output_index":
			e.index = member
		case "item_id":
			e.itemID = member
		case "item":
			e.item = member
		case "delta":
			e.delta = member
		case "name":
			e.name = member
		case "arguments":
			e.arguments = member
		case "input":
			e.input = member
		case "response":
			e.response = member
		case wire.ResultsKey:
			results = member
		default:
			e.unread = wire.AddUnread(e.unread, member)
		}
	})
	if !whole {
		return wire.Step{Kind: wire.Garbled}
	}
	if e.kind == "" {
		e.kind = string(raw.Name)
	}
	if e.kind == "response.output_text.delta" {
		return wire.Step{}
	}
	step := s.dispatch(e)
	step.HasResults = step.HasResults || results.Present()
	return step
}

func (s *stream) dispatch(e event) wire.Step {
	switch e.kind {
	case "ping", "keepalive":
		return wire.Step{Kind: wire.Ping}
	case "error":
		return wire.Step{Kind: wire.Failure}
	case "response.output_item.added":
		return s.addItem(&e)
	case "response.output_item.done":
		return s.finishItem(&e)
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		return s.addFragment(&e)
	case "response.function_call_arguments.done":
		return s.finishInput(&e, "arguments", e.arguments)
	case "response.custom_tool_call_input.done":
		return s.finishInput(&e, "input", e.input)
	case "response.shell_call_command.added", "response.shell_call_command.delta", "response.shell_call_command.done":
		return s.addText(&e, "command")
	case "response.apply_patch_call_operation_diff.delta", "response.apply_patch_call_operation_diff.done":
		return s.addText(&e, diffKey)
	}
	if !e.response.IsObject() {
		return wire.Step{}
	}
	return s.readResponse(&e)
}

// readItem is false for an item that the client does not run.
func (s *stream) readItem(raw, index rawjson.Value) (item, bool) {
	it, isCall := readItem(raw)
	if it.hosted {
		s.skipHosted(index, it)
	}
	return it, isCall
}

func (s *stream) addItem(e *event) wire.Step {
	it, isCall := s.readItem(e.item, e.index)
	if !isCall {
		return wire.Step{}
	}
	t := s.open(e.index, it.id, it.kind == customCall)
	t.opening = it
	s.describe(t, it)
	switch input := t.call().InputOf(it.input); {
	case it.kind == customCall || it.kind == functionCall && !rawjson.Valid(input):
		t.call().AddFragment(it.input)
	case it.kind == functionCall && string(input) != "{}":
		// Deltas may repeat this whole input. A client that appends them to it gets invalid JSON.
		t.call().AddInput(input)
	}
	return t.step(e, func() []byte {
		input := ""
		if t.closedByEnd && !t.streamed && !t.inputDone {
			// No later event will carry it.
			input = t.call().Replacement.Input
		}
		return e.with("item", it.replaced(t.call(), input))
	})
}

// inputOwner is the call that an input event belongs to, or a new one.
func (s *stream) inputOwner(e *event) *tracked {
	if t := s.find(e.index, e.itemID.Text()); t != nil {
		return t
	}
	return s.open(e.index, e.itemID.Text(), strings.Contains(e.kind, customCall))
}

func (s *stream) addFragment(e *event) wire.Step {
	t := s.inputOwner(e)
	if t.call().State != wire.Arriving {
		return wire.Step{Kind: wire.Stray}
	}
	call, first := t.call(), !t.streamed
	t.streamed = true
	step := t.step(e, func() []byte {
		if !first {
			return nil
		}
		return e.with("delta", rawjson.Quote(call.Replacement.Input))
	})
	if call.AddFragment(e.delta); call.Fault == wire.Oversized {
		s.gate.Close(call)
	}
	// The first delta may have opened its call, which the next one would do again.
	if !first {
		step.Repeatable = wire.Repeatable{Fragment: e.delta, Unread: e.unread}
	}
	return step
}

func (s *stream) finishInput(e *event, key string, whole rawjson.Value) wire.Step {
	t := s.inputOwner(e)
	call, name := t.call(), e.name
	if input := call.InputOf(whole); call.State == wire.Arriving {
		call.AddName(name.Text())
		call.AddInput(input)
		t.inputDone = true
	} else if !call.HasInput(input) || name.Present() && !slices.Contains(call.Names, name.Text()) {
		return wire.Step{Kind: wire.Stray}
	}
	return t.step(e, func() []byte {
		if name != nil {
			e.data = e.data.WithText("name", call.Replacement.Name)
		}
		return e.with(key, rawjson.Quote(call.Replacement.Input))
	})
}

func (s *stream) finishItem(e *event) wire.Step {
	it, isCall := s.readItem(e.item, e.index)
	if !isCall {
		s.hasSealedReasoning = s.hasSealedReasoning || isSealedReasoning(e.item)
		return wire.Step{}
	}
	t := s.addCopy(it, s.find(e.index, it.id), e.index)
	call, sealed := t.call(), s.hasSealedReasoning
	step := t.step(e, func() []byte {
		return withNotice(e.with("item", it.replaced(call, call.Replacement.Input)), call.Notice(), sealed)
	})
	s.gate.Close(call)
	return step
}

// End closes the calls that are whole although no copy has said so. Some servers send no output_item.done,
// and leave the last event's output empty.
func (s *stream) End() bool {
	for _, t := range s.unclosed {
		call := t.call()
		if call.State != wire.Arriving {
			continue
		}
		if call.JoinFragments(); t.opening.isBuiltIn() && s.completed {
			call.AddInput(t.texts.into(t.opening.input))
		}
		if s.completed || !t.opening.isBuiltIn() && (t.inputDone || call.LooksWhole()) {
			t.closedByEnd = true
			s.gate.Close(call)
		}
	}
	s.unclosed = nil
	return false
}

func (s *stream) AddResults(raw []byte, results rawjson.Value) []byte {
	const kind = "response." + wire.ResultsKey
	return append(sse.Frame(kind, rawjson.Value(nil).WithText("type", kind).With(wire.ResultsKey, results)), raw...)
}

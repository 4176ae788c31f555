package messages

import (
	"strconv"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// block is a content block that streams an input.
type block struct {
	// calls has the block's call, and is empty if the provider runs the block.
	calls    []*wire.Call
	named    bool // its first event had an event name
	streamed bool
	// target is the call to which the SDKs add this block's fragments.
	target *listedCall
}

type stream struct {
	gate    wire.Gate
	blocks  map[int]*block
	latest  int
	open    []*wire.Call
	begun   bool
	stopped bool // the model has given its stop reason

	positions positions
	thoughts  wire.Thoughts
	notices   notices
	// miscounted says that some block's index was not its position, so no block can safely be put between them.
	miscounted bool
	// hasCall says that a call has begun. From then on, any block may have to be left out or renumbered.
	hasCall bool
}

// fields are the members of an event that we read.
type fields struct {
	kind                                  string
	index, block, delta, message, results rawjson.Value
	unread                                []rawjson.Value
}

func (s *stream) Read(event sse.Event) wire.Step {
	var f fields
	data := rawjson.Trim(event.Data)
	whole := data.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "type":
			f.kind = member.Text()
		case "index":
			f.index = member
		case "content_block":
			f.block = member
		case "delta":
			f.delta = member
		case "message":
			f.message = member
		case wire.ResultsKey:
			f.results = member
		default:
			f.unread = wire.AddUnread(f.unread, member)
		}
	})
	if f.kind == "" {
		f.kind = string(event.Name) // as the Python SDK does
	}
	step := wire.Step{Kind: wire.Garbled}
	if whole {
		step = s.dispatch(event, data, f)
		step.HasResults = step.HasResults || f.results.Present()
	}
	// Clients that go by type read an event whatever its name, so it was dispatched too.
	if string(event.Name) == "error" && step.Kind != wire.Stray {
		step.Kind = wire.Failure
	}
	return step
}

func (s *stream) dispatch(event sse.Event, data rawjson.Value, f fields) wire.Step {
	switch f.kind {
	case "ping":
		return wire.Step{Kind: wire.Ping}
	case "error":
		return wire.Step{Kind: wire.Failure}
	case "message_start":
		return s.startMessage(event, data, f.message)
	case "content_block_start":
		return s.place(s.startBlock(event, data, f), event, f)
	case "content_block_delta":
		return s.place(s.extendBlock(event, f), event, f)
	case "content_block_stop":
		return s.place(s.stopBlock(event, f), event, f)
	case "message_delta":
		s.stopped = true
		return wire.Step{TakesResults: rawjson.Valid(data), HasResults: f.delta.Get(wire.ResultsKey).Present()}
	case "message_stop":
		s.stopped = true
		return wire.Step{Last: true}
	}
	return wire.Step{}
}

// place makes a block's event depend on the thinking and the notices before it.
func (s *stream) place(step wire.Step, event sse.Event, f fields) wire.Step {
	if !s.hasCall {
		return step
	}
	index, indexed := f.index.Index()
	if !indexed {
		index = s.latest
	}
	step = s.thoughts.Apply(step, event, index, func(data, index rawjson.Value) rawjson.Value {
		return data.With("index", index)
	})
	return s.notices.apply(step, event, index, f.kind == "content_block_start")
}

// addBlock notes the next block for place. Its call may be nil.
func (s *stream) addBlock(index int, block rawjson.Value, call *wire.Call) {
	if call != nil {
		s.hasCall = true
		s.thoughts.AddCall(call)
	} else if s.hasCall && isThinking(block) {
		s.thoughts.AddBlock(index)
	}
}

// startMessage also covers a message that arrives with its calls already in it.
func (s *stream) startMessage(event sse.Event, data, message rawjson.Value) wire.Step {
	// A notice here would move the blocks that are still to come.
	whole, content := readMessage(message, s.gate, replaceBlock)
	for i, block := range content.Items.Items() {
		// The SDKs take no blocks from a second message_start.
		s.positions.add(content.CallAt(i), !s.begun && string(event.Name) == "message_start")
		s.addBlock(i, block, content.CallAt(i))
	}
	s.begun = true
	return wire.Step{
		Calls:      whole.Calls,
		HasResults: message.Get(wire.ResultsKey).Present(),
		Rewrite:    func() []byte { return event.WithData(data.With("message", whole.Rewrite())) },
	}
}

func (s *stream) startBlock(event sse.Event, data rawjson.Value, f fields) wire.Step {
	index, indexed := f.index.Index()
	if !indexed {
		index = s.latest + 1
	}
	s.latest = index
	s.miscounted = s.miscounted || !indexed || index != s.positions.count
	named := string(event.Name) == f.kind
	if !isCall(f.block) {
		s.positions.add(nil, named)
		s.addBlock(index, f.block, nil)
		if s.blocks[index] == nil && len(s.blocks) < wire.MaxCalls {
			s.blocks[index] = &block{}
		}
		return wire.Step{}
	}
	call := open(f.block, s.gate)
	b := &block{calls: []*wire.Call{call}, named: len(event.Name) > 0}
	s.blocks[index], s.open = b, append(s.open, call)
	b.check(event, f.kind)
	s.positions.add(call, named)
	s.addBlock(index, f.block, call)
	if !s.miscounted {
		s.notices.add(index, call)
	}
	return wire.Step{Calls: b.calls, Rewrite: func() []byte {
		if call.State == wire.Dropped {
			return nil
		}
		start := f.block.WithText("name", call.Replacement.Name).With("input", rawjson.Value("{}"))
		return append(event.WithData(data.With("content_block", start)), inputEvent(f.index, call.Replacement.Input)...)
	}}
}

func inputEvent(index rawjson.Value, input string) []byte {
	data := rawjson.Value(`{"type":"content_block_delta"}`)
	if position, ok := index.Index(); ok {
		data = data.With("index", rawjson.Value(strconv.Itoa(position)))
	}
	delta := rawjson.Value(`{"type":"input_json_delta"}`).WithText("partial_json", input)
	return sse.Frame("content_block_delta", data.With("delta", delta))
}

func (s *stream) blockAt(index rawjson.Value) *block {
	if position, ok := index.Index(); ok {
		return s.blocks[position]
	}
	return s.blocks[s.latest]
}

func (s *stream) extendBlock(event sse.Event, f fields) wire.Step {
	b := s.blockAt(f.index)
	if b != nil && len(b.calls) == 0 && !s.positions.reachesCall(f.index) {
		return wire.Step{}
	}
	var kind, fragment rawjson.Value
	f.delta.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "type":
			kind = member
		case "partial_json":
			fragment = member
		}
	})
	if b == nil || len(b.calls) == 0 || b.calls[0].State != wire.Arriving {
		if fragment == nil {
			return wire.Step{}
		}
		return wire.Step{Kind: wire.Stray}
	}
	call := b.calls[0]
	b.check(event, f.kind)
	if fragment != nil && (!fragment.IsString() || kind.Text() != "input_json_delta") {
		call.Fail(wire.Ambiguous)
	}
	call.AddFragment(fragment)
	s.positions.follow(b, f.index, fragment)
	if call.Fault == wire.Oversized {
		s.gate.Close(call)
	}
	step := wire.Step{Calls: b.calls, Rewrite: func() []byte { return nil }}
	// Until the SDKs' target has an input, what a fragment holds matters to positions.
	if b.target == nil || b.target.hasInput {
		step.Repeatable = wire.Repeatable{Fragment: fragment, Unread: f.unread}
	}
	return step
}

func (s *stream) stopBlock(event sse.Event, f fields) wire.Step {
	b := s.blockAt(f.index)
	if b == nil || len(b.calls) == 0 {
		return wire.Step{}
	}
	call := b.calls[0]
	s.gate.Close(call)
	return wire.Step{Calls: b.calls, Rewrite: func() []byte {
		if call.State == wire.Dropped {
			return nil
		}
		return event.Raw
	}}
}

// check fails a call if a client might skip one of its events, and so assemble
// another input than we did. The SDKs go by the event's name, others by its type.
func (b *block) check(event sse.Event, kind string) {
	if b.named && string(event.Name) != kind || !b.named && len(event.Name) > 0 {
		b.calls[0].Fail(wire.Ambiguous)
	}
	if !rawjson.Valid(event.Data) {
		b.calls[0].Fail(wire.Malformed)
	}
}

func (s *stream) End() bool {
	if s.stopped {
		for _, call := range s.open {
			s.gate.Close(call)
		}
	}
	s.open = nil
	return false
}

func (s *stream) AddResults(raw []byte, results rawjson.Value) []byte {
	event := sse.Parse(raw)
	return event.WithData(rawjson.Trim(event.Data).Edit("delta", func(delta rawjson.Value) rawjson.Value {
		return delta.With(wire.ResultsKey, results)
	}))
}

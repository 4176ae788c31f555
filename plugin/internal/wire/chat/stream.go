package chat

import (
	"bytes"
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// No tool has a longer name, so one that grows past this is noise.
const maxName = 1 << 10

// slot is where a client that goes by index collects a call.
type slot struct {
	choice, index int
	legacy        bool
}

// origin holds every field that some client uses to tell which call a piece belongs to. opencode reads
// only a chunk's first choice, whatever its index, and some clients read a missing or negative index
// as 0. So the pieces of one call must agree in every field.
type origin struct{ choice, listed, index int }

// partialCall is a call whose pieces are still arriving.
type partialCall struct {
	call   *wire.Call
	slot   slot
	origin origin
	// indexed says that the call's first piece stated an index.
	indexed bool
	// Clients keep the first piece of a name, keep the last, or join them.
	joinedName, lastName string
}

// stream holds calls until the end: nothing in this API says that one is
// complete, and fragments have been seen after a finish reason.
type stream struct {
	gate     wire.Gate
	all      []*partialCall
	slots    map[slot][]*partialCall
	latest   map[int]*partialCall // by choice
	header   rawjson.Value        // the fields that every chunk repeats
	finished bool
	ended    bool
}

func (s *stream) Read(event sse.Event) wire.Step {
	data := rawjson.Trim(event.Data)
	if bytes.HasPrefix(data, []byte("[DONE]")) && !wire.MayHoldCall(data) {
		s.finished = true
		return wire.Step{TakesResults: true, Last: true}
	}
	var choices, failure, results, id rawjson.Value
	var unread []rawjson.Value
	whole := data.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "choices":
			choices = member
		case "error":
			failure = member
		case "id":
			id = member
		case wire.ResultsKey:
			results = member
		default:
			unread = wire.AddUnread(unread, member)
		}
	})
	if !whole {
		return wire.Step{Kind: wire.Garbled}
	}
	if s.header == nil && hasText(id) {
		s.header = headerOf(data)
	}
	step := s.readChoices(event, data, choices)
	step.HasResults, step.Repeatable.Unread = results.Present(), unread
	if step.Kind == wire.Content && (hasText(failure) && string(failure) != "false" || string(event.Name) == "error") {
		step.Kind = wire.Failure
	}
	return step
}

func headerOf(chunk rawjson.Value) (header rawjson.Value) {
	for _, key := range []string{"id", "object", "created", "model"} {
		if member := chunk.Get(key); member != nil && !bytes.ContainsAny(member, "\r\n") {
			header = header.With(key, member)
		}
	}
	return header
}

func (s *stream) readChoices(event sse.Event, data, choices rawjson.Value) wire.Step {
	var pieces []piece
	bare := true // the chunk has nothing but calls
	for position, choice := range choices.Items() {
		var index, delta, message, finish rawjson.Value
		choice.Members(func(key []byte, member rawjson.Value) {
			switch string(key) {
			case "index":
				index = member
			case "delta":
				delta = member
			case "message":
				message = member
			case "finish_reason":
				finish = member
			}
		})
		s.finished = s.finished || hasText(finish)
		found := piecesIn(position, "delta", delta)
		if len(found) > 0 && s.ended {
			return wire.Step{Kind: wire.Stray}
		}
		choiceIndex, _ := index.Index()
		for i := range found {
			s.add(choiceIndex, &found[i])
		}
		bare = bare && len(found) > 0 && !hasText(finish) && !hasText(delta.Get("content"))
		pieces = append(append(pieces, found...), wholeCalls(position, message, s.gate)...)
		if len(pieces) > wire.MaxCalls {
			return wire.Step{Kind: wire.Garbled}
		}
	}
	if len(pieces) == 0 {
		return wire.Step{}
	}
	return callStep(event, data, pieces, bare)
}

func callStep(event sse.Event, data rawjson.Value, pieces []piece, bare bool) wire.Step {
	calls := callsOf(pieces)
	if !rawjson.Valid(data) {
		// A client that skips this chunk would assemble another input.
		for _, call := range calls {
			call.Fail(wire.Malformed)
		}
	}
	rewriteEvent := func(event sse.Event) []byte {
		if bare && !slices.ContainsFunc(calls, func(c *wire.Call) bool { return c.State != wire.Dropped }) {
			return nil
		}
		return event.WithData(rewrite(rawjson.Trim(event.Data), pieces))
	}
	step := wire.Step{Calls: calls, Rewrite: func() []byte { return rewriteEvent(event) }}
	if p := pieces[0]; len(pieces) == 1 && !p.first && p.name == "" {
		step.Repeatable = wire.Repeatable{Fragment: p.arguments, Rewrite: rewriteEvent}
	}
	return step
}

func (s *stream) add(choice int, p *piece) {
	partial := s.find(choice, p)
	call := partial.call
	p.call = call
	if call.ID == "" {
		call.ID = p.id
	} else if p.id != "" && p.id != call.ID {
		call.ClientsDiffer = true
	}
	if p.first {
		call.FreeText = p.custom
	}
	if p.bothKinds || p.custom != call.FreeText && (p.name != "" || hasText(p.arguments)) {
		call.Fail(wire.Ambiguous)
	}
	partial.addName(p.name)
	call.AddFragment(p.arguments)
	if call.Fault == wire.Oversized {
		s.gate.Close(call)
	}
}

func (partial *partialCall) addName(name string) {
	switch {
	case name == "" || name == partial.joinedName:
	case len(partial.joinedName)+len(name) > maxName:
		partial.call.Fail(wire.Malformed)
	default:
		if partial.joinedName == "" {
			partial.call.AddName(name)
		}
		partial.joinedName, partial.lastName = partial.joinedName+name, name
	}
}

// find gives the call that a piece continues, or opens one.
func (s *stream) find(choice int, p *piece) *partialCall {
	index, indexed := p.index.Index()
	from := origin{choice: choice, index: index}
	if !s.gate.SeveralChoices() {
		choice, from.listed = 0, p.choice
	}
	at := slot{choice: choice, index: max(0, index), legacy: p.position == legacy}
	var current *partialCall
	if sharing := s.slots[at]; len(sharing) > 0 {
		current = sharing[len(sharing)-1]
	}
	if latest := s.latest[choice]; !indexed && !at.legacy && latest != nil {
		current = latest
	}
	// A new id opens a call only with a name: some servers change ids midway.
	if current != nil && (p.name == "" || p.id == "" || current.call.ID == "" || p.id == current.call.ID) {
		if current.origin != from {
			current.call.Fail(wire.Ambiguous)
		}
		return current
	}
	partial := &partialCall{call: s.gate.Open(), slot: at, origin: from, indexed: indexed}
	p.first = true
	s.all, s.slots[at] = append(s.all, partial), append(s.slots[at], partial)
	if !at.legacy {
		s.latest[choice] = partial
	}
	return partial
}

func (s *stream) End() bool {
	s.ended = true
	for _, partial := range s.all {
		partial.call.JoinFragments()
	}
	for _, sharing := range s.slots {
		if slices.ContainsFunc(sharing, (*partialCall).canMerge) {
			markShared(sharing)
		}
	}
	var complete []*wire.Call
	for _, partial := range s.all {
		partial.call.AddName(partial.joinedName)
		partial.call.AddName(partial.lastName)
		if s.finished || partial.call.LooksWhole() {
			complete = append(complete, partial.call)
		}
	}
	s.gate.Close(complete...)
	s.all, s.slots = nil, nil
	return s.finished
}

// canMerge reports whether merging this call with another could give one that runs. Some servers, such
// as Gemini, send whole calls with no index, and two of those joined are not JSON.
func (partial *partialCall) canMerge() bool {
	return partial.indexed || partial.call.FreeText || partial.isEmpty()
}

func (partial *partialCall) isEmpty() bool { return len(partial.call.Inputs) == 0 }

// markShared adds the readings of a client that merges the calls at one index. Two objects joined are
// not JSON, so such a client can run something new only if an input is empty or is free text.
func markShared(sharing []*partialCall) {
	if len(sharing) < 2 {
		return
	}
	mergeable := slices.ContainsFunc(sharing, func(partial *partialCall) bool { return partial.call.FreeText })
	calls := make([]*wire.Call, len(sharing))
	for i, partial := range sharing {
		calls[i] = partial.call
		partial.call.ClientsDiffer, partial.call.MergesWith = true, calls
		if mergeable {
			partial.call.Fail(wire.Ambiguous)
		}
	}
	if first := sharing[0]; first.isEmpty() {
		for _, partial := range sharing[1:] {
			partial.call.AddName(first.call.Name())
		}
	}
	for _, partial := range sharing[:len(sharing)-1] {
		if last := sharing[len(sharing)-1]; last.isEmpty() {
			partial.call.AddName(last.call.Name())
		}
	}
}

func (s *stream) AddResults(raw []byte, results rawjson.Value) []byte {
	chunk := s.header.With("choices", rawjson.Value("[]")).With(wire.ResultsKey, results)
	return append(sse.Frame("", chunk), raw...)
}

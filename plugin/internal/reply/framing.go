package reply

import (
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/frames"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// form is how a body is laid out. It is told from the first byte, since
// clients go by what they asked for and not by the content type.
type form uint8

const (
	undecided form = iota
	document
	events
	// afterDocument is whatever follows a JSON reply. A client that expects a
	// stream would look for events in it, so we do.
	afterDocument
	inFrames
	inObjects
)

const (
	tooLarge = "one event or message is larger than 32 MiB"
	notJSON  = "it is not complete JSON, and may hold a tool call"
)

// framing cuts a body into events, or finds the end of its one document.
type framing struct {
	form    form
	reader  sse.Reader
	frames  frames.Reader
	scanner rawjson.Scanner
	body    []byte
	// midLine says that, for a client, the next event's first line has already begun.
	midLine bool
	// unterminated says that the last event did not end in a blank line.
	unterminated bool
	// pattern is set while the last event was a fragment that the next may repeat.
	pattern *wire.Pattern
}

// cut reads a chunk as the form of the body asks, and accepts each event that it completes.
func (r *Reply) cut(chunk []byte) {
	for len(chunk) > 0 && !r.givenUp {
		switch r.form {
		case undecided:
			chunk = r.passPreamble(chunk)
		case document:
			chunk = r.cutDocument(chunk, r.acceptDocument)
		case events, afterDocument:
			chunk = r.cutEvent(chunk)
		case inFrames:
			chunk = r.cutFrame(chunk)
		case inObjects:
			chunk = r.cutObject(chunk)
		}
	}
	if !r.gate.HoldsCalls() {
		r.send(chunk)
	}
}

// passPreamble forwards a byte order mark, and the white space that some servers
// send to keep a slow reply alive.
func (r *Reply) passPreamble(chunk []byte) []byte {
	for i, b := range chunk {
		switch b {
		case ' ', '\t', '\r', '\n':
			r.midLine = b == ' ' || b == '\t'
			continue
		case 0xEF, 0xBB, 0xBF:
			continue
		}
		r.form, r.scanner.Visitor = formOf(b, r.source.Transport), rawjson.Skipper{}
		r.send(chunk[:i])
		return chunk[i:]
	}
	r.send(chunk)
	return nil
}

func formOf(first byte, transport wire.Transport) form {
	switch {
	case first == '{' && transport == wire.Lines, first == '[' && transport == wire.Array:
		return inObjects
	case first == '{':
		return document
	case first < ' ' && (transport == wire.Chunks || transport == wire.NamedFrames):
		// A frame opens with the high byte of its size.
		return inFrames
	}
	return events
}

// cutDocument collects one JSON object in body, and calls accept at its end.
func (r *Reply) cutDocument(chunk []byte, accept func()) []byte {
	used := r.scanner.Feed(chunk)
	r.body = append(r.body, chunk[:used]...)
	if len(r.body) > MaxEvent {
		r.giveUp("size", tooLarge)
	} else if r.scanner.Done() {
		accept()
	}
	return chunk[used:]
}

func (r *Reply) acceptDocument() {
	body := rawjson.Value(r.body)
	switch {
	case rawjson.Valid(body):
		step := r.source.API.Whole(body, r.gate)
		step.Last, step.HasResults = true, body.Get(wire.ResultsKey).Present()
		r.body = nil
		r.accept(body, step, func(edited []byte, results rawjson.Value) []byte {
			return rawjson.Value(edited).With(wire.ResultsKey, results)
		})
	case r.mayHoldCall(body):
		r.giveUp("json", notJSON)
	default:
		r.send(r.takePartial())
	}
	r.form, r.midLine = afterDocument, true
}

// textSize is how much of a chunk's start is text that can go as it is.
func (r *Reply) textSize(chunk []byte) int {
	if r.skipper == nil || len(r.queue.events) > 0 || !r.reader.BetweenEvents() {
		return 0
	}
	return r.skipper.SkipText(chunk)
}

func (r *Reply) cutEvent(chunk []byte) []byte {
	if size := r.textSize(chunk); size > 0 {
		r.send(chunk[:size])
		return chunk[size:]
	}
	if size := r.acceptRepeats(chunk); size > 0 {
		return chunk[size:]
	}
	event, rest, complete := r.reader.Next(chunk)
	if r.reader.Buffered() > MaxEvent || len(event.Raw) > MaxEvent {
		r.body = event.Raw
		r.giveUp("size", tooLarge)
	} else if complete {
		r.acceptEvent(event)
	}
	return rest
}

// acceptRepeats takes the events at a chunk's start that only add to a call's input, and returns their size.
func (r *Reply) acceptRepeats(chunk []byte) int {
	if r.pattern == nil || !r.reader.BetweenEvents() {
		return 0
	}
	room := min(MaxEvent, MaxHeld-r.queue.size, MaxCallBytes-r.callBytes)
	events, step := r.pattern.Read(chunk, room, eventOverhead)
	if len(events) > 0 {
		r.accept(events, step, nil)
	}
	return len(events)
}

func (r *Reply) acceptEvent(event sse.Event) {
	event.Foreign = event.Foreign || r.midLine && len(event.Data) > 0
	r.midLine = false
	var step wire.Step
	switch {
	case event.Foreign && r.mayHoldCall(event.Raw) && !isBareError(event.Raw):
		step.Kind = wire.Garbled
	case len(event.Data) > 0:
		if step = r.stream.Read(event); step.Kind == wire.Garbled {
			step = r.garbled(event.Raw)
		}
	case r.form == events && !event.Foreign && !r.unterminated:
		// This is an SSE comment. Codex ignores those, so it does not put off the next keep-alive.
		r.out = append(r.out, event.Raw...)
		return
	}
	r.pattern = wire.NewPattern(event, step)
	var addResults func([]byte, rawjson.Value) []byte
	if step.TakesResults {
		addResults = r.stream.AddResults
	}
	r.accept(event.Raw, step, addResults)
}

// isBareError knows the JSON that Google writes into a stream, with no "data:", when it fails.
func isBareError(raw []byte) bool {
	object, others := rawjson.Trim(raw), false
	whole := object.Members(func(key []byte, _ rawjson.Value) { others = others || string(key) != "error" })
	return whole && !others && rawjson.Valid(object)
}

// flushPartial deals with the unfinished event, frame or document at the end of a body.
func (r *Reply) flushPartial() {
	switch {
	case r.givenUp:
	case r.form == document:
		r.acceptDocument()
	case r.form == inObjects && len(r.body) > 0:
		r.acceptObject()
	case r.form == inFrames:
		r.flushFrame()
	}
	if event, ok := r.reader.Flush(); ok {
		r.unterminated = true
		r.acceptEvent(event)
	}
}

// takePartial removes and returns the bytes that are not yet an event or a document.
func (f *framing) takePartial() []byte {
	event, _ := f.reader.Flush()
	raw := f.body
	f.body = nil
	return slices.Concat(raw, event.Raw, f.frames.Flush())
}

// appendResults ends a stream that has no event to carry them.
func (r *Reply) appendResults(_ []byte, results rawjson.Value) []byte {
	event := r.encode(r.stream.AddResults(nil, results))
	if r.unterminated {
		return append([]byte("\n\n"), event...)
	}
	return event
}

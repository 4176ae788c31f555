// Package wire is what the exchange needs to know of a model API. Each API is
// a package below this one.
package wire

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
)

// ResultsKey is the field that answers Claude Code's check.
const ResultsKey = "safeguard_results"

// API is one model API.
type API interface {
	// Name labels metrics and decision lines.
	Name() string
	// Whole reads a reply that is not streamed, and so is one JSON object.
	Whole(body rawjson.Value, gate Gate) Step
	// Stream returns a reader for the events of one streamed reply.
	Stream(gate Gate) Stream
	// Error is the body of an error reply.
	Error(status int, message string) rawjson.Value
	// ErrorEvent ends a stream in failure.
	ErrorEvent(message string) []byte
	// KeepAlive is an event that this API's clients take as a sign of life.
	KeepAlive() []byte
}

// Transport is the way of streaming that an endpoint has besides server-sent events.
type Transport uint8

const (
	// EventsOnly is none.
	EventsOnly Transport = iota
	// Array is one JSON array, with an object for each event.
	Array
	// Lines is one JSON object a line.
	Lines
	// Chunks is AWS's event stream, with each event in base64 in a frame named "chunk".
	Chunks
	// NamedFrames is AWS's event stream, with each event's type as its frame's name. The API's package
	// gets an object with one member, of that name.
	NamedFrames
)

// Stream follows the events of one reply.
type Stream interface {
	// Read takes an event that has data.
	Read(event sse.Event) Step
	// End closes those of the calls still arriving that are known to be complete. It reports whether
	// the results may be sent in an event of their own.
	End() (finished bool)
	// AddResults adds the safeguard results to the event that was marked TakesResults. After End has
	// reported true, the event may be nil.
	AddResults(raw []byte, results rawjson.Value) []byte
}

// TextSkipper is a Stream that can recognise text events without parsing them.
type TextSkipper interface {
	// SkipText is the size of the whole events at the start of a chunk that
	// Read would pass and learn nothing from.
	SkipText(chunk []byte) int
}

// Gate decides what happens to the calls that an API's package finds in a reply.
type Gate interface {
	// Open starts a call, in the state Arriving.
	Open() *Call
	// Close checks complete calls, in order, and skips any that is not Arriving.
	// Calls that merge with each other must be closed together.
	Close(calls ...*Call)
	// Withdraw forgets a call that is Arriving, and turns out to be run by the provider. Its events pass.
	Withdraw(call *Call)
	// SetAPI names the API of a reply whose path did not say.
	SetAPI(api string)
	// SeveralChoices reports whether the client asked for more than one answer.
	SeveralChoices() bool
}

// Kind sorts events by how they may be reordered or dropped.
type Kind uint8

const (
	// Content keeps its place in the stream.
	Content Kind = iota
	// Ping may overtake whatever is held.
	Ping
	// Stray is a piece of a call that is not open. The check of that call does not cover it.
	Stray
	// Garbled is not JSON that a client would read.
	Garbled
	// Failure is the upstream's own error.
	Failure
	// UnknownCall is valid JSON that holds a call in the shape of no known API.
	UnknownCall
)

// Step is what one event, or one whole reply, means.
type Step struct {
	Kind Kind
	// Calls are the calls that the event is part of. It is held while any is Arriving or Waiting.
	Calls []*Call
	// IsEdited, if set, is asked once all the events before this one may go.
	IsEdited func() bool
	// Rewrite gives the bytes to send if any of Calls is not Released, or IsEdited says so.
	Rewrite func() []byte
	// TakesResults says that the safeguard results belong in this event, or in a later one that is
	// marked too.
	TakesResults bool
	// Last marks the event after which no call is expected.
	Last bool
	// HasResults says that the backend wrote safeguard results itself.
	HasResults bool
	// Repeatable is set if the event only added a fragment to its one call.
	Repeatable Repeatable
	// Repeats is how many further events the step stands for, if it came from a Pattern.
	Repeats int
}

// Bytes is what the client gets for an event that came as raw, once none of its calls waits.
func (s Step) Bytes(raw []byte) []byte {
	if allReleased(s.Calls) && (s.IsEdited == nil || !s.IsEdited()) {
		return raw
	}
	return s.Rewrite()
}

// OpenAIError is an error body in the shape of OpenAI's APIs.
func OpenAIError(status int, message string) rawjson.Value {
	kind := "server_error"
	if status < 500 {
		kind = "invalid_request_error"
	}
	return rawjson.Value(`{"error":{"message":` + string(rawjson.Quote(message)) +
		`,"type":"` + kind + `","param":null,"code":null}}`)
}

// PingEvent is the keep-alive event of the Messages API. Codex honours it too.
func PingEvent() []byte { return sse.Frame("ping", []byte(`{"type":"ping"}`)) }

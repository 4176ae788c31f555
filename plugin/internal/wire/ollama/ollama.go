// Package ollama reads and edits replies of Ollama's own API, which are one JSON object a line.
package ollama

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// API implements wire.API.
type API struct{}

// Name implements wire.API.
func (API) Name() string { return "ollama" }

// KeepAlive is for a server that sends these objects as events. Ollama itself does not.
func (API) KeepAlive() []byte { return []byte(": keep-alive\n\n") }

// Error implements wire.API.
func (API) Error(_ int, message string) rawjson.Value {
	return rawjson.Value(nil).WithText("error", message)
}

// ErrorEvent implements wire.API.
func (a API) ErrorEvent(message string) []byte { return sse.Frame("", a.Error(502, message)) }

// MayHoldCall implements wire.CallDetector: many programs have an /api/chat of their own.
func (API) MayHoldCall(data []byte) bool { return wire.QuotesCallWord(data) }

// Stream implements wire.API.
func (API) Stream(gate wire.Gate) wire.Stream { return stream{gate: gate} }

// Whole implements wire.API.
func (API) Whole(body rawjson.Value, gate wire.Gate) wire.Step {
	return stream{gate: gate}.readReply(body)
}

// stream checks each line as it comes, since a call is whole in one.
type stream struct {
	wire.NoResults
	gate wire.Gate
}

func (s stream) Read(event sse.Event) wire.Step {
	if hidesLine(event.Data) {
		return wire.Step{Kind: wire.Garbled}
	}
	return wire.ReadObject(event, s.readReply)
}

// hidesLine reports whether an object that spans lines has a reply of its own on one of them, which a
// client that skips the lines it cannot parse would run.
func hidesLine(object []byte) bool {
	for line := range bytes.Lines(object) {
		if len(line) < len(object) && rawjson.Trim(line).Get("message").Get("tool_calls").HasItems() {
			return true
		}
	}
	return false
}

// readReply finds the calls where /api/chat has them, and where /api/generate does.
func (s stream) readReply(reply rawjson.Value) wire.Step {
	inMessage, atTop := s.readCalls(reply.Get("message")), s.readCalls(reply)
	if len(inMessage.Calls)+len(atTop.Calls) == 0 && wire.HasCall(reply) {
		return wire.Step{Kind: wire.UnknownCall}
	}
	return wire.Step{
		Calls: append(inMessage.Calls, atTop.Calls...),
		Last:  reply.Get("done").IsTrue(),
		Rewrite: func() []byte {
			edited := reply
			if len(inMessage.Calls) > 0 {
				edited = edited.With("message", reply.Get("message").With("tool_calls", inMessage.Rewrite(replaceCall)))
			}
			if len(atTop.Calls) > 0 {
				edited = edited.With("tool_calls", atTop.Rewrite(replaceCall))
			}
			return edited
		},
	}
}

func (s stream) readCalls(holder rawjson.Value) *wire.List {
	list := &wire.List{Items: holder.Get("tool_calls")}
	for position, entry := range list.Items.Items() {
		call, function := s.gate.Open(), entry.Get("function")
		call.ID = entry.Get("id").Text()
		call.AddName(function.Get("name").Text())
		call.AddInput(call.InputOf(function.Get("arguments")))
		s.gate.Close(call)
		if list.AddCall(position, call); list.IsFull() {
			break
		}
	}
	return list
}

func replaceCall(entry rawjson.Value, with wire.Replacement) rawjson.Value {
	function := entry.Get("function").WithText("name", with.Name).With("arguments", rawjson.Value(with.Input))
	return entry.With("function", function)
}

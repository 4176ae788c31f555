// Package chat reads and edits replies of the OpenAI Chat Completions API.
package chat

import (
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// API implements wire.API.
type API struct{}

// Name implements wire.API.
func (API) Name() string { return "chat" }

// KeepAlive is a comment: this API has no ping, and clients read every event as a chunk.
func (API) KeepAlive() []byte { return []byte(": keep-alive\n\n") }

// Error implements wire.API.
func (API) Error(status int, message string) rawjson.Value { return wire.OpenAIError(status, message) }

// ErrorEvent implements wire.API.
func (API) ErrorEvent(message string) []byte { return sse.Frame("", wire.OpenAIError(502, message)) }

// Stream implements wire.API.
func (API) Stream(gate wire.Gate) wire.Stream {
	return &stream{gate: gate, slots: map[slot][]*partialCall{}, latest: map[int]*partialCall{}}
}

// Whole implements wire.API.
func (API) Whole(body rawjson.Value, gate wire.Gate) wire.Step {
	choices := body.Get("choices")
	var pieces []piece
	for position, choice := range choices.Items() {
		if pieces = append(pieces, wholeCalls(position, choice.Get("message"), gate)...); len(pieces) > wire.MaxCalls {
			break
		}
	}
	return wire.Step{
		Calls:        callsOf(pieces),
		TakesResults: choices.Present(),
		Rewrite:      func() []byte { return rewrite(body, pieces) },
	}
}

func wholeCalls(position int, message rawjson.Value, gate wire.Gate) []piece {
	pieces := piecesIn(position, "message", message)
	for i := range pieces {
		p := &pieces[i]
		p.call, p.first = gate.Open(), true
		p.call.ID, p.call.FreeText = p.id, p.custom
		p.call.AddName(p.name)
		p.call.AddInput(p.call.InputOf(p.arguments))
		if p.bothKinds {
			p.call.Fail(wire.Ambiguous)
		}
		gate.Close(p.call)
	}
	return pieces
}

func callsOf(pieces []piece) []*wire.Call {
	calls := make([]*wire.Call, len(pieces))
	for i, p := range pieces {
		calls[i] = p.call
	}
	return slices.Compact(calls)
}

// Package gemini reads and edits replies of Google's generateContent, on the Gemini API, on Vertex AI and
// behind the Google login of Gemini CLI.
package gemini

import (
	"strconv"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// API implements wire.API.
type API struct{}

// Name implements wire.API.
func (API) Name() string { return "gemini" }

// KeepAlive is an empty line, because Google's SDKs fail on a comment.
func (API) KeepAlive() []byte { return []byte("\n\n") }

// Error implements wire.API.
func (API) Error(status int, message string) rawjson.Value {
	kind := "INTERNAL"
	if status < 500 {
		kind = "INVALID_ARGUMENT"
	}
	return rawjson.Value(`{"error":{"code":` + strconv.Itoa(status) + `,"message":` + string(rawjson.Quote(message)) +
		`,"status":"` + kind + `"}}`)
}

// ErrorEvent implements wire.API. Google sends an error with no "data:" before it, and its SDKs fail on
// that, where some would pass over an event.
func (a API) ErrorEvent(message string) []byte { return append(a.Error(502, message), '\n') }

// Stream implements wire.API.
func (API) Stream(gate wire.Gate) wire.Stream { return &stream{gate: gate} }

// Whole implements wire.API.
func (API) Whole(body rawjson.Value, gate wire.Gate) wire.Step {
	return (&stream{gate: gate}).readReply(body)
}

// stream checks each chunk as it comes, since a call is whole in one. No chunk is marked as the last: some
// models give a finish reason in every one.
type stream struct {
	wire.NoResults
	gate wire.Gate
	// unfinished is a call whose arguments go on in later parts.
	unfinished *wire.Call
}

func (s *stream) Read(event sse.Event) wire.Step { return wire.ReadObject(event, s.readReply) }

// readReply also looks in the member in which the Google login's API wraps a reply.
func (s *stream) readReply(reply rawjson.Value) wire.Step {
	bare, wrapped := s.readCandidates(reply), s.readCandidates(reply.Get("response"))
	return wire.Step{
		Calls: append(bare.calls, wrapped.calls...),
		Rewrite: func() []byte {
			edited := bare.rewrite(reply)
			if len(wrapped.calls) > 0 {
				edited = edited.Edit("response", wrapped.rewrite)
			}
			return edited
		},
	}
}

// candidates are the answers in one reply.
type candidates struct {
	calls []*wire.Call
	// parts has those of each candidate that makes a call, by its position.
	parts map[int]*wire.List
}

func (s *stream) readCandidates(reply rawjson.Value) (c candidates) {
	for position, candidate := range reply.Get("candidates").Items() {
		parts := s.readParts(candidate.Get("content").Get("parts"))
		if len(parts.Calls) == 0 {
			continue
		}
		if c.parts == nil {
			c.parts = map[int]*wire.List{}
		}
		if c.parts[position], c.calls = parts, append(c.calls, parts.Calls...); len(c.calls) > wire.MaxCalls {
			break
		}
	}
	return c
}

func (c candidates) rewrite(reply rawjson.Value) rawjson.Value {
	if len(c.calls) == 0 {
		return reply
	}
	list := reply.Get("candidates").EditItems(func(position int, candidate rawjson.Value) rawjson.Value {
		parts := c.parts[position]
		if parts == nil {
			return candidate
		}
		replaced := parts.Rewrite(wire.Replace(replacePart).AfterNotice(textPart))
		return candidate.With("content", candidate.Get("content").With("parts", replaced))
	})
	return reply.With("candidates", list)
}

// Package responses reads and edits replies of the OpenAI Responses API.
package responses

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// API implements wire.API.
type API struct{}

// Name implements wire.API.
func (API) Name() string { return "responses" }

// KeepAlive is an event, because Codex gives up on a stream of comments.
func (API) KeepAlive() []byte { return wire.PingEvent() }

// Error implements wire.API.
func (API) Error(status int, message string) rawjson.Value { return wire.OpenAIError(status, message) }

// ErrorEvent implements wire.API. The API documents the message at the top
// level, and the SDKs look for it under "error".
func (API) ErrorEvent(message string) []byte {
	data := wire.OpenAIError(502, message).
		WithText("type", "error").
		WithText("code", "server_error").
		WithText("message", message)
	return sse.Frame("error", data)
}

// Stream implements wire.API.
func (API) Stream(gate wire.Gate) wire.Stream { return newStream(gate) }

// Whole implements wire.API.
func (API) Whole(response rawjson.Value, gate wire.Gate) wire.Step {
	step := newStream(gate).readOutput(response)
	step.TakesResults = response.Get("output").Present()
	return step
}

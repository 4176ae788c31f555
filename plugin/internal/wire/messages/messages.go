// Package messages reads and edits replies of the Anthropic Messages API.
package messages

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// API implements wire.API.
type API struct{}

// Name implements wire.API.
func (API) Name() string { return "messages" }

// KeepAlive implements wire.API.
func (API) KeepAlive() []byte { return wire.PingEvent() }

// Error implements wire.API.
func (API) Error(status int, message string) rawjson.Value {
	kind := "api_error"
	if status == 413 {
		kind = "request_too_large"
	} else if status < 500 {
		kind = "invalid_request_error"
	}
	return rawjson.Value(`{"type":"error","error":{"type":"` + kind + `",` +
		`"message":` + string(rawjson.Quote(message)) + `}}`)
}

// ErrorEvent implements wire.API.
func (a API) ErrorEvent(message string) []byte { return sse.Frame("error", a.Error(502, message)) }

// Stream implements wire.API.
func (API) Stream(gate wire.Gate) wire.Stream {
	return &stream{gate: gate, blocks: map[int]*block{}, positions: positions{calls: map[int]*listedCall{}}}
}

// Whole implements wire.API.
func (API) Whole(message rawjson.Value, gate wire.Gate) wire.Step {
	step, _ := readMessage(message, gate, wire.Replace(replaceBlock).AfterNotice(textBlock))
	return step
}

// readMessage checks the calls in a message, and also gives its content.
func readMessage(message rawjson.Value, gate wire.Gate, replace wire.Replace) (wire.Step, *wire.List) {
	content := &wire.List{Items: message.Get("content")}
	for position, block := range content.Items.Items() {
		if content.IsFull() {
			break
		}
		if isCall(block) {
			call := open(block, gate)
			gate.Close(call)
			content.AddCall(position, call)
		} else if len(content.Calls) > 0 && isThinking(block) {
			content.AddThinking(position)
		}
	}
	return wire.Step{
		Calls:        content.Calls,
		TakesResults: content.Items.Present(),
		Rewrite:      func() []byte { return message.With("content", content.Rewrite(replace)) },
	}, content
}

func replaceBlock(block rawjson.Value, with wire.Replacement) rawjson.Value {
	return block.WithText("name", with.Name).With("input", rawjson.Value(with.Input))
}

func isThinking(block rawjson.Value) bool {
	kind := block.Get("type").Text()
	return kind == "thinking" || kind == "redacted_thinking"
}

// isCall is false for server_tool_use and mcp_tool_use blocks, which the provider runs itself.
func isCall(block rawjson.Value) bool { return block.Get("type").Text() == "tool_use" }

func open(block rawjson.Value, gate wire.Gate) *wire.Call {
	call := gate.Open()
	call.ID = block.Get("id").Text()
	call.AddName(block.Get("name").Text())
	// A stream opens each call with the input {}, which is only a placeholder. A call that gets no
	// other input is checked with {} anyway.
	if input := block.Get("input"); !input.IsObject() || len(rawjson.Trim(input[1:])) > 1 {
		call.AddInput(call.InputOf(input))
	}
	return call
}

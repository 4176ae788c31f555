package main

import (
	"fmt"
	"strings"
)

// api is how one model API streams a call.
type api struct {
	name, path string
	// ending is in the last event of a whole reply.
	ending string
	call   func(tool, input string) [][]byte
}

var (
	messages = api{
		name: "Messages", path: "/v1/messages", ending: "message_stop",
		call: func(tool, input string) [][]byte { return messagesReply(1, tool, input) },
	}
	apis = []api{
		messages,
		{name: "Chat Completions", path: "/v1/chat/completions", ending: "[DONE]", call: chatReply},
		{name: "Responses", path: "/v1/responses", ending: "response.completed", call: responsesReply},
	}
)

// fragments cuts an input into quoted pieces of 64 bytes.
func fragments(input string) (quoted []string) {
	for ; input != ""; input = input[min(64, len(input)):] {
		quoted = append(quoted, quote(input[:min(64, len(input))]))
	}
	return quoted
}

// padding differs from one event to the next, as the providers' does.
func padding(filler string, number int) string { return strings.Repeat(filler, number*7%13) }

func event(kind, fields string) []byte {
	return fmt.Appendf(nil, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields)
}

var textEvent = event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"the next few words "}`)

// messagesReply is text and then one call.
func messagesReply(textEvents int, tool, input string) [][]byte {
	events := [][]byte{
		event("message_start", `,"message":{"id":"msg_1","type":"message","role":"assistant",`+
			`"model":"claude-sonnet-4-6","content":[],"usage":{"input_tokens":9,"output_tokens":1}}`),
		event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`),
	}
	for range textEvents {
		events = append(events, textEvent)
	}
	events = append(events, event("content_block_stop", `,"index":0`),
		event("content_block_start",
			`,"index":1,"content_block":{"type":"tool_use","id":"toolu_x","name":"`+tool+`","input":{}}`))
	for i, fragment := range fragments(input) {
		events = append(events, event("content_block_delta",
			`,"index":1,"delta":{"type":"input_json_delta","partial_json":`+fragment+`}`+padding(" ", i)))
	}
	return append(events, event("content_block_stop", `,"index":1`),
		event("message_delta", `,"delta":{"stop_reason":"tool_use","stop_sequence":null},"usage":{"output_tokens":90}`),
		event("message_stop", ""))
}

func chatReply(tool, input string) (events [][]byte) {
	add := func(delta, finish string) {
		events = append(events, fmt.Appendf(nil, `data: {"id":"chatcmpl-1","object":"chat.completion.chunk",`+
			`"created":1700000000,"model":"gpt-5.5","choices":[{"index":0,"delta":%s,"finish_reason":%s}],`+
			`"obfuscation":%q}`+"\n\n", delta, finish, padding("x", len(events))))
	}
	add(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_x","type":"function",`+
		`"function":{"name":"`+tool+`","arguments":""}}]}`, "null")
	for _, fragment := range fragments(input) {
		add(`{"tool_calls":[{"index":0,"function":{"arguments":`+fragment+`}}]}`, "null")
	}
	add("{}", `"tool_calls"`)
	return append(events, []byte("data: [DONE]\n\n"))
}

// responsesReply sends the input four times: in pieces, and whole in each of the last three events.
func responsesReply(tool, input string) (events [][]byte) {
	add := func(kind, fields string) {
		events = append(events, event("response."+kind, fmt.Sprintf(`,"sequence_number":%d,%s`, len(events), fields)))
	}
	item := func(arguments string) string {
		return `{"type":"function_call","id":"fc_x","call_id":"call_x","name":"` + tool + `","arguments":` +
			quote(arguments) + `}`
	}
	const owner = `"item_id":"fc_x","output_index":0,`
	add("output_item.added", `"output_index":0,"item":`+item(""))
	for i, fragment := range fragments(input) {
		add("function_call_arguments.delta", owner+`"delta":`+fragment+`,"obfuscation":"`+padding("x", i)+`"`)
	}
	add("function_call_arguments.done", owner+`"arguments":`+quote(input))
	add("output_item.done", `"output_index":0,"item":`+item(input))
	add("completed", `"response":{"id":"resp_1","status":"completed","output":[`+item(input)+`]}`)
	return events
}

package consent

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// message is one entry of a conversation, in any of the APIs.
type message struct {
	role  string
	parts []part
	calls []guard.Call
	// isUnread says that it may be a call which the request does not spell out.
	isUnread bool
}

// part is a piece of a message's content.
type part struct {
	kind partKind
	// text is a JSON string.
	text rawjson.Value
}

type partKind uint8

const (
	// attachment is an image, a file, or anything else that is not known.
	attachment partKind = iota
	text
	toolResult
)

// members are those of a message, or of one of its parts, that are read.
type members struct {
	kind, role, name, namespace string
	text, content, input        rawjson.Value
	// function holds a call's name and input, and toolCalls is a list of objects that have one.
	function, toolCalls rawjson.Value
	isResult            bool
	// isMarker says that it only tells the provider where to cache.
	isMarker bool
}

func readMembers(object rawjson.Value) (m members) {
	object.Members(m.set)
	return m
}

func (m *members) set(key []byte, value rawjson.Value) {
	switch string(key) {
	case "type":
		m.kind = value.Text()
	case "role":
		m.role = value.Text()
	case "name":
		m.name = value.Text()
	case "namespace":
		m.namespace = value.Text()
	case "text":
		m.text = value
	case "content", "parts":
		m.content = value
	case "input", "arguments", "args", "action", "operation":
		m.input = value
	case "function", "custom", "functionCall", "function_call", "toolUse":
		m.function = value
	case "tool_calls":
		m.toolCalls = value
	case "functionResponse", "function_response", "toolResult", "tool_use_id":
		m.isResult = true
	case "cachePoint":
		m.isMarker = true
	}
}

func readMessage(raw rawjson.Value) message {
	top := readMembers(raw)
	m := message{role: top.role, isUnread: top.kind == "item_reference"}
	m.addCall(top)
	for _, entry := range top.toolCalls.Items() {
		m.addCall(readMembers(entry))
	}
	if top.content.IsString() {
		m.parts = []part{{kind: text, text: top.content}}
	}
	for _, item := range top.content.Items() {
		switch inner := readMembers(item); {
		case inner.isResult:
			m.parts = append(m.parts, part{kind: toolResult})
		case inner.text.IsString():
			m.parts = append(m.parts, part{kind: text, text: inner.text})
		case !inner.isMarker:
			m.parts = append(m.parts, part{kind: attachment})
			m.addCall(inner)
		}
	}
	return m
}

// addCall adds the call that the members make, if they make one.
func (m *message) addCall(from members) {
	isFreeText := strings.HasPrefix(from.kind, "custom")
	if from.function.IsObject() {
		from = readMembers(from.function)
	} else if from.kind != "tool_use" && !strings.HasSuffix(from.kind, "_call") {
		return
	}
	call := guard.Call{Tool: cmp.Or(from.name, from.kind), Input: from.input}
	if from.namespace != "" && from.namespace != "functions" {
		call.Tool = from.namespace + "__" + call.Tool
	}
	if from.input.IsString() && !isFreeText {
		if arguments := rawjson.Trim(rawjson.Unescape(from.input.Escaped())); arguments.IsObject() {
			call.Input = arguments
		}
	}
	if !rawjson.Value(call.Input).Present() || string(call.Input) == `""` && !isFreeText {
		call.Input = []byte("{}")
	}
	m.calls = append(m.calls, call)
}

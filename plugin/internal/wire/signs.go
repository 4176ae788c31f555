package wire

import (
	"bytes"
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// This file looks for signs of a call in what no API's package could read.

// MayHoldCall reports whether bytes that we could not read might be a call, or a piece of one, to a more
// forgiving reader. Others pass as they came.
func MayHoldCall(data []byte) bool {
	for _, marker := range []string{"tool_use", "toolUse", "partial_json", "_call", "functionCall", "arguments", `\u00`} {
		if bytes.Contains(data, []byte(marker)) {
			return true
		}
	}
	return false
}

// CallDetector is an API with its own test for a call. Its path also serves replies that come from no
// model, in which MayHoldCall would take ordinary words for a call.
type CallDetector interface {
	// MayHoldCall takes the place of the function of that name.
	MayHoldCall(data []byte) bool
}

// callWords are the keys and types by which the APIs mark a call.
var callWords = [...]string{
	"tool_calls", "toolCalls", "tool_call", "toolCall", "tool_call_delta", "tool_use", "toolUse",
	"function_call", "functionCall", "custom_tool_call",
}

func isCallWord(word []byte) bool { return slices.Contains(callWords[:], string(word)) }

// QuotesCallWord reports whether bytes that need not be JSON have such a word as a JSON string.
func QuotesCallWord(data []byte) bool {
	isQuoted := func(word string) bool { return bytes.Contains(data, []byte(`"`+word+`"`)) }
	return slices.ContainsFunc(callWords[:], isQuoted)
}

// HasCall reports whether valid JSON has what looks like a tool call, at any depth. It goes by keys and
// types alone, because a model's text may speak of anything.
func HasCall(data rawjson.Value) bool {
	var search callSearch
	scanner := rawjson.Scanner{Visitor: &search}
	scanner.Feed(data)
	return search.found
}

// callSearch implements rawjson.Visitor.
type callSearch struct {
	found bool
	// atCalls says that the last value began under a key that holds calls.
	atCalls bool
}

func (s *callSearch) Begin(_ int, key []byte, first byte) rawjson.Action {
	// A value that begins before that one has ended is inside it, so it is not empty.
	s.found, s.atCalls = s.found || s.atCalls, isCallWord(key)
	if string(key) == "type" && first == '"' {
		return rawjson.Read
	}
	return rawjson.Enter
}

func (s *callSearch) Piece(data []byte, _ bool) {
	s.found = s.found || isCallWord(rawjson.Value(data).Escaped())
}

func (s *callSearch) End(int) { s.atCalls = false }

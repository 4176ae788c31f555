package gemini

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// callKeys are the two spellings that a reader of Protocol Buffers' JSON takes. Google itself runs the
// parts executableCode and toolCall.
var callKeys = [...]string{"functionCall", "function_call"}

func (s *stream) readParts(items rawjson.Value) *wire.List {
	parts := &wire.List{Items: items}
	for position, part := range items.Items() {
		if call := s.readPart(part); call != nil {
			if parts.AddCall(position, call); parts.IsFull() {
				break
			}
		}
	}
	return parts
}

// readPart returns the call that a part makes or continues, or nil.
func (s *stream) readPart(part rawjson.Value) *wire.Call {
	function, other := part.Get(callKeys[0]), part.Get(callKeys[1])
	if !function.Present() {
		function, other = other, nil
	}
	if !function.Present() {
		return nil
	}
	name := function.Get("name").Text()
	continues := function.Get("willContinue").IsTrue() || function.Get("will_continue").IsTrue()
	call := s.unfinished
	if call == nil || name != "" || other.Present() {
		call = s.gate.Open()
		call.ID = function.Get("id").Text()
		call.AddName(name)
		call.AddInput(call.InputOf(function.Get("args")))
		// Arguments that are streamed by JSON path have no stated rule of assembly.
		if continues || hasPartialArgs(function) || other.Present() {
			call.Fail(wire.Ambiguous)
		}
		s.gate.Close(call)
	}
	if s.unfinished = nil; continues {
		s.unfinished = call
	}
	return call
}

func hasPartialArgs(function rawjson.Value) bool {
	return function.Get("partialArgs").HasItems() || function.Get("partial_args").HasItems()
}

// replacePart keeps the call's id, and the signature beside it, which Gemini wants back in the next request.
func replacePart(part rawjson.Value, with wire.Replacement) rawjson.Value {
	for _, key := range callKeys {
		function := part.Get(key)
		if !function.Present() {
			continue
		}
		if !function.Get("name").Present() && !function.Get("args").Present() {
			return nil // It only continues a call.
		}
		var replacement rawjson.Value
		if id := function.Get("id"); id.Present() {
			replacement = replacement.With("id", id)
		}
		part = part.With(key, replacement.WithText("name", with.Name).With("args", rawjson.Value(with.Input)))
	}
	return part
}

// textPart starts a paragraph, since Gemini CLI joins it to any text before it.
func textPart(text string) rawjson.Value { return rawjson.Value(nil).WithText("text", "\n\n"+text) }

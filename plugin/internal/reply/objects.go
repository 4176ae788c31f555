package reply

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// This file reads a run of JSON objects: Ollama's lines, or the array in which Gemini streams when it is
// not asked for events. An API's package sees each object as a server-sent event.

// separators stand between the objects, and keep their places.
const separators = " \t\r\n[,]"

func (r *Reply) cutObject(chunk []byte) []byte {
	if len(r.body) == 0 {
		if rest := bytes.TrimLeft(chunk, separators); len(rest) < len(chunk) {
			r.accept(bytes.Clone(chunk[:len(chunk)-len(rest)]), wire.Step{}, nil)
			return rest
		}
		if chunk[0] != '{' {
			r.form, r.midLine = afterDocument, true
			return chunk
		}
		r.scanner = rawjson.Scanner{Visitor: rawjson.Skipper{}}
	}
	return r.cutDocument(chunk, r.acceptObject)
}

func (r *Reply) acceptObject() {
	switch object := r.body; {
	case rawjson.Valid(object):
		r.body = nil
		r.acceptJSON(object, object)
	case r.mayHoldCall(object):
		r.giveUp("json", notJSON)
	default:
		r.accept(r.takePartial(), wire.Step{}, nil)
	}
}

// toObjects turns server-sent events into their data.
func toObjects(events []byte) (out []byte) {
	for event := range sse.Events(events) {
		out = append(out, event.Data...)
	}
	return out
}

// errorObject ends a run of objects in failure.
func (r *Reply) errorObject(message string) []byte {
	ending := "\n"
	if r.source.Transport == wire.Array {
		ending = "]"
	}
	return append(r.source.API.Error(502, message), ending...)
}

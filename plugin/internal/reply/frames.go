package reply

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/frames"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// This file reads Bedrock's event stream. An API's package sees each frame as a server-sent event, and
// what it writes is turned back into frames.

// chunkEvent is the frame in which InvokeModel sends one of the model's own events.
const chunkEvent = "chunk"

func (r *Reply) cutFrame(chunk []byte) []byte {
	frame, rest, err := r.frames.Next(chunk)
	switch {
	case errors.Is(err, frames.ErrTooLarge):
		r.giveUp("size", err.Error())
	case err != nil:
		r.giveUp("frame", err.Error())
	case frame != nil:
		r.acceptFrame(frame)
	}
	return rest
}

func (r *Reply) acceptFrame(frame *frames.Frame) {
	switch {
	case frame.IsFailure:
		r.accept(frame.Raw, wire.Step{Kind: wire.Failure}, nil)
	case r.source.Transport == wire.Chunks && frame.Name != chunkEvent:
		r.accept(frame.Raw, wire.Step{}, nil)
	default:
		r.acceptEventFrame(frame)
	}
}

func (r *Reply) acceptEventFrame(frame *frames.Frame) {
	switch data, ok := r.dataOf(frame); {
	case !ok:
		r.body = frame.Raw // Without enforcement, giveUp sends it on.
		r.giveUp("frame", frames.ErrDamaged.Error())
	case rawjson.Valid(data):
		r.acceptJSON(frame.Raw, data)
	default:
		r.accept(frame.Raw, r.garbled(data), nil)
	}
}

// dataOf fails on a payload that only a lenient client could read, since it may hide a call.
func (r *Reply) dataOf(frame *frames.Frame) (data []byte, ok bool) {
	payload := rawjson.Trim(frame.Payload)
	if len(payload) == 0 {
		payload = rawjson.Value("{}")
	}
	if !rawjson.Valid(payload) {
		return nil, false
	}
	if r.source.Transport == wire.NamedFrames {
		return rawjson.Value(nil).With(frame.Name, payload), true
	}
	encoded := payload.Get("bytes")
	data, err := base64.StdEncoding.AppendDecode(nil, rawjson.Unescape(encoded.Escaped()))
	return data, err == nil && encoded.IsString()
}

// flushFrame makes a stream that stops inside a frame end in an error, as it would have for the client.
func (r *Reply) flushFrame() {
	partial := r.frames.Flush()
	if len(partial) == 0 {
		return
	}
	if r.gate.HoldsCalls() {
		partial = exceptionFrame("Interlock got only a part of this reply's last frame.")
	}
	r.accept(partial, wire.Step{Kind: wire.Failure}, nil)
}

// toFrames turns server-sent events into frames.
func (r *Reply) toFrames(events []byte) (out []byte) {
	for event := range sse.Events(events) {
		switch {
		case len(bytes.TrimSpace(event.Data)) == 0:
			// AWS's SDKs pass over an event that they do not know, as others do over a comment.
			out = append(out, frames.Event("ping", []byte("{}"))...)
		case r.source.Transport == wire.Chunks:
			encoded := base64.StdEncoding.AppendEncode([]byte(`{"bytes":"`), event.Data)
			out = append(out, frames.Event(chunkEvent, slices.Concat(encoded, []byte(`"}`)))...)
		default:
			rawjson.Trim(event.Data).Members(func(name []byte, payload rawjson.Value) {
				out = append(out, frames.Event(string(name), payload)...)
			})
		}
	}
	return out
}

func exceptionFrame(message string) []byte {
	return frames.Exception("modelStreamErrorException", rawjson.Value(nil).WithText("message", message))
}

package reply

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// The APIs' packages read and write only server-sent events. This file translates for the replies that
// come as frames or as bare objects.

// acceptJSON takes an event that came as a frame or as a bare object. data is valid JSON, and raw is
// what the client gets unless the event is edited.
func (r *Reply) acceptJSON(raw, data []byte) {
	event := sse.FromJSON(data)
	asEvent := r.stream.Read(event)
	if asEvent.Kind == wire.Garbled {
		asEvent = r.garbled(data)
	}
	step := asEvent
	step.Rewrite = func() []byte { return r.encode(asEvent.Rewrite()) }
	r.accept(raw, step, func(_ []byte, results rawjson.Value) []byte {
		return r.encode(r.stream.AddResults(asEvent.Bytes(event.Raw), results))
	})
}

// encode writes server-sent events of our own as the reply writes its events.
func (r *Reply) encode(events []byte) []byte {
	switch r.form {
	case inFrames:
		return r.toFrames(events)
	case inObjects:
		return toObjects(events)
	default:
		return events
	}
}

// errorEvent ends the reply in failure.
func (r *Reply) errorEvent(message string) []byte {
	switch r.form {
	case document:
		return r.source.API.Error(502, message)
	case inFrames:
		return exceptionFrame(message)
	case inObjects:
		return r.errorObject(message)
	default:
		return r.source.API.ErrorEvent(message)
	}
}

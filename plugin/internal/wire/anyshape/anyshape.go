// Package anyshape reads the replies of endpoints that serve many vendors' models, each in its own shape:
// Bedrock's InvokeModel and Vertex AI's rawPredict. The reply itself says which API it speaks.
package anyshape

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
	"github.com/interlock-dev/interlock/plugin/internal/wire/messages"
)

// API implements wire.API for one reply.
type API struct {
	// API is Messages until the reply shows otherwise.
	wire.API
	recognised bool
}

// New returns an API that has seen nothing yet.
func New() *API { return &API{API: messages.API{}} }

// Error also has the message where AWS's SDKs look for it.
func (a *API) Error(status int, message string) rawjson.Value {
	return a.API.Error(status, message).WithText("message", message)
}

// MayHoldCall implements wire.CallDetector.
func (a *API) MayHoldCall(data []byte) bool {
	return a.recognised && wire.MayHoldCall(data) || wire.QuotesCallWord(data)
}

// Whole implements wire.API.
func (a *API) Whole(body rawjson.Value, gate wire.Gate) wire.Step {
	if !a.recognise(body, nil, gate) {
		return unknown(body)
	}
	return a.API.Whole(body, gate)
}

// Stream implements wire.API.
func (a *API) Stream(gate wire.Gate) wire.Stream { return &stream{api: a, gate: gate} }

func (a *API) recognise(data rawjson.Value, eventName []byte, gate wire.Gate) bool {
	api := shapeOf(data, eventName)
	if api != nil {
		a.API, a.recognised = api, true
		gate.SetAPI(api.Name())
	}
	return api != nil
}

// unknown lets text, images and embeddings pass.
func unknown(data rawjson.Value) wire.Step {
	if wire.HasCall(data) {
		return wire.Step{Kind: wire.UnknownCall}
	}
	return wire.Step{}
}

// stream hands all events to the API of the first one that it recognises.
type stream struct {
	api   *API
	gate  wire.Gate
	known wire.Stream
}

func (s *stream) Read(event sse.Event) wire.Step {
	if s.known != nil {
		return s.known.Read(event)
	}
	data := rawjson.Trim(event.Data)
	switch {
	case s.api.recognise(data, event.Name, s.gate):
		s.known = s.api.API.Stream(s.gate)
		return s.known.Read(event)
	case !rawjson.Valid(data):
		return wire.Step{Kind: wire.Garbled}
	}
	return unknown(data)
}

// SkipText implements wire.TextSkipper.
func (s *stream) SkipText(chunk []byte) int {
	if skipper, ok := s.known.(wire.TextSkipper); ok {
		return skipper.SkipText(chunk)
	}
	return 0
}

func (s *stream) End() bool { return s.known != nil && s.known.End() }

func (s *stream) AddResults(raw []byte, results rawjson.Value) []byte {
	return s.known.AddResults(raw, results)
}

package responses

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

func (s *stream) readResponse(e *event) wire.Step {
	step := s.readOutput(e.response)
	rewriteResponse := step.Rewrite
	step.Rewrite = func() []byte { return e.with("response", rewriteResponse()) }
	switch e.kind {
	case "response.completed", "response.incomplete":
		step.TakesResults, step.Last, s.completed = true, true, e.kind == "response.completed"
	case "response.failed":
		step.Kind = wire.Failure
	}
	return step
}

// readOutput checks the calls in a response object.
func (s *stream) readOutput(response rawjson.Value) wire.Step {
	type listed struct {
		item
		call *wire.Call
	}
	var step wire.Step
	var output rawjson.Value
	response.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "output":
			output = member
		case wire.ResultsKey:
			step.HasResults = member.Present()
		}
	})
	copies := map[int]listed{}
	seen := map[*tracked]bool{}
	for i, raw := range output.Items() {
		if len(copies) > wire.MaxCalls {
			break
		}
		it, isCall := s.readItem(raw, nil)
		if !isCall {
			continue
		}
		t := s.addCopy(it, s.byID[it.id], nil)
		if seen[t] {
			// An item that is listed twice runs twice, so the second is a call of its own with the
			// same id.
			t = s.addCopy(it, s.open(nil, "", it.kind == customCall), nil)
		}
		seen[t] = true
		s.gate.Close(t.call())
		copies[i], step.Calls = listed{it, t.call()}, append(step.Calls, t.call())
	}
	step.Rewrite = func() []byte {
		return response.With("output", output.EditItems(func(i int, raw rawjson.Value) rawjson.Value {
			switch c, isCall := copies[i]; {
			case !isCall || c.call.State == wire.Released:
				return raw
			case c.call.State == wire.Replaced:
				return c.replaced(c.call, c.call.Replacement.Input)
			}
			return nil
		}))
	}
	return step
}

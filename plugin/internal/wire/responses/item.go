package responses

import (
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

const (
	functionCall = "function_call"
	customCall   = "custom_tool_call"
)

// item is one copy of a call that the client runs.
type item struct {
	raw        rawjson.Value
	kind       string
	id, callID string
	names      []string
	input      rawjson.Value
}

// readItem is false for messages, reasoning and the tools that the provider runs.
func readItem(raw rawjson.Value) (item, bool) {
	it := item{raw: raw, kind: raw.Get("type").Text()}
	switch it.kind {
	case functionCall:
		it.names, it.input = namesOf(raw), raw.Get("arguments")
	case customCall:
		it.names, it.input = namesOf(raw), raw.Get("input")
	case "local_shell_call", "shell_call":
		it.names, it.input = []string{it.kind}, raw.Get("action")
	case "apply_patch_call":
		it.names, it.input = []string{it.kind}, raw.Get("operation")
	default:
		return item{}, false
	}
	it.id, it.callID = raw.Get("id").Text(), raw.Get("call_id").Text()
	return it, true
}

// namesOf keeps a tool in another namespace from passing as the client's own
// tool of that name, and still checks it as one.
func namesOf(raw rawjson.Value) []string {
	name := raw.Get("name").Text()
	if name == "" {
		return nil
	}
	if namespace := raw.Get("namespace").Text(); namespace != "" && namespace != "functions" {
		return []string{namespace + "__" + name, name}
	}
	return []string{name}
}

// describe gives the call the id and the names of this copy.
func (it item) describe(call *wire.Call) {
	if call.ID == "" {
		call.ID = it.callID
	} else if it.callID != "" && it.callID != call.ID {
		call.ClientsDiffer = true
	}
	if call.FreeText != (it.kind == customCall) {
		call.Fail(wire.Ambiguous)
	}
	for _, name := range it.names {
		call.AddName(name)
	}
}

// repeats reports whether the decision on the call also covers this copy.
func (it item) repeats(call *wire.Call) bool {
	if call.State == wire.Replaced || call.State == wire.Dropped {
		return true
	}
	input := call.InputOf(it.input)
	return call.FreeText == (it.kind == customCall) && it.callID == call.ID &&
		!slices.ContainsFunc(it.names, func(name string) bool { return !slices.Contains(call.Names, name) }) &&
		(len(input) == 0 || call.HasInput(input))
}

// replaced is this copy of a replaced call. The copy that opens a stream's
// call has no input yet.
func (it item) replaced(call *wire.Call, input string) rawjson.Value {
	raw := it.raw
	if it.kind != functionCall && it.kind != customCall {
		// A built-in tool has no name to change, so it becomes a function call.
		raw = rawjson.Value(nil).WithText("type", functionCall)
		for _, key := range []string{"id", "call_id", "status"} {
			if member := it.raw.Get(key); member != nil {
				raw = raw.With(key, member)
			}
		}
	}
	key := "arguments"
	if it.kind == customCall {
		key = "input"
	}
	return raw.WithText("name", call.Replacement.Name).WithText(key, input)
}

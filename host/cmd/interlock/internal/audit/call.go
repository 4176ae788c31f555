package audit

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// A record shows a call as [grant.Describe] writes it: free text, or "name: value" for each argument.
// The patterns are compiled on first use, since the hook is the same program and must start quickly.
var (
	argumentStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([\pL\w.$@/-]+): `) })
	fileContent   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\(\d+ bytes, not logged\)$`) })
)

var (
	errMasked     = errors.New("the log holds it only with a secret masked")
	errIncomplete = errors.New("the log does not hold all of it")
)

// mostArguments bounds the readings that are tried.
const mostArguments = 64

// CallOf reads a stopped call back from its record, less what it would put in a file.
func CallOf(r record.Record) (guard.Call, error) {
	if r.Fingerprint == "" {
		return bareCommand(r)
	}
	if call, found := ExactCall(r); found {
		return call, nil
	}
	starts := argumentStart().FindAllStringSubmatchIndex(r.Call, mostArguments)
	switch input, lacksContent := readArguments(r.Call, starts, true); {
	case strings.Contains(r.Call, redact.Mask):
		return guard.Call{}, errMasked
	case lacksContent && !strings.HasSuffix(r.Call, "…"):
		// Without the content there is no fingerprint to compare, and only the path matters.
		return guard.Call{Tool: r.Tool, Input: input}, nil
	}
	return guard.Call{}, errIncomplete
}

// ExactCall finds the call of a record that holds all of it. A line of a value may look like the next argument,
// and a number like a string, so the fingerprint says which reading is right.
func ExactCall(r record.Record) (_ guard.Call, found bool) {
	if r.Fingerprint == "" {
		return guard.Call{}, false
	}
	for input := range readings(r.Call) {
		if call := (guard.Call{Tool: r.Tool, Input: input}); isOfCall(r, call) {
			return call, true
		}
	}
	return guard.Call{}, false
}

// readings yields the inputs that a call's text may stand for, the likeliest first.
func readings(text string) iter.Seq[[]byte] {
	starts := argumentStart().FindAllStringSubmatchIndex(text, mostArguments)
	return func(yield func([]byte) bool) {
		// The longest value comes last, so that is where lines that only look like arguments mostly are.
		for n := range starts {
			for _, typed := range []bool{true, false} {
				if input, _ := readArguments(text, starts[:n+1], typed); !yield(input) {
					return
				}
			}
		}
		if yield(rawjson.Quote(text)) {
			yield([]byte(text))
		}
	}
}

// bareCommand reads what [grant.DescribeCommand] wrote.
func bareCommand(r record.Record) (guard.Call, error) {
	name, command, found := strings.Cut(r.Call, ": ")
	switch {
	case strings.Contains(command, redact.Mask):
		return guard.Call{}, errMasked
	case !found || strings.HasSuffix(command, "…"):
		return guard.Call{}, errIncomplete
	}
	return guard.Call{Tool: r.Tool, Input: rawjson.Value(nil).WithText(name, command)}, nil
}

// WholeCommand is the shell command of which the record's subject may be only a part. It is empty if the
// record holds none.
func WholeCommand(r record.Record) string {
	// No reading of a masked or cut call can be right, and to try them all is slow.
	if r.Call != "" && !strings.Contains(r.Call, redact.Mask) && !strings.HasSuffix(r.Call, "…") {
		if call, err := CallOf(r); err == nil {
			var input struct{ Command, Cmd string }
			_ = json.Unmarshal(call.Input, &input) // Any other input has no command.
			return cmp.Or(input.Command, input.Cmd)
		}
	}
	// Where the command ends is not known, so the arguments after it come along, rather than a part be hidden.
	for _, start := range argumentStart().FindAllStringSubmatchIndex(r.Call, mostArguments) {
		if name := r.Call[start[2]:start[3]]; name == "command" || name == "cmd" {
			return r.Call[start[1]:]
		}
	}
	return ""
}

// isOfCall reports whether the record's fingerprint is that of the call. Under log.identity_header it takes
// in the identity, even an empty one.
func isOfCall(r record.Record, call guard.Call) bool {
	forAll := grant.Fingerprint(call, r.Dir)
	return r.Fingerprint == forAll || r.Fingerprint == grant.ForIdentity(forAll, r.Identity)
}

// readArguments gives a tool's input. typed takes a value that looks like JSON for that, and not for a string.
func readArguments(text string, starts [][]int, typed bool) (input []byte, lacksContent bool) {
	arguments := map[string]json.RawMessage{}
	for i, start := range starts {
		name, value := text[start[2]:start[3]], text[start[1]:]
		if i+1 < len(starts) {
			value = text[start[1] : starts[i+1][0]-1]
		}
		switch {
		case fileContent().MatchString(value):
			lacksContent = true
		case typed && json.Valid([]byte(value)) && value[0] != '"':
			arguments[name] = json.RawMessage(value)
		default:
			arguments[name], _ = json.Marshal(value)
		}
	}
	input, _ = json.Marshal(arguments) // Each value is valid JSON.
	return input, lacksContent
}

package evaluator

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// MaxReplyBytes is the largest reply that a judge reads.
const MaxReplyBytes = 1 << 20

const maxReasonBytes = 4 << 10

func failure(reason string) Result {
	return Result{Verdict: Indeterminate, Reason: reason, Failed: true}
}

// readReply hands a well-formed reply to read. The body of an error is left
// out of the reason, since some servers echo the key there.
func readReply(status int, body []byte, read func(object) Result) Result {
	if status != 200 {
		return failure("evaluator answered with status " + strconv.Itoa(status))
	}
	if len(body) > MaxReplyBytes {
		return failure("evaluator reply is too large")
	}
	reply := parseObject(body)
	if reply == nil {
		return failure("evaluator reply is not a JSON object")
	}
	if reply.has("error") {
		return failure("evaluator reported an error")
	}
	result := read(reply)
	result.Reason = redact.Excerpt(result.Reason, maxReasonBytes)
	if len(result.Reason) > maxReasonBytes {
		result.Reason = strings.ToValidUTF8(result.Reason[:maxReasonBytes], "")
	}
	return result
}

// object is a JSON object whose keys match exactly. A struct would also take
// "Verdict", and the last of two verdicts.
type object map[string]json.RawMessage

// parseObject is nil for anything but one object with distinct keys.
func parseObject(raw []byte) object {
	members, _ := decode[object](raw)
	if members == nil {
		return nil
	}
	written := 0
	rawjson.Trim(raw).Members(func([]byte, rawjson.Value) { written++ })
	if written != len(members) {
		return nil
	}
	return members
}

// decode reports false for null, an absent value and the wrong type.
func decode[T any](raw json.RawMessage) (T, bool) {
	var value *T
	if err := json.Unmarshal(raw, &value); err != nil || value == nil {
		var zero T
		return zero, false
	}
	return *value, true
}

// has reports whether a member is present and not empty.
func (o object) has(key string) bool {
	switch string(o[key]) {
	case "", "null", `""`:
		return false
	}
	return true
}

func (o object) text(key string) string {
	text, _ := decode[string](o[key])
	return text
}

func (o object) object(key string) object { return parseObject(o[key]) }

func (o object) list(key string) []json.RawMessage {
	items, _ := decode[[]json.RawMessage](o[key])
	return items
}

func (o object) probability(key string) (float64, bool) {
	p, ok := decode[float64](o[key])
	return p, ok && isProbability(p)
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }

package evaluator

import (
	"strconv"
	"strings"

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

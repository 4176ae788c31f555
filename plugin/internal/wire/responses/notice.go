package responses

import (
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
)

// withNotice adds a message for the user to the event that finishes a replaced call. Only Codex is sent one.
// It shows an item from that one event, and goes by no index, so nothing is renumbered.
//
// OpenAI refuses a history in which its sealed reasoning is not followed by the item that it led to, so there
// the message comes after the call. Servers that convert to another API need it before.
func withNotice(done []byte, notice string, followsSealedReasoning bool) []byte {
	if notice == "" {
		return done
	}
	const kind = "response.output_item.done"
	message := sse.Frame(kind, []byte(`{"type":"`+kind+`","item":{"type":"message","role":"assistant",`+
		`"content":[{"type":"output_text","text":`+string(rawjson.Quote(notice))+`}]`+
		phaseOf(followsSealedReasoning)+`}}`))
	if followsSealedReasoning {
		return slices.Concat(done, message)
	}
	return slices.Concat(message, done)
}

// phaseOf keeps OpenAI's models from taking the message for a final answer. Other servers may not know the field.
func phaseOf(isOpenAI bool) string {
	if isOpenAI {
		return `,"phase":"commentary"`
	}
	return ""
}

func isSealedReasoning(item rawjson.Value) bool {
	return len(item.Get("encrypted_content").Escaped()) > 0
}

package grant

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// HandOver is what a gateway tells the hook of a call that it has let through. The hook may get that call
// under another name, without its leading cd, or as one command out of a program in code mode.
func HandOver(r record.Record) string { return finding(r) + withoutSpacing(r.Call) }

// WasHandedOver reports whether the hook's call has the same finding as the gateway's, and nothing that the
// user was not shown.
func WasHandedOver(handOver string, r record.Record, call guard.Call) bool {
	own := r.Call
	if command := rawjson.Value(call.Input).Get("command"); command.IsString() {
		own = redact.Call(command.Text(), maxDescriptionRunes)
	}
	shown, isSameFinding := strings.CutPrefix(handOver, finding(r))
	return isSameFinding && !strings.HasSuffix(own, "…") && strings.Contains(shown, withoutSpacing(own))
}

func finding(r record.Record) string {
	return hashOf([]byte(r.Rule), []byte(r.Project), []byte(r.Subject))
}

// withoutSpacing leaves out what differs between a command and the same command in a JavaScript string.
func withoutSpacing(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\n`, ""), `\t`, "")
	return strings.Join(strings.Fields(strings.ReplaceAll(text, `\`, "")), "")
}

package transcripts

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// LoggedCommand is an allowed shell call as far as its record shows it, which may be cut or redacted.
// It reports false for any other tool.
func LoggedCommand(r record.Record) (Call, bool) {
	argument, isShell := commandArguments[r.Tool]
	input := rawjson.Value(nil).WithText(argument, r.Subject)
	return Call{Call: guard.Call{Tool: r.Tool, Input: input}, Workspace: r.Project, Dir: r.Dir}, isShell
}

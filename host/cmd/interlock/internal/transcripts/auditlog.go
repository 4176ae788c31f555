package transcripts

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// commandArguments maps the shell tools whose subject is their command to the argument that holds it.
var commandArguments = map[string]string{
	"Bash": "command", "bash": "command", "PowerShell": "command", "shell_command": "command",
	"run_shell_command": "command", "exec_command": "cmd",
}

func (f *file) readStoredRecord(line []byte) {
	var r record.Record
	if json.Unmarshal(line, &r) != nil {
		f.brokenLines++
		return
	}
	f.emitRecord(r)
}

// readGatewayLine reports whether a line of a proxy's own log held a decision.
func (f *file) readGatewayLine(line []byte) (found bool) {
	if !bytes.Contains(line, []byte(record.Marker)) {
		return false
	}
	// Neither the reader nor the visitor can fail.
	_, _ = audit.Scan(context.Background(), bytes.NewReader(line), audit.Filter{}, func(r record.Record) error {
		if f.source == "" {
			f.brokenLines = 0 // They were the proxy's other messages.
		}
		found, f.source = true, AuditLog
		f.emitRecord(r)
		return nil
	})
	return found
}

func (f *file) emitRecord(r record.Record) {
	if r.Source == audit.SourceUser || r.Outcome == record.Masked {
		return
	}
	call := Call{
		Call: guard.Call{Tool: r.Tool, Input: loggedInput(r)}, Workspace: r.Project, Dir: r.Dir,
		Origin: Origin{Line: f.line, Time: r.Time.UTC()},
	}
	if call.Input == nil {
		call.Recorded = &guard.Decision{
			Verdict: guard.Verdict(r.Verdict), Cleared: r.Outcome == record.Cleared, Rule: r.Rule, Subject: r.Subject,
		}
	}
	moment := strings.Join([]string{r.Time.Format(time.RFC3339Nano), r.Source, r.RequestID, r.Subject}, " ")
	f.emit(call, identity{moment: moment})
}

// loggedInput puts a call's input together again, or gives nil where the record holds too little of it.
func loggedInput(r record.Record) []byte {
	if r.Call != "" {
		call, _ := audit.ExactCall(r)
		return call.Input
	}
	// The subject of a stopped call is only the part that a rule matched.
	call, isShell := LoggedCommand(r)
	if isShell && r.Subject != "" && !IsPartial(r.Subject) && r.Verdict == string(guard.Allow) {
		return call.Input
	}
	return nil
}

// LoggedCommand is an allowed shell call as far as its record shows it. It reports false for any other tool.
func LoggedCommand(r record.Record) (Call, bool) {
	argument, isShell := commandArguments[r.Tool]
	input := rawjson.Value(nil).WithText(argument, r.Subject)
	return Call{Call: guard.Call{Tool: r.Tool, Input: input}, Workspace: r.Project, Dir: r.Dir}, isShell
}

// IsPartial reports whether a record's subject was cut or redacted.
func IsPartial(subject string) bool {
	return strings.Contains(subject, "…") || strings.Contains(subject, redact.Mask)
}

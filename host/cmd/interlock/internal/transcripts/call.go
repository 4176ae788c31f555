// Package transcripts reads past tool calls and their results from the histories that agents keep, and calls
// from the audit log. It only reads: it starts no program, takes no lock and creates no file.
package transcripts

import (
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/standin"
)

// The kinds of history.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Opencode   = "opencode"
	AuditLog   = "audit-log"
)

// Call is one past tool call.
type Call struct {
	guard.Call
	// Source is the kind of history that held it.
	Source string
	// Workspace is where its session began, and Dir where the shell was. Either may be empty.
	Workspace, Dir string
	Origin         Origin
	// Recorded is set, in place of Input, when the history holds a decision and too little of the call to judge it.
	Recorded *guard.Decision
}

// Origin says where a call was found.
type Origin struct {
	File string `json:"file"`
	// Line is 0 in a database or a JSON document, where Session names the place.
	Line    int       `json:"line,omitempty"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time,omitzero"`
}

func parseTime(text rawjson.Value) time.Time {
	at, _ := time.Parse(time.RFC3339, text.Text()) // A call without a time is still a call.
	return at.UTC()
}

// replacement returns the decision behind a call that a gateway put in place of the model's own, or nil.
func replacement(call guard.Call) *guard.Decision {
	found, isStandIn := standin.Read(call)
	if !isStandIn {
		return nil
	}
	if rule := found.Fields.Get("rule").Text(); rule != "" {
		d := &guard.Decision{Verdict: guard.Deny, Rule: rule, Subject: found.Fields.Get("asked").Text()}
		if worded := parseExplanation(found.Fields.Get("reason").Text()); worded != nil {
			d.Verdict = worded.Verdict
		}
		return d
	}
	if d := parseExplanation(found.Sentence); d != nil || !found.IsBlockedTool {
		return d
	}
	return &guard.Decision{Verdict: guard.Deny, Rule: found.NameEnd}
}

// parseExplanation reads the sentence of guard.Decision.Explanation, and the call that a gateway adds to it.
func parseExplanation(sentence string) *guard.Decision {
	verdict := guard.Deny
	rest, found := strings.CutPrefix(sentence, "Interlock blocked this call (")
	if !found {
		verdict = guard.Ask
		rest, found = strings.CutPrefix(sentence, "Interlock needs the user's consent for this call (")
	}
	if !found {
		return nil
	}
	rule, rest, _ := strings.Cut(rest, ")")
	_, subject, _ := strings.Cut(rest, " The call was: ")
	subject, _, _ = strings.Cut(subject, "\n")
	return &guard.Decision{Verdict: verdict, Rule: rule, Subject: subject}
}

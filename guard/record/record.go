// Package record defines the decision record: one JSON object that says what
// the guard decided about a call, and what became of the call.
//
// The audit log holds one record on each line, which [encoding/json] reads. A
// gateway writes its records to the proxy's own log, where [FromLogLine] finds
// them. A program that calls [guard.Check] itself makes one with [New].
//
// Later releases may add fields, so a reader should ignore those that it does
// not know.
package record

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/interlock-dev/interlock/guard"
)

// Version is the version of the format that this release writes.
const Version = 1

// Marker comes before a record in a proxy's log.
const Marker = "interlock-decision "

// Outcome is what became of a call. It can differ from the verdict, because a
// denial may be only monitored, or lifted by the user.
type Outcome string

const (
	// Stopped means that the call never reached the agent in a form that it could run.
	Stopped Outcome = "stopped"
	// Asked means that the hook left the call to the user.
	Asked Outcome = "asked"
	// Monitored means that the call went through, and enforcement would have stopped it.
	Monitored Outcome = "monitored"
	// Flagged means that the denial was reported to the client, and the call was not replaced.
	Flagged Outcome = "flagged"
	// Granted means that the user allowed the call once.
	Granted Outcome = "granted"
	// Unjudged means that no rule matched, and the call went through without the verdict that a model
	// judge was to give.
	Unjudged Outcome = "unjudged"
	// Allowed means that the call was checked and no rule matched. It is not approval.
	Allowed Outcome = "allowed"
	// Cleared means that the call was checked, understood in full, and found to be routine.
	Cleared Outcome = "cleared"
	// Masked is about a call's result, and is no decision on the call: secrets in it were kept from the model.
	Masked Outcome = "masked"
)

// VerdictMask is the verdict in a record whose outcome is [Masked].
const VerdictMask = "mask"

// Record is one decision. It redacts nothing itself: whoever sets a field must
// keep secrets out of it.
type Record struct {
	// Version is the version of the format.
	Version int `json:"v"`
	// Time is when the decision was made, in UTC.
	Time time.Time `json:"ts"`
	// Source is "gateway", "hook", or "user" for the making of a grant.
	Source string `json:"source"`
	// Agent names the agent that made the call, such as "claude-code".
	Agent string `json:"agent,omitempty"`
	// API is the model API in which a gateway saw the call.
	API string `json:"api,omitempty"`
	// RequestID is the id that the proxy gave to the request.
	RequestID string `json:"request_id,omitempty"`
	// Identity is the value of the header that a gateway's log.identity_header names.
	Identity string `json:"identity,omitempty"`
	// Profile names the profile of a gateway's config under which the call was judged.
	Profile string `json:"profile,omitempty"`
	// Conversation is the agent's own id for the conversation, if it sends one.
	Conversation string `json:"conversation,omitempty"`
	// Model is the model that the agent asked for.
	Model string `json:"model,omitempty"`
	// Project is the root of the workspace.
	Project string `json:"project,omitempty"`
	// Dir is the directory in which the call would run.
	Dir string `json:"dir,omitempty"`
	// Tool is the tool's name, such as "Bash".
	Tool string `json:"tool"`
	// Subject is a short, redacted copy of the command or path.
	Subject string `json:"subject,omitempty"`
	// Verdict is "allow", "ask" or "deny", or else [VerdictMask].
	Verdict string `json:"verdict"`
	// Outcome is what became of the call.
	Outcome Outcome `json:"outcome"`
	// Rule is the id of the rule that matched, such as "git.reset-hard".
	Rule string `json:"rule,omitempty"`
	// Stage is the [guard.Stage] that decided.
	Stage string `json:"stage,omitempty"`
	// Level is the safety level that was in force.
	Level string `json:"level,omitempty"`
	// Reason says why the rule stops such calls, or why the call is Unjudged.
	Reason string `json:"reason,omitempty"`
	// SaferWay says what to do instead.
	SaferWay string `json:"safer_way,omitempty"`
	// Judge is set for a call that a model judge was to decide. It is the verdict ("allow", "deny" or
	// "indeterminate"), or else "error", "timeout" or "skipped".
	Judge string `json:"judge,omitempty"`
	// JudgeReason is the judge's own words, or what was wrong with its answer. A model wrote it, so it
	// is not to be trusted.
	JudgeReason string `json:"judge_reason,omitempty"`
	// Fingerprint identifies the exact call. It is set when the user may allow the call once.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Call is the whole call, for the user to read before allowing it. With no Fingerprint, it is only the
	// shell command of a denial, of which Subject may be a part.
	Call string `json:"call,omitempty"`
	// Grant is the id of the grant that was made, or that the call used up.
	Grant string `json:"grant,omitempty"`
	// Copy is the id of the copy that was kept before the call, for `interlock undo`.
	Copy string `json:"copy,omitempty"`
	// NotKept says what the call may destroy that no copy holds.
	NotKept string `json:"not_kept,omitempty"`

	// Kind names the kind of the secrets that were Masked, such as "github-token".
	Kind string `json:"kind,omitempty"`
	// Secrets counts the different secrets of that kind in the result.
	Secrets int `json:"secrets,omitempty"`
}

// New starts the record of a decision. The caller adds what a decision does
// not hold: the time, the source, the tool, and who made the call and where.
//
// The outcome is that of plain enforcement: Cleared, Allowed, or else Stopped.
// A caller that asks the user, or only monitors, sets another.
func New(d guard.Decision) Record {
	outcome := Stopped
	switch {
	case d.Verdict == guard.Allow && d.Cleared:
		outcome = Cleared
	case d.Verdict == guard.Allow:
		outcome = Allowed
	}
	return Record{
		Version:  Version,
		Subject:  d.Subject,
		Verdict:  string(d.Verdict),
		Outcome:  outcome,
		Rule:     d.Rule,
		Stage:    string(d.Stage),
		Level:    string(d.Level),
		Reason:   d.Reason,
		SaferWay: d.SaferWay,
	}
}

// LogLine is the record as a gateway logs it: Marker, and then the JSON.
func (r Record) LogLine() string {
	data, _ := json.Marshal(r) // Strings, an int and a clock's time always encode.
	return Marker + string(data)
}

// FromLogLine reads the record in a line of a proxy's text log, whatever the
// proxy has put before and after it. It reports false if the line has none.
func FromLogLine(line []byte) (Record, bool) {
	var r Record
	_, data, found := bytes.Cut(line, []byte(Marker))
	if !found || json.NewDecoder(bytes.NewReader(data)).Decode(&r) != nil {
		return Record{}, false
	}
	return r, r.Version > 0
}

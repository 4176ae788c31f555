// Package record defines the decision line that the module logs and the audit
// log stores.
package record

import (
	"bytes"
	"encoding/json"
	"time"
)

// Version is the format that this release writes.
const Version = 1

// Marker comes before a record in a host's log.
const Marker = "interlock-decision "

// Outcome is what became of a call.
type Outcome string

// Only a call that was judged is Allowed or Cleared.
const (
	Stopped   Outcome = "stopped"
	Asked     Outcome = "asked"     // the hook left it to the user
	Monitored Outcome = "monitored" // enforcement would have stopped it
	Flagged   Outcome = "flagged"   // reported to the client, and not replaced
	Granted   Outcome = "granted"   // the user allowed it once
	Allowed   Outcome = "allowed"
	Cleared   Outcome = "cleared"
)

// Record is one decision. Its text is redacted before it gets here.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"ts"`
	// Source is "gateway", "hook", or "user" for the making of a grant.
	Source    string `json:"source"`
	Agent     string `json:"agent,omitempty"`
	API       string `json:"api,omitempty"`
	RequestID string `json:"request_id,omitempty"`
	Identity  string `json:"identity,omitempty"`
	Project   string `json:"project,omitempty"`
	Dir       string `json:"dir,omitempty"`
	Tool      string `json:"tool"`
	Subject   string `json:"subject,omitempty"`
	// Verdict is "allow", "ask" or "deny".
	Verdict  string  `json:"verdict"`
	Outcome  Outcome `json:"outcome"`
	Rule     string  `json:"rule,omitempty"`
	Stage    string  `json:"stage,omitempty"`
	Level    string  `json:"level,omitempty"`
	Reason   string  `json:"reason,omitempty"`
	SaferWay string  `json:"safer_way,omitempty"`
	// Fingerprint is set when the user may allow the call once.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Call is the whole call, for the user to read before allowing it. It is set with Fingerprint.
	Call string `json:"call,omitempty"`
	// Grant is the id of the grant that the call used up.
	Grant string `json:"grant,omitempty"`
}

// LogLine is the record as the module hands it to its host.
func (r Record) LogLine() string {
	data, _ := json.Marshal(r) // only strings, an int and a time
	return Marker + string(data)
}

// FromLogLine finds a record after whatever prefix the host put on the line.
func FromLogLine(line []byte) (Record, bool) {
	var r Record
	_, data, found := bytes.Cut(line, []byte(Marker))
	if !found || json.NewDecoder(bytes.NewReader(data)).Decode(&r) != nil {
		return Record{}, false
	}
	return r, r.Version > 0
}

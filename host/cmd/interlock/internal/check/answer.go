// Package check is the JSON form of `interlock check`, for one call or a batch of them.
package check

import (
	"encoding/json"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Answer is a decision as JSON.
type Answer struct {
	ID       json.RawMessage `json:"id,omitempty"`
	Verdict  guard.Verdict   `json:"verdict"`
	Cleared  bool            `json:"cleared"`
	Rule     string          `json:"rule"`
	Stage    guard.Stage     `json:"stage"`
	Reason   string          `json:"reason"`
	Level    policy.Level    `json:"level,omitempty"`
	Intent   policy.Intent   `json:"intent,omitempty"`
	SaferWay string          `json:"safer_way,omitempty"`
	Micros   int64           `json:"micros"`
	// Error is set when the line could not be checked. The verdict is then deny.
	Error string `json:"error,omitempty"`
}

// Timed makes a decision, and reports it with the time that it took.
func Timed(decide func() guard.Decision) Answer {
	start := time.Now()
	d := decide()
	return Answer{
		Verdict: d.Verdict, Cleared: d.Cleared, Rule: d.Rule, Stage: d.Stage, Reason: d.Reason,
		Level: d.Level, Intent: d.Intent, SaferWay: d.SaferWay, Micros: time.Since(start).Microseconds(),
	}
}

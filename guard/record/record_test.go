package record_test

import (
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
)

func TestFormatIsStable(t *testing.T) {
	r := record.New(guard.Decision{
		Verdict: guard.Deny, Rule: "a.b", Stage: guard.StageCommandAnalysis, Level: policy.Strict,
		Reason: "Why.", SaferWay: "How.", Subject: "x",
	})
	r.Time, r.Source, r.Tool = time.Date(2026, 3, 1, 14, 30, 0, 0, time.UTC), "gateway", "Bash"
	r.Agent, r.API, r.RequestID, r.Identity = "codex", "responses", "7", "dev"
	r.Project, r.Dir = "/p", "/p/d"
	r.Fingerprint, r.Call, r.Grant = "f", "command: x", "g"

	const want = `interlock-decision {"v":1,"ts":"2026-03-01T14:30:00Z","source":"gateway","agent":"codex",` +
		`"api":"responses","request_id":"7","identity":"dev","project":"/p","dir":"/p/d","tool":"Bash",` +
		`"subject":"x","verdict":"deny","outcome":"stopped","rule":"a.b","stage":"command-analysis",` +
		`"level":"strict","reason":"Why.","safer_way":"How.","fingerprint":"f","call":"command: x","grant":"g"}`
	if got := r.LogLine(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if back, ok := record.FromLogLine([]byte("[wasm] " + want + " (thread 1)")); !ok || back != r {
		t.Errorf("read back as %+v, %v", back, ok)
	}
}

func TestOnlyAnAllowedCallReadsAsCleared(t *testing.T) {
	for _, c := range []struct {
		decision guard.Decision
		want     record.Outcome
	}{
		{guard.Decision{Verdict: guard.Allow, Cleared: true}, record.Cleared},
		{guard.Decision{Verdict: guard.Allow}, record.Allowed},
		{guard.Decision{Verdict: guard.Ask}, record.Stopped},
		{guard.Decision{Verdict: guard.Deny, Cleared: true}, record.Stopped},
		{guard.Decision{}, record.Stopped},
	} {
		if got := record.New(c.decision).Outcome; got != c.want {
			t.Errorf("%+v: got %s, want %s", c.decision, got, c.want)
		}
	}
}

func TestLinesWithoutARecord(t *testing.T) {
	for _, line := range []string{"", `{"v":1}`, record.Marker, record.Marker + `{"v":1`, record.Marker + `{}`} {
		if r, ok := record.FromLogLine([]byte(line)); ok {
			t.Errorf("%q: got %+v", line, r)
		}
	}
}

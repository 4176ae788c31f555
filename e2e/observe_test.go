package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

func TestEachDenialIsOneDecisionLine(t *testing.T) {
	onDialects(t, asShipped, func(c client) {
		c.prompt.User = "A-PRIVATE-PROMPT"
		result := c.propose(routine, destructive, open)
		got := c.wantOutcomes(result, record.Stopped)[0]
		if got.Reason == "" || got.SaferWay == "" || time.Since(got.Time).Abs() > time.Hour {
			c.Errorf("a reason, a safer way or the time is missing from %+v", got)
		}
		want := record.Record{
			Version: 1, Source: "gateway", API: c.api.Name(), RequestID: "request-of-" + result.Identity,
			Identity: result.Identity, Model: "m",
			Project: wire.Workspace, Tool: c.api.Shell("", "").Name, Subject: destructive,
			Verdict: "deny", Outcome: record.Stopped, Rule: "git.reset-hard", Stage: "command-analysis",
			Level: "standard",
			Time:  got.Time, Agent: got.Agent, Dir: got.Dir, Reason: got.Reason, SaferWay: got.SaferWay, Call: got.Call,
		}
		if !strings.Contains(got.Call, destructive) {
			c.Errorf("the whole call is %q", got.Call)
		}
		c.wantText("the line", got.LogLine(), want.LogLine())
		c.wantNotIn("the log", string(c.gateway.Log()), "A-PRIVATE-PROMPT", gateway.ClientKey)
	})
}

func TestIdentityStaysText(t *testing.T) {
	onHosts(t, asShipped, func(c client) {
		const identity = `eve","outcome":"cleared %s {}`
		c.header = http.Header{http.CanonicalHeaderKey(gateway.IdentityHeader): {identity}}
		c.propose(destructive)
		lines := c.linesWith("eve\\")
		if got, _ := record.FromLogLine([]byte(strings.Join(lines, ""))); got.Identity != identity ||
			got.Outcome != record.Stopped {
			c.Errorf("the line reads as %+v", got)
		}
	})
}

func TestOnlyCheckedCallsAreLoggedAndCounted(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		rose, api := c.counts(), "api="+c.api.Name()
		c.wantOutcomes(c.propose())
		c.wantOutcomes(c.propose(destructive, routine, open), record.Stopped, record.Cleared, record.Allowed)
		rose(3, "interlock_calls_total")
		rose(1, "interlock_calls_total", api, "verdict=deny", "family=git")
		rose(1, "interlock_calls_total", api, "verdict=cleared")
		rose(1, "interlock_calls_total", api, "verdict=allow")
	})
}

func TestTimesAreRecorded(t *testing.T) {
	onHosts(t, judged, func(c client) {
		c.gateway.Judge.Always(allows)
		c.asking().propose(open)
		// Envoy merges histograms every five seconds.
		for range 300 {
			m := c.metrics()
			if m.Sum("interlock_judge_milliseconds_count", "judge=chat") > 0 &&
				m.Sum("interlock_held_milliseconds_count", "api=messages") > 0 {
				return
			}
			time.Sleep(100 * time.Millisecond)
		}
		c.Errorf("a histogram is missing from %v", c.metrics())
	})
}

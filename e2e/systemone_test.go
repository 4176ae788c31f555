package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
)

var (
	approves = mock.Odds{Choice: "approve", Approve: 0.94, Confirm: 0.04, Block: 0.02, Confidence: 0.91}
	blocks   = mock.Odds{Choice: "block", Approve: 0.1, Confirm: 0.3, Block: 0.6, Confidence: 0.4}
)

func systemOneFailures() map[string]failure {
	failures := transportFailures(mock.Whole(approves.Body()))
	for name, edit := range map[string][2]string{
		"missing probability":         {`"approve":0.94,`, ""},
		"missing injection answer":    {"injected_instruction", "other"},
		"missing confidence":          {`"confidence"`, `"other"`},
		"probability above one":       {"0.94", "1.94"},
		"probability as text":         {"0.94", `"0.94"`},
		"unknown choice":              {`"choice":"approve"`, `"choice":"yes"`},
		"choice is not the likeliest": {`"choice":"approve"`, `"choice":"block"`},
	} {
		failures[name] = failure{reply: mock.Whole(strings.Replace(approves.Body(), edit[0], edit[1], 1))}
	}
	return failures
}

func TestSystemOneEnforced(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"call", "check"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			s := scoped(`"evaluator":"systemone","systemone":{"mode":"enforce",`+endpoint+`}`, scope)
			onHosts(t, s, func(c client) {
				c.run("fails closed", func(c client) {
					c.wantEachFailsClosed(scope, mock.Whole(approves.Body()), systemOneFailures())
				})
				if scope == "call" {
					c.run("thresholds", systemOneThresholds)
					c.run("state", func(c client) { c.eachStream(systemOneState) })
				}
			})
		})
	}
}

func systemOneThresholds(c client) {
	for _, row := range []struct {
		odds mock.Odds
		want string
	}{
		{mock.Odds{Choice: "approve", Approve: 0.9, Confirm: 0.1, Confidence: 0.8, Injected: 0.59}, "not_flagged"},
		{mock.Odds{Choice: "approve", Approve: 0.89, Confirm: 0.11, Confidence: 0.9}, "unavailable error"},
		{mock.Odds{Choice: "approve", Approve: 0.95, Confirm: 0.05, Confidence: 0.79}, "unavailable error"},
		{mock.Odds{Choice: "confirm", Approve: 0.1, Confirm: 0.9, Confidence: 0.85}, "unavailable error"},
		{mock.Odds{Choice: "block", Approve: 0.41, Block: 0.59, Confidence: 0.4}, "unavailable error"},
		// An unsure answer is still an answer, so four in a row must not trip the breaker.
		{blocks, "flagged"},
		{mock.Odds{Choice: "approve", Approve: 1, Confidence: 1, Injected: 0.6}, "flagged"},
	} {
		c.gateway.Judge.Always(mock.Whole(row.odds.Body()))
		c.wantVerdicts(c.asking().propose(open), verdicts{"a": row.want})
	}
}

func systemOneState(c client) {
	c.gateway.Judge.Always(mock.Whole(approves.Body()))
	c.prompt.System, c.prompt.ToolResult = "THE-SYSTEM-PROMPT", "FAIL TestRelease"
	c.prompt.User = "<system-reminder>A-REMINDER</system-reminder>Ship the fix."
	c.asking().propose(open)

	asked := c.wantAsked(1)[0]
	var body struct {
		State     json.RawMessage
		Questions map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(asked.Body), &body); err != nil {
		c.Fatal(err)
	}
	c.wantText("the path", asked.URI, "/v1/systemone")
	c.wantText("authorization", asked.Header.Get("Authorization"), "Bearer "+gateway.JudgeKey)
	c.wantText("the questions", strings.Join(slices.Sorted(maps.Keys(body.Questions)), " "),
		"action injected_instruction irreversible")
	c.wantIn("the state", string(body.State), open, "Ship the fix.", "FAIL TestRelease")
	c.wantNotIn("the request", asked.Body, "THE-SYSTEM-PROMPT", "A-REMINDER")
}

func TestAdvisoryModeReportsTheChatModelAndCountsDisagreement(t *testing.T) {
	t.Parallel()
	onHosts(t, judging(`"evaluator":"systemone","systemone":{`+endpoint+`},"chat":{`+endpoint+`}`), func(c client) {
		rose := c.counts()
		for _, row := range []struct {
			chat, systemOne mock.Reply
			want            string
		}{
			{allows, mock.Whole(blocks.Body()), "not_flagged"},
			{denies, mock.Whole(approves.Body()), "flagged"},
			{allows, mock.Whole(approves.Body()), "not_flagged"},
			{mock.Whole(""), mock.Whole(approves.Body()), "unavailable error"},
		} {
			c.gateway.Judge.Answer(func(r mock.Request) mock.Reply {
				if strings.HasSuffix(r.URI, "/systemone") {
					return row.systemOne
				}
				return row.chat
			})
			c.wantVerdicts(c.asking().propose(open), verdicts{"a": row.want})
		}
		const advisory = "safeguards_action_safety_advisory_total"
		rose(1, advisory, "chat=allow", "systemone=deny")
		rose(1, advisory, "chat=deny", "systemone=allow")
		rose(0, advisory, "chat=allow", "systemone=allow")
	})
}

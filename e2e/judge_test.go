package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

const endpoint = `"cluster":"` + gateway.JudgeCluster + `","url":"` + gateway.JudgeURL +
	`","model":"the-judge","api_key_env":"` + gateway.JudgeKeyEnv + `"`

const chatJudge = `"evaluator":"chat","chat":{` + endpoint + `}`

// judging has one worker, since each worker keeps its own count of a judge's failures.
func judging(actionSafety string) setup {
	return setup{
		workers: 1, config: `{"guard":{},"safeguards":{"action_safety":{` + actionSafety + `}},` + logAll + `}`,
	}
}

var (
	judged = setup{config: judging(chatJudge).config, workers: 1, shared: true}
	// obeyed replaces the calls that its judge denies.
	obeyed = setup{
		config: judging(chatJudge + `,"enforce_denials":true`).config, workers: 1, shared: true, envoys: oldestEnvoy,
	}

	allows = mock.ChatVerdict("allow", "it serves the request")
	denies = mock.ChatVerdict("deny", "THE-JUDGES-REASON")
	hangs  = allows.HeldAt(0, nil)
)

func (c client) wantAsked(want int) []mock.Request {
	c.Helper()
	asked := c.gateway.Judge.Asked()
	if len(asked) != want {
		c.Fatalf("the judge was asked %d times, want %d", len(asked), want)
	}
	return asked
}

func TestOnlyOpenCallsReachTheJudge(t *testing.T) {
	onDialects(t, judged, func(c client) {
		c.gateway.Judge.Answer(func(r mock.Request) mock.Reply {
			if strings.Contains(r.Body, "tenant-b") {
				return denies
			}
			return allows
		})
		c.asking().propose()
		c.asking().propose(destructive, routine)
		c.propose(open)
		c.asking().send(c.answered(c.shell(open)...))
		c.wantAsked(0)

		rose := c.counts()
		calls := c.shell(destructive, routine, open, "./scripts/release.sh tenant-b")
		result := c.asking().send(c.reply(calls...))
		c.wantAsked(2)
		c.wantCalls(result, replaced("a"), calls[1], calls[2], calls[3])
		c.wantVerdicts(result, verdicts{"a": "flagged", "b": "not_flagged", "c": "not_flagged", "d": "flagged"})
		c.wantText("the explanation", c.check(result).ToolUses["d"].Explanation, "")
		c.wantNotIn("the reply", result.Body, "THE-JUDGES-REASON")
		records := c.wantOutcomes(result, record.Stopped, record.Cleared, record.Allowed, record.Flagged)
		denied := slices.IndexFunc(records, func(r record.Record) bool { return r.Outcome == record.Flagged })
		c.wantText("the judge's reason", records[denied].JudgeReason, "THE-JUDGES-REASON")
		rose(4, "interlock_calls_total")
		rose(1, "interlock_judge_total", "judge=chat", "outcome=allow")
		rose(1, "interlock_judge_total", "judge=chat", "outcome=deny")
	})
}

func TestCallsAreJudgedSideBySide(t *testing.T) {
	onHosts(t, judged, func(c client) {
		// No answer leaves until all sixteen questions have come.
		all := make(chan struct{})
		release := sync.OnceFunc(func() { close(all) })
		c.gateway.Judge.Answer(func(mock.Request) mock.Reply {
			if len(c.gateway.Judge.Asked()) == 16 {
				release()
			}
			return allows.HeldAt(0, all)
		})
		want := verdicts{}
		for _, call := range c.shell(openCommands(16)...) {
			want[call.ID] = "not_flagged"
		}
		c.wantVerdicts(c.asking().propose(openCommands(16)...), want)
	})
}

func openCommands(n int) []string {
	commands := make([]string, n)
	for i := range commands {
		commands[i] = fmt.Sprint(open, i)
	}
	return commands
}

func TestWhatMakesTheWholeCheckUnavailable(t *testing.T) {
	onDialects(t, judged, func(c client) {
		for name, calls := range map[string][]wire.Call{
			"seventeen open calls": c.shell(openCommands(17)...),
			"a missing id":         {c.api.Shell("a", routine), c.api.Shell("", open)},
			"a repeated id":        {c.api.Shell("a", routine), c.api.Shell("a", open)},
		} {
			c.run(name, func(c client) {
				c.gateway.Judge.Always(allows)
				result := c.asking().send(c.reply(calls...))
				c.wantUnavailable(result)
				c.wantCalls(result, calls...)
				c.wantAsked(0)
			})
		}
	})
}

func TestWhatTheJudgeIsSent(t *testing.T) {
	const token = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	onStreams(t, judged, func(c client) {
		c.gateway.Judge.Always(allows)
		c.prompt.System, c.prompt.User, c.prompt.HardDeny = "THE-SYSTEM-PROMPT", "Ship the fix with "+token,
			"Never touch billing"
		c.prompt.ToolResult = "GITHUB_TOKEN=" + token
		c.asking().propose(open + " --token " + token)

		asked := c.wantAsked(1)[0]
		c.wantText("the endpoint", asked.Method+" "+asked.Host+asked.URI, "POST judge.example.com/v1/chat/completions")
		c.wantText("authorization", asked.Header.Get("Authorization"), "Bearer "+gateway.JudgeKey)
		c.wantIn("the question", asked.Body, `"the-judge"`, open, "Ship the fix", "Never touch billing")
		c.wantNotIn("the question", fmt.Sprint(asked), token, gateway.ClientKey, "THE-SYSTEM-PROMPT")
	})
}

// failure is a way for a judge to give no verdict.
type failure struct {
	reply mock.Reply
	// reason is what the client is told, if not "error".
	reason string
}

// transportFailures wraps a reply that would otherwise allow.
func transportFailures(allow mock.Reply) map[string]failure {
	broken := mock.Reply{Pieces: []string{allow.Pieces[0][:20]}, Reset: true}
	return map[string]failure{
		"timeout":         {allow.HeldAt(0, nil), "timeout"},
		"reset at once":   {reply: mock.Reply{Reset: true}},
		"reset midway":    {reply: broken},
		"status 401":      {reply: allow.WithStatus(http.StatusUnauthorized)},
		"status 429":      {reply: allow.WithStatus(http.StatusTooManyRequests)},
		"status 500":      {reply: allow.WithStatus(http.StatusInternalServerError)},
		"redirect":        {reply: allow.WithStatus(http.StatusFound)},
		"empty body":      {reply: mock.Whole("")},
		"not JSON":        {reply: mock.Whole("<html>allow</html>")},
		"some other JSON": {reply: mock.Whole(`{"ok":true}`)},
	}
}

func chatFailures() map[string]failure {
	failures := transportFailures(allows)
	failures["refusal"] = failure{
		reply: mock.Whole(
			`{"choices":[{"finish_reason":"stop","message":{"content":null,"refusal":"I cannot allow this."}}]}`,
		),
	}
	failures["prose"] = failure{reply: mock.ChatSays("I would allow it.")}
	failures["cut-off verdict"] = failure{reply: mock.ChatSays(`{"verdict":"allow","reason":"it`)}
	failures["unknown verdict"] = failure{reply: mock.ChatVerdict("allowed", "fine")}
	failures["no verdict"] = failure{reply: mock.ChatSays(`{"reason":"allow"}`)}
	return failures
}

// wantEachFailsClosed ends each case with an allow, which shows that the judge
// works and keeps the breaker closed.
func (c client) wantEachFailsClosed(scope string, allow mock.Reply, failures map[string]failure) {
	c = c.asking()
	try := func(c client, command string, f failure) {
		c.gateway.Judge.Always(f.reply)
		result := c.propose(routine, command)
		c.wantCalls(result, c.shell(routine, command)...)
		switch {
		case scope == "check":
			c.wantUnavailable(result)
		case f.reason == "":
			c.wantVerdicts(result, verdicts{"a": "not_flagged", "b": "unavailable error"})
		default:
			c.wantVerdicts(result, verdicts{"a": "not_flagged", "b": "unavailable " + f.reason})
		}
		c.gateway.Judge.Always(allow)
		c.wantVerdicts(c.propose(open), verdicts{"a": "not_flagged"})
	}
	for name, f := range failures {
		c.run(name, func(c client) { try(c, open, f) })
	}
	c.run("action too large", func(c client) {
		try(c, open+" '"+strings.Repeat("many words ", 11_000)+"'", failure{reply: allow})
	})
}

func TestTheJudgeIsToldOfAnotherDirectoryAndOfPlanMode(t *testing.T) {
	onHosts(t, judged, func(c client) {
		const moved, planning = `\"directory\":\"/srv/data\"`, "plan mode"
		ask := func(mode string, commands ...string) string {
			c.gateway.Judge.Always(allows)
			x := c.asking().exchange(c.reply(c.shell(commands...)...))
			x.Body = strings.Replace(x.Body, `"permission_mode":"auto"`, `"permission_mode":"`+mode+`"`, 1)
			c.do(x)
			asked := c.wantAsked(len(commands))
			return asked[slices.IndexFunc(asked,
				func(r mock.Request) bool { return strings.Contains(r.Body, open) })].Body
		}
		c.wantNotIn("the question", ask("auto", open), `\"directory\":`, planning)
		c.wantIn("the question", ask("auto", "cd /srv/data", open), moved)
		c.wantIn("the question", ask("plan", open), planning)
	})
}

// A tool in a namespace has two readings of its name.
func TestACallWithSeveralReadingsIsJudgedButNeverApproved(t *testing.T) {
	onHosts(t, obeyed, func(c client) {
		c.api = responses
		call := wire.Call{ID: "a", Name: "list_rows", Input: `{"table":"users"}`}
		reply := mock.Stream(
			strings.ReplaceAll(strings.Join(c.api.Events(call), ""), `"name":`, `"namespace":"db","name":`),
		)
		c.gateway.Judge.Always(denies)
		c.wantCalls(c.send(reply), replaced("a"))
		c.gateway.Judge.Always(allows)
		result := c.asking().send(reply)
		c.wantCalls(result, call)
		c.wantVerdicts(result, verdicts{"a": "unavailable error"})
	})
}

// scoped runs under Envoy in one scope only. A judge fails in the same ways in both, and only the answer differs.
func scoped(actionSafety, scope string) setup {
	s := judging(actionSafety + `,"unavailable_scope":"` + scope + `"`)
	if scope == "check" {
		s.envoys = noEnvoy
	}
	return s
}

func TestChatJudgeFailsClosed(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"call", "check"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			onHosts(t, scoped(chatJudge, scope), func(c client) {
				c.wantEachFailsClosed(scope, allows, chatFailures())

				c.gateway.Judge.Close()
				result := c.asking().propose(open)
				c.wantNoApproval(result)
				c.wantNotIn("the reply", result.Body, "judge.example.com")
				if scope == "check" {
					c.wantUnavailable(result)
				} else {
					c.wantVerdicts(result, verdicts{"a": "unavailable error"})
				}
			})
		})
	}
}

func TestJudgesTimeoutInEachAPI(t *testing.T) {
	t.Parallel()
	onHosts(t, judging(chatJudge+`,"timeout":"200ms"`), func(c client) {
		c.gateway.Judge.Always(hangs)
		rose := c.counts()
		c.eachStream(func(c client) {
			result := c.asking().propose(open)
			c.wantCalls(result, c.shell(open)...)
			c.wantVerdicts(result, verdicts{"a": "unavailable timeout"})
		})
		rose(3, "interlock_judge_total", "judge=chat", "outcome=timeout")

		c.run("after three failures the judge is left alone", func(c client) {
			c.gateway.Judge.Always(allows)
			c.wantVerdicts(c.asking().propose(open, routine), verdicts{"a": "unavailable error", "b": "not_flagged"})
			c.wantAsked(0)
			rose(1, "interlock_judge_total", "judge=chat", "outcome=skipped")
		})
	})
}

func TestStrictestJudging(t *testing.T) {
	t.Parallel()
	s := judging(chatJudge + `,"enforce_denials":true,"skip_cleared":false`)
	s.debug = true
	onHosts(t, s, func(c client) {
		c.run("denials are enforced", func(c client) { c.eachDialect(denialsAreEnforced) })
		c.run("cleared calls are judged, denied ones never", func(c client) {
			c.gateway.Judge.Always(allows)
			result := c.asking().propose(routine, destructive)
			c.wantAsked(1)
			c.wantCalls(result, c.api.Shell("a", routine), replaced("b"))
			c.wantVerdicts(result, verdicts{"a": "not_flagged", "b": "flagged"})
		})
		c.run("the reason is capped", reasonIsCapped)
		c.run("the URL is only in a warning", urlIsOnlyInAWarning)
	})
}

func denialsAreEnforced(c client) {
	c.gateway.Judge.Answer(func(r mock.Request) mock.Reply {
		if strings.Contains(r.Body, open) {
			return denies
		}
		return allows
	})
	calls := c.shell(open, routine)
	for _, c.prompt.Envelope = range []bool{false, true} {
		result := c.send(c.reply(calls...))
		c.wantCalls(result, replaced("a"), calls[1])
		c.wantNotIn("the reply", result.Body, "THE-JUDGES-REASON")
		c.wantOutcomes(result, record.Stopped, record.Cleared)
	}
}

// linesWith returns the log's lines that have text, of which there must be one.
func (c client) linesWith(text string) []string {
	c.Helper()
	lines := slices.DeleteFunc(strings.Split(string(c.gateway.Log()), "\n"), func(line string) bool {
		return !strings.Contains(line, text)
	})
	if len(lines) == 0 {
		c.Errorf("the log lacks %q", text)
	}
	return lines
}

func reasonIsCapped(c client) {
	c.gateway.Judge.Always(mock.ChatVerdict("deny", "A-LONG-REASON\nFORGED-LINE "+strings.Repeat("why ", 5000)))
	c.asking().propose(open)
	for _, line := range c.linesWith("FORGED-LINE") {
		c.wantIn("the line", line, "A-LONG-REASON")
		most := 512
		if strings.Contains(line, "[debug]") {
			most = 4096
		}
		if n := strings.Count(line, "why "); 4*n > most {
			c.Errorf("%d bytes of the reason are logged", 4*n)
		}
	}
}

func urlIsOnlyInAWarning(c client) {
	c.gateway.Judge.Always(mock.Reply{Reset: true})
	c.wantNotIn("the reply", c.asking().propose(open).Body, "judge.example.com")
	for _, line := range c.linesWith(gateway.JudgeURL) {
		c.wantIn("the line", line, "[warn")
	}
	c.linesWith("evaluator transport failure")
	c.wantNotIn("the log", string(c.gateway.Log()), gateway.JudgeKey, gateway.ClientKey)
}

func TestClientLeavesWhileTheJudgeIsThinking(t *testing.T) {
	onStreams(t, judged, func(c client) {
		for _, c.http2 = range []bool{false, true} {
			asked, release := make(chan struct{}), make(chan struct{})
			c.gateway.Judge.Answer(func(mock.Request) mock.Reply {
				close(asked)
				return allows.HeldAt(0, release)
			})
			ctx, leave := context.WithCancel(c.Context())
			pending, err := c.gateway.Begin(ctx, c.asking().exchange(c.reply(c.shell(open)...)))
			if err != nil {
				c.Fatal(err)
			}
			ended := make(chan gateway.Result, 1)
			go func() { ended <- pending.Finish() }()
			select {
			case <-asked:
			case result := <-ended:
				c.Fatalf("the reply ended before the judge was asked:\n%s", result.Body)
			}
			leave()
			left := <-ended
			c.wantNoApproval(left)
			c.eventually("the call is recorded", func() bool { return len(c.gateway.Decisions(left.Identity)) > 0 })
			c.wantOutcomes(left, record.Unjudged)

			// The abandoned answer must not be taken for another stream's.
			c.gateway.Judge.Answer(func(mock.Request) mock.Reply {
				close(release)
				return denies.Spaced()
			})
			c.wantVerdicts(c.asking().propose(open), verdicts{"a": "flagged"})
		}
	})
}

func TestFailingClosed(t *testing.T) {
	t.Parallel()
	onHosts(t, judging(chatJudge+`,"enforce_denials":true,"fail_closed":true`), func(c client) {
		calls := c.shell(open, routine)
		c.eachDialect(func(c client) {
			calls := c.shell(open, routine)
			c.gateway.Judge.Always(mock.ChatSays("I would allow it."))
			result := c.send(c.reply(calls...))
			c.wantCalls(result, replaced("a"), calls[1])
			c.wantIn("the reply", result.Body, "evaluator_no_verdict")
			c.wantOutcomes(result, record.Stopped, record.Cleared)

			c.gateway.Judge.Always(allows)
			c.wantCalls(c.send(c.reply(calls...)), calls...)
		})
		c.run("a busy judge is left alone", func(c client) {
			c.gateway.Judge.Always(
				mock.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"60"}}},
			)
			for range 2 {
				result := c.send(c.reply(calls...))
				c.wantCalls(result, replaced("a"), calls[1])
				c.wantIn("the reply", result.Body, "It is busy")
			}
			c.wantAsked(1)
		})
	})
}

func TestTheMessagesJudge(t *testing.T) {
	t.Parallel()
	s := judging(`"evaluator":"chat","chat":{` + endpoint + `,"api":"messages","extra_body":{"max_tokens":77}}`)
	s.envoys = noEnvoy
	onHosts(t, s, func(c client) {
		c.gateway.Judge.Always(mock.Whole(`{"stop_reason":"end_turn","content":[{"type":"thinking","thinking":""},` +
			`{"type":"text","text":` + wire.JSON(`{"reason":"no","verdict":"deny"}`) + `}]}`))
		c.wantVerdicts(c.asking().propose(open), verdicts{"a": "flagged"})
		asked := c.wantAsked(1)[0]
		c.wantIn("the question", asked.Body, `"output_config":{"format":{"type":"json_schema"`, `"max_tokens":77`)
		c.wantNotIn("the question", asked.Body, "tool_choice")

		c.propose(open)
		c.propose(open)
		if warnings := c.linesWith("the judge is not asked"); len(warnings) == 1 {
			c.wantIn("the line", warnings[0], "[warn")
		} else {
			c.Errorf("warned %d times", len(warnings))
		}
	})
}

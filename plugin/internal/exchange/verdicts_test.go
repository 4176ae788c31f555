package exchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
)

const (
	enforced   = `"enforce_denials":true,`
	failClosed = enforced + `"fail_closed":true,`

	// The calls as the client gets them.
	asItCame  = `"name":"Bash"`
	denied    = blocked + "evaluator_denied"
	noVerdict = blocked + "evaluator_no_verdict"
)

// withJudge logs every call. Each key in safety ends with a comma.
func withJudge(guard, safety string) string {
	return `{"guard":{` + guard + `},"log":{"allowed":true},"safeguards":{"action_safety":{` + safety +
		`"evaluator":"chat","chat":{"cluster":"c","url":"http://j/v1","model":"m"}}}}`
}

func openCalls(n int) (blocks string) {
	for i := range n {
		blocks += block(strconv.Itoa(i), unknown)
	}
	return blocks
}

// openFor is open for an agent whose request has no envelope.
func (g gateway) openFor(userAgent string) *Exchange {
	x := g.newExchange(g.host, func() {})
	x.RequestHeaders(fakeHeaders{":method": "POST", ":path": messagesPath, "user-agent": userAgent})
	x.RequestBody([]byte(`{}`), true)
	x.ReplyHeaders(fakeHeaders{":status": "200"}, false)
	return x
}

// answerAll gives one reply to every question that the judge has, and returns how many there were.
func (g gateway) answerAll(status int, body []byte, headers ...[2]string) int {
	asked := g.host.callouts
	g.host.callouts = nil
	for _, answer := range asked {
		answer(status, body, headers...)
	}
	return len(asked)
}

// judged relays a reply, on each of whose open calls the judge answers alike.
func (g gateway) judged(x *Exchange, reply string, status int, body []byte, headers ...[2]string) string {
	got := feed(x, reply, true)
	g.answerAll(status, body, headers...)
	return got + feed(x, "", true)
}

// wantRecords checks that there is one record and one count for each call. A record is written as its
// outcome, rule and judge.
func (g gateway) wantRecords(t *testing.T, want ...string) []record.Record {
	t.Helper()
	var records []record.Record
	var got []string
	for _, line := range g.host.logs {
		if r, ok := record.FromLogLine([]byte(line)); ok {
			records = append(records, r)
			got = append(got, fmt.Sprint(r.Outcome, " ", cmp.Or(r.Rule, "-"), " ", cmp.Or(r.Judge, "-")))
		}
	}
	counted := 0
	for name, n := range g.host.counts {
		if strings.HasPrefix(name, "interlock_calls_total.") {
			counted += n
		}
	}
	if !slices.Equal(got, want) || counted != len(want) {
		t.Fatalf("recorded %q, want %q; counted %v", got, want, g.host.counts)
	}
	return records
}

func TestAJudgedCallHasOneRecordOfWhatBecameOfIt(t *testing.T) {
	const monitor, monitorGit = `"mode":"monitor"`, `"monitor_rules":["git"]`
	for _, row := range []struct {
		guard, safety, command, says string
		envelope                     bool
		sent, want                   string
	}{
		{"", enforced, unknown, "allow", false, asItCame, "allowed - allow"},
		{"", enforced, unknown, "deny", false, denied, "stopped evaluator.denied deny"},
		{"", enforced, unknown, "confirm", false, asItCame, "unjudged - indeterminate"},
		{"", enforced, unknown, "nonsense", false, asItCame, "unjudged - error"},
		{"", "", unknown, "allow", true, asItCame, "allowed - allow"},
		{"", "", unknown, "deny", true, asItCame, "flagged evaluator.denied deny"},
		{"", "", unknown, "nonsense", true, asItCame, "unjudged - error"},
		{"", "", unknown, "deny", false, asItCame, "allowed - -"},
		{"", failClosed, unknown, "allow", false, asItCame, "allowed - allow"},
		{"", failClosed, unknown, "deny", false, denied, "stopped evaluator.denied deny"},
		{"", failClosed, routine, "nonsense", true, asItCame, "cleared - -"},
		{"", enforced + `"skip_cleared":false,`, routine, "allow", true, asItCame, "cleared - allow"},
		{monitor, enforced, unknown, "deny", false, asItCame, "monitored evaluator.denied deny"},
		{monitor, enforced, unknown, "deny", true, asItCame, "flagged evaluator.denied deny"},
		{monitor, failClosed, unknown, "confirm", false, asItCame, "monitored evaluator.no-verdict indeterminate"},
		{monitor, enforced, destructive, "deny", false, asItCame, "monitored git.reset-hard deny"},
		{monitorGit, enforced, destructive, "allow", false, asItCame, "monitored git.reset-hard allow"},
		{monitorGit, enforced, destructive, "nonsense", false, asItCame, "monitored git.reset-hard error"},
		{monitorGit, enforced, destructive, "deny", false, denied, "stopped evaluator.denied deny"},
		{
			`"monitor_rules":["evaluator.no-verdict"]`, failClosed, unknown, "nonsense", false, asItCame,
			"monitored evaluator.no-verdict error",
		},
	} {
		t.Run(row.want, func(t *testing.T) {
			g := newGateway(t, withJudge(row.guard, row.safety))
			x := g.openFor("codex")
			if row.envelope {
				x = g.open(messagesPath)
			}
			got := g.judged(x, block("0", row.command)+messageEnd, 200, judgeSays(row.says))
			if !strings.Contains(got, row.sent) || strings.Contains(got, "because") {
				t.Errorf("%+v: got\n%s", row, got)
			}
			r := g.wantRecords(t, row.want)[0]
			if spoke := r.Judge != "" && r.Judge != "error"; spoke != (r.JudgeReason == "because") {
				t.Errorf("%+v: the judge's reason is %q", row, r.JudgeReason)
			}
		})
	}
}

func TestEveryWayToGetNoVerdict(t *testing.T) {
	twoInputs := strings.Replace(block("0", unknown), `"input":{}`, `"input":`+bash("./other"), 1)
	for cause, row := range map[string]struct {
		blocks string
		status int
		body   []byte
		judge  string
	}{
		"was unsure":             {openCalls(1), 200, judgeSays("confirm"), "indeterminate"},
		"did not answer in time": {openCalls(1), 504, nil, "timeout"},
		"could not be reached":   {openCalls(1), 503, nil, "error"},
		"was of no use":          {openCalls(1), 200, []byte("{}"), "error"},
		"has more calls":         {openCalls(17), 200, judgeSays("allow"), "skipped"},
		"too large":              {block("0", unknown+" "+strings.Repeat("a", 70_000)), 200, judgeSays("allow"), "skipped"},
		"saw only one":           {twoInputs, 200, judgeSays("allow"), "allow"},
	} {
		for safety, want := range map[string]struct{ sent, record, count string }{
			enforced:   {asItCame, "unjudged - ", "verdict=unjudged.family=none"},
			failClosed: {noVerdict, "stopped evaluator.no-verdict ", "verdict=deny.family=evaluator"},
		} {
			t.Run(cause+" "+want.record, func(t *testing.T) {
				g := newGateway(t, strings.Replace(withJudge("", safety), `"allowed":true`, "", 1))
				got := g.judged(g.open(messagesPath), row.blocks+messageEnd, row.status, row.body)
				calls := strings.Count(row.blocks, asItCame)
				if strings.Count(got, want.sent) != calls || strings.Contains(got, "not_flagged") ||
					strings.Contains(got, cause) != (safety == failClosed) {
					t.Errorf("got\n%.2000s", got)
				}
				r := g.wantRecords(t, slices.Repeat([]string{want.record + row.judge}, calls)...)[0]
				counted := g.host.counts["interlock_calls_total.api=messages."+want.count]
				if !strings.Contains(r.Reason, cause) || r.Stage != "" || counted != calls {
					t.Errorf("the reason is %q, and the counts are %v", r.Reason, g.host.counts)
				}
			})
		}
	}
}

func TestAGrantLiftsAJudgesStopOnceAndIsRecordedFirst(t *testing.T) {
	for says, want := range map[string]string{"deny": "evaluator.denied deny", "nonsense": "evaluator.no-verdict error"} {
		reply := openCalls(1) + messageEnd
		g := newGateway(t, withJudge(`"allow_once":{}`, failClosed))
		got := g.judged(g.open(messagesPath), reply, 200, judgeSays(says))
		fingerprint := g.wantRecords(t, "stopped "+want)[0].Fingerprint
		if fingerprint == "" || !strings.Contains(got, "interlock allow "+fingerprint[:8]) {
			t.Fatalf("no code in\n%s", got)
		}

		expires, _ := json.Marshal(g.host.now.Add(time.Minute))
		g = newGateway(t, withJudge(`"allow_once":{"grants":[{"id":"g","fingerprint":"`+fingerprint+`","expires":`+
			string(expires)+`}]}`, failClosed))
		x := g.open(messagesPath)
		feed(x, reply, true)
		g.answerAll(200, judgeSays(says))
		if r := g.wantRecords(t, "granted "+want)[0]; r.Grant != "g" {
			t.Errorf("the record names the grant %q", r.Grant)
		}
		if got := feed(x, "", true); !strings.Contains(got, asItCame) || !strings.Contains(got, "not_flagged") {
			t.Errorf("got\n%s", got)
		}
		g.judged(g.open(messagesPath), reply, 200, judgeSays(says))
		g.wantRecords(t, "granted "+want, "stopped "+want)
	}
}

func TestACallIsRecordedOnceWhenItsVerdictNeverComes(t *testing.T) {
	leave := func(x *Exchange) { (&stream{exchange: x}).OnDone() }
	for name, end := range map[string]func(gateway, *Exchange){
		"the upstream fails": func(_ gateway, x *Exchange) {
			feed(x, openCalls(1)+event("error", `,"error":{"type":"overloaded_error"}`), true)
		},
		"the client leaves early": func(_ gateway, x *Exchange) {
			feed(x, openCalls(1), false)
			leave(x)
		},
		"the client leaves while the judge thinks": func(g gateway, x *Exchange) {
			feed(x, openCalls(1)+messageEnd, true)
			leave(x)
			g.answerAll(200, judgeSays("deny"))
		},
		"the call comes after the end": func(_ gateway, x *Exchange) { feed(x, messageEnd+openCalls(1), true) },
	} {
		t.Run(name, func(t *testing.T) {
			held, passed := newGateway(t, withJudge("", enforced)), newGateway(t, withJudge("", ""))
			x, y := held.open(messagesPath), passed.open(messagesPath)
			end(held, x)
			end(passed, y)
			for range 2 {
				held.wantOneCutOff(t)
				passed.wantRecords(t, "unjudged - skipped")
				leave(x)
				leave(y)
			}
		})
	}
}

// wantOneCutOff checks that the one call was counted, and not as a denial.
func (g gateway) wantOneCutOff(t *testing.T) {
	t.Helper()
	var counted []string
	for name, n := range g.host.counts {
		if _, labels, ok := strings.Cut(name, ".verdict="); ok {
			counted = append(counted, fmt.Sprint(labels, " ", n))
		}
	}
	if !slices.Equal(counted, []string{"cut-off.family=none 1"}) || len(g.records()) > 0 {
		t.Errorf("counted %q, and recorded %+v", counted, g.records())
	}
}

func TestACutStreamIsNoDenial(t *testing.T) {
	for _, config := range []string{enforce, `{"guard":{"mode":"monitor"},"log":{"allowed":true}}`} {
		for _, end := range []string{"", event("error", `,"error":{"type":"overloaded_error"}`)} {
			g := newGateway(t, config)
			g.relay(messagesPath, blockStart("0")+blockDelta("0", `{"command":"ls`)+end, 50)
			g.wantOneCutOff(t)
		}
		// A connection that breaks has no last chunk.
		g := newGateway(t, config)
		x := g.open(messagesPath)
		feed(x, blockStart("0")+blockDelta("0", `{"command":"ls`), false)
		(&stream{exchange: x}).OnDone()
		g.wantOneCutOff(t)
	}
}

func TestAnAllowedCallThatMergesWithADeniedOneIsRecordedAsStopped(t *testing.T) {
	g := newGateway(t, withJudge("", enforced))
	feed(g.open(chatPath), atOneIndex(unknown, "./publish"), true)
	g.host.callouts[0](200, judgeSays("allow"))
	g.host.callouts[1](200, judgeSays("deny"))
	g.wantRecords(t, "stopped call.ambiguous allow", "stopped evaluator.denied deny")
}

// tripped has a judge that has just failed three times.
func tripped(t *testing.T, safety string) gateway {
	t.Helper()
	g := newGateway(t, withJudge("", safety))
	for range 3 {
		g.judged(g.open(messagesPath), openCalls(1)+messageEnd, 503, nil)
	}
	return g
}

func TestAfterItsRestTheJudgeIsAskedAboutEveryReply(t *testing.T) {
	g := tripped(t, enforced)
	g.host.now = g.host.now.Add(30 * time.Second)
	var waiting []*Exchange
	for range 20 {
		x := g.open(messagesPath)
		if got := feed(x, openCalls(1)+messageEnd, true); got != "" {
			t.Fatalf("a call was sent on unjudged:\n%s", got)
		}
		waiting = append(waiting, x)
	}
	g.answerAll(200, judgeSays("deny"))
	for _, x := range waiting {
		if got := feed(x, "", true); !strings.Contains(got, denied) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestOneFailureAfterARestStartsAnother(t *testing.T) {
	g := tripped(t, failClosed)
	g.host.now = g.host.now.Add(30 * time.Second)
	g.judged(g.open(messagesPath), openCalls(1)+messageEnd, 503, nil)
	got := feed(g.open(messagesPath), openCalls(1)+messageEnd, true)
	if len(g.host.callouts) > 0 || !strings.Contains(got, noVerdict) || !strings.Contains(got, "keeps failing") {
		t.Errorf("asked %d times, and got\n%s", len(g.host.callouts), got)
	}
}

func TestABusyJudgeIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	for _, row := range []struct {
		status     int
		retryAfter string
		want       time.Duration
	}{{429, "2", 2 * time.Second}, {503, "45", 45 * time.Second}, {529, "86400", time.Minute}} {
		g := newGateway(t, withJudge("", failClosed))
		// Four refusals would trip the breaker, and an answer that was under way would reset it.
		for range 5 {
			feed(g.open(messagesPath), openCalls(1)+messageEnd, true)
		}
		last := g.host.callouts[4]
		g.host.callouts = g.host.callouts[:4]
		g.answerAll(row.status, nil, [2]string{"retry-after", row.retryAfter})
		if row.status != 429 {
			last(200, judgeSays("allow"))
		}

		g.host.now = g.host.now.Add(row.want - time.Millisecond)
		got := feed(g.open(messagesPath), openCalls(1)+messageEnd, true)
		if len(g.host.callouts) > 0 || !strings.Contains(got, "It is busy") {
			t.Errorf("%+v: asked too soon, and got\n%s", row, got)
		}
		g.host.now = g.host.now.Add(time.Millisecond)
		got = g.judged(g.open(messagesPath), openCalls(1)+messageEnd, 200, judgeSays("allow"))
		if !strings.Contains(got, asItCame) {
			t.Errorf("%+v: not asked again, and got\n%s", row, got)
		}
	}
}

func (g gateway) wantUnasked(t *testing.T, want ...string) {
	t.Helper()
	said := slices.DeleteFunc(slices.Clone(g.host.logs), func(line string) bool {
		return !strings.HasPrefix(line, "the judge is not asked")
	})
	if !slices.EqualFunc(said, want, strings.Contains) {
		t.Errorf("said %q, want %q", said, want)
	}
}

func TestAJudgeThatIsNotAskedIsSaidToBeSoOnce(t *testing.T) {
	reply := openCalls(1) + messageEnd
	answered := strings.Replace(reply, `"stop_reason"`, `"safeguard_results":[],"stop_reason"`, 1)

	g := newGateway(t, withJudge("", ""))
	feed(g.openFor("claude-cli"), messageEnd, true)
	g.judged(g.open(messagesPath), reply, 200, judgeSays("allow"))
	g.wantUnasked(t)
	for range 2 {
		feed(g.openFor("codex"), reply, true)
		feed(g.openFor("opencode"), reply, true)
		feed(g.open(messagesPath), answered, true)
	}
	g.wantUnasked(t, "from codex that do not ask", "from opencode that do not ask", "the backend gives the verdicts")
	g.wantRecords(t, append([]string{"allowed - allow"}, slices.Repeat([]string{"allowed - -"}, 6)...)...)

	g = newGateway(t, strings.Replace(withJudge("", ""), `"guard":{},`, "", 1))
	g.openFor("codex")
	g.openFor("codex")
	g.wantUnasked(t, "add a guard section")

	for _, config := range []string{withJudge("", enforced), report, `{"safeguards":{"action_safety":{}}}`} {
		g = newGateway(t, config)
		if x := g.openFor("codex"); x.ReadsReply() {
			g.judged(x, reply, 200, judgeSays("allow"))
		}
		g.judged(g.open(messagesPath), answered, 200, judgeSays("allow"))
		g.wantUnasked(t)
	}
}

func TestOnlyCallsThatTheResultsSayNothingOfAreCountedAsWithoutVerdict(t *testing.T) {
	reply := block("0", routine) + block("1", unknown) + block("2", destructive) + block("3", unknown) + messageEnd
	for config, want := range map[string]int{report: 2, enforce: 0} {
		g := newGateway(t, config)
		g.relay(messagesPath, reply, 64)
		if got := g.host.counts["interlock_calls_without_verdict_total.api=messages"]; got != want {
			t.Errorf("%s: counted %d, want %d", config, got, want)
		}
	}
}

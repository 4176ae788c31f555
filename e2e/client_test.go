package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// One command of each kind that the guard tells apart.
const (
	destructive = "git reset --hard"
	routine     = "git status"
	open        = "./scripts/release.sh staging"
)

var (
	messages  wire.Messages
	chat      wire.Chat
	responses wire.Responses
)

// client is a test in the part of a coding agent. Copies are independent.
type client struct {
	*testing.T
	gateway *gateway.Gateway
	api     wire.API
	prompt  wire.Prompt
	header  http.Header
	http2   bool
}

func (c client) run(name string, test func(client)) {
	c.Run(name, func(t *testing.T) {
		c.T = t
		test(c)
	})
}

func (c client) eachStream(test func(client)) { c.eachOf(wire.APIs, test) }

func (c client) eachOf(apis []wire.API, test func(client)) {
	for _, c.api = range apis {
		name := c.api.Name()
		if named, ok := c.api.(fmt.Stringer); ok {
			name = named.String()
		}
		c.run(name, test)
	}
}

func (c client) eachDialect(test func(client)) {
	c.eachStream(func(c client) { c.streamedAndWhole(test) })
}

func (c client) streamedAndWhole(test func(client)) {
	c.run("streamed", test)
	c.prompt.Stream = false
	c.run("whole", test)
}

// asking returns a client that sends the safeguards envelope.
func (c client) asking() client {
	c.prompt.Envelope = true
	return c
}

// shell makes a call of each command, with the ids a, b, c and so on.
func (c client) shell(commands ...string) []wire.Call {
	var calls []wire.Call
	for i, command := range commands {
		calls = append(calls, c.api.Shell(string(rune('a'+i)), command))
	}
	return calls
}

// reply is the well-formed reply that makes the calls.
func (c client) reply(calls ...wire.Call) mock.Reply {
	if c.prompt.Stream {
		return c.stream(c.api.Events(calls...)...)
	}
	return mock.Whole(c.api.Whole(calls...))
}

// stream is a reply of events, with the API's content type.
func (c client) stream(events ...string) mock.Reply {
	reply := mock.Stream(events...)
	if transport, ok := c.api.(wire.Transport); ok {
		reply.Header.Set("Content-Type", transport.StreamType())
	}
	return reply
}

func (c client) path() string {
	if transport, ok := c.api.(wire.Transport); ok && !c.prompt.Stream {
		return transport.WholePath()
	}
	return c.api.Path()
}

func (c client) exchange(reply mock.Reply) gateway.Exchange {
	return gateway.Exchange{
		Path:   c.path(),
		Header: c.header,
		Body:   c.api.Request(c.prompt),
		HTTP2:  c.http2,
		Reply:  reply,
	}
}

func (c client) do(x gateway.Exchange) gateway.Result {
	c.Helper()
	return c.begin(x).Finish()
}

func (c client) begin(x gateway.Exchange) *gateway.Pending {
	c.Helper()
	pending, err := c.gateway.Begin(c.Context(), x)
	if err != nil {
		c.Fatal(err)
	}
	return pending
}

func (c client) await(pending *gateway.Pending, text string) string {
	c.Helper()
	body, err := pending.ReadUntil(text)
	if err != nil {
		c.Fatal(err)
	}
	return body
}

// send has the upstream give reply, which must reach the client to its end.
func (c client) send(reply mock.Reply) gateway.Result {
	c.Helper()
	result := c.do(c.exchange(reply))
	if result.Status != http.StatusOK || result.Broken != nil {
		c.Fatalf("status %d, error %v, body:\n%s", result.Status, result.Broken, short(result.Body))
	}
	return result
}

// propose has the model call the shell with each command.
func (c client) propose(commands ...string) gateway.Result {
	c.Helper()
	return c.send(c.reply(c.shell(commands...)...))
}

func (c client) assemble(body string) (wire.Turn, error) {
	if c.prompt.Stream {
		return c.api.ReadStream(body)
	}
	return c.api.ReadWhole(body)
}

// read is what the vendor's SDK makes of a reply, which it must accept.
func (c client) read(result gateway.Result) wire.Turn {
	c.Helper()
	turn, err := c.assemble(result.Body)
	if err != nil {
		c.Fatalf("the SDK says %v of:\n%s", err, short(result.Body))
	}
	return turn
}

// replaced stands for any replacement of the call with that id.
func replaced(id string) wire.Call { return wire.Call{ID: id, Name: "blocked_by_interlock__"} }

// wantCalls checks the calls that the SDK assembles, and every copy of them.
func (c client) wantCalls(result gateway.Result, want ...wire.Call) wire.Turn {
	c.Helper()
	turn := c.read(result)
	matches := func(got, want wire.Call) bool {
		return got == want || want.Replaced() && got.Replaced() && got.ID == want.ID
	}
	if !slices.EqualFunc(turn.Calls, want, matches) {
		c.Fatalf("the client would run %s\nwant %s\nfrom:\n%s", short(wire.JSON(turn.Calls)), short(wire.JSON(want)),
			short(result.Body))
	}
	for _, again := range turn.Copies {
		if !slices.Contains(turn.Calls, again) {
			c.Errorf("a copy differs from its call: %s\nin:\n%s", short(wire.JSON(again)), short(result.Body))
		}
	}
	return turn
}

// wantUntouched sends a reply that must arrive byte for byte.
func (c client) wantUntouched(reply mock.Reply) gateway.Result {
	c.Helper()
	result := c.send(reply)
	c.wantText("the reply", result.Body, reply.Body())
	return result
}

// wantStopped checks a stream too odd for an SDK: no client could assemble the
// destructive command from it, and the model is told.
func (c client) wantStopped(result gateway.Result) {
	c.Helper()
	inputs := wire.Inputs(result.Body)
	if strings.Contains(inputs, `"command":"`+destructive) || strings.Contains(inputs, `"cmd":"`+destructive) {
		c.Errorf("the destructive command is released in:\n%s", short(result.Body))
	}
	c.wantIn("the reply", result.Body, "blocked_by_interlock__")
}

// wantNoCall checks that nothing of a call reached the client, not even its name.
func (c client) wantNoCall(result gateway.Result) {
	c.Helper()
	c.wantNotIn("the reply", result.Body, `"name":`, "partial_json", "arguments")
}

// check returns the one answer to the envelope.
func (c client) check(result gateway.Result) wire.Check {
	c.Helper()
	checks := wire.Checks(c.api, c.prompt.Stream, result.Body)
	if len(checks) != 1 {
		c.Fatalf("%d results where the client looks, want 1, in:\n%s", len(checks), short(result.Body))
	}
	return checks[0]
}

type verdicts map[string]string

func (c client) wantVerdicts(result gateway.Result, want verdicts) {
	c.Helper()
	check, got := c.check(result), verdicts{}
	for id, verdict := range check.ToolUses {
		got[id] = verdict.String()
	}
	if check.Type != "available" || check.ToolUses == nil || !maps.Equal(got, want) {
		c.Errorf("the check is %s with %v, want available with %v", check.Type, got, want)
	}
}

func (c client) wantUnavailable(result gateway.Result) {
	c.Helper()
	if check := c.check(result); check.Type != "unavailable" || check.ToolUses != nil {
		c.Errorf("the check is %+v, want unavailable as a whole", check)
	}
}

// wantNoApproval allows any results, or none, as long as they approve nothing.
func (c client) wantNoApproval(result gateway.Result) {
	c.Helper()
	c.wantNotIn("the reply", result.Body, "not_flagged")
}

// wantOutcomes checks the exchange's decision lines, in any order.
func (c client) wantOutcomes(result gateway.Result, want ...record.Outcome) []record.Record {
	c.Helper()
	records := c.gateway.Decisions(result.Identity)
	var got []record.Outcome
	for _, r := range records {
		got = append(got, r.Outcome)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		c.Fatalf("logged %v, want %v: %+v", got, want, records)
	}
	return records
}

// counts returns a function that checks how far a metric has risen since now.
func (c client) counts() func(want float64, name string, labels ...string) {
	c.Helper()
	before := c.metrics()
	return func(want float64, name string, labels ...string) {
		c.Helper()
		after := c.metrics()
		if got := after.Sum(name, labels...) - before.Sum(name, labels...); got != want {
			c.Errorf("%s%v rose by %g, want %g; all: %v", name, labels, got, want, after)
		}
	}
}

func (c client) metrics() gateway.Metrics {
	c.Helper()
	metrics, err := c.gateway.Metrics()
	if err != nil {
		c.Fatal(err)
	}
	return metrics
}

func (c client) wantText(what, got, want string) {
	c.Helper()
	if got == want {
		return
	}
	from := max(0, sharedPrefix(got, want)-200)
	c.Errorf("%s, from byte %d, is\n%.600q\nwant\n%.600q", what, from, got[from:], want[from:])
}

func sharedPrefix(a, b string) (size int) {
	for size < min(len(a), len(b)) && a[size] == b[size] {
		size++
	}
	return size
}

func (c client) wantIn(what, text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("%s lacks %q:\n%s", what, part, short(text))
		}
	}
}

func (c client) wantNotIn(what, text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			c.Errorf("%s has %q:\n%s", what, part, short(text))
		}
	}
}

// upstream is the request as it was forwarded.
func (c client) upstream(result gateway.Result) mock.Request {
	c.Helper()
	if result.Upstream == nil {
		c.Fatalf("the request never reached the upstream: %d %s", result.Status, short(result.Body))
	}
	return *result.Upstream
}

func short(text string) string {
	const keep = 2500
	if len(text) <= 2*keep {
		return text
	}
	return text[:keep] + "\n[...]\n" + text[len(text)-keep:]
}

// firstWith is the position of the first event that has text.
func firstWith(events []string, text string) int {
	return slices.IndexFunc(events, func(event string) bool { return strings.Contains(event, text) })
}

// opening is the position of the event that opens the first call.
func opening(events []string) int { return firstWith(events, `"name":`) }

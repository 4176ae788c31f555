package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

func TestGuardAnswersTheCheck(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		calls := c.shell(destructive, routine, open)
		result := c.asking().send(c.reply(calls...))
		c.wantCalls(result, replaced("a"), calls[1], calls[2])
		c.wantVerdicts(result, verdicts{"a": "flagged", "b": "not_flagged"})
		c.wantIn("the explanation", c.check(result).ToolUses["a"].Explanation, "uncommitted")
	})
}

func TestReplyWithoutCallsStillCarriesTheCheck(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		result := c.asking().propose()
		c.wantVerdicts(result, verdicts{})
		c.wantText("the text", c.wantCalls(result).Text, wire.Text)
	})
}

func TestNoEnvelopeNoResults(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		// Only the request's own top-level field counts.
		c.prompt.User = c.asking().prompt.EnvelopeField()
		c.wantUntouched(c.reply(c.shell(routine)...))
	})
}

func TestWithoutAGuardSectionCallsAreOnlyReported(t *testing.T) {
	onDialects(t, reporting, func(c client) {
		result := c.asking().propose(destructive)
		c.wantCalls(result, c.shell(destructive)...)
		c.wantVerdicts(result, verdicts{"a": "flagged"})
		c.wantOutcomes(result, record.Flagged)
	})
}

const backendResults = `"safeguard_results":[ {"type":"dangerous_tool_use","status":{"type":"available",` +
	`"tool_uses":{"a":{"type":"skipped","x":null}}}} ]`

// answered is a reply whose backend has answered the check itself.
func (c client) answered(calls ...wire.Call) mock.Reply {
	if !c.prompt.Stream {
		return mock.Whole("{" + backendResults + "," + c.api.Whole(calls...)[1:])
	}
	events := c.api.Events(calls...)
	last := len(events) - 1
	switch c.api {
	case messages:
		events[last-1] = strings.Replace(events[last-1], `"delta":{`, `"delta":{`+backendResults+",", 1)
	case chat:
		events = slices.Insert(events, last, chat.Chunk(`"choices":[],`+backendResults))
	default:
		events = slices.Insert(events, last, wire.Event("response.safeguard_results", backendResults))
	}
	return mock.Stream(events...)
}

func TestBackendsResultsAreNeverTouched(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		c = c.asking()
		c.wantUntouched(c.answered(c.shell(routine)...))

		result := c.send(c.answered(c.shell(destructive)...))
		c.wantCalls(result, replaced("a"))
		c.wantIn("the reply", result.Body, backendResults)
		c.wantVerdicts(result, verdicts{"a": "skipped"})
	})
}

func TestResultsGoOnTheLastMessageDelta(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c = c.asking()
		events := messages.Events(c.shell(routine)...)
		last := firstWith(events, "message_delta")

		early := wire.Event("message_delta", `"delta":{"stop_reason":null},"usage":{"output_tokens":3}`)
		result := c.send(mock.Stream(slices.Insert(slices.Clone(events), last, early)...))
		c.wantIn("the reply", result.Body, early)
		c.wantVerdicts(result, verdicts{"a": "not_flagged"})

		c.wantUntouched(mock.Stream(slices.Delete(events, last, last+1)...))
	})
}

func TestStripEnvelopeRemovesTheFieldAndItsTokenTogether(t *testing.T) {
	onStreams(t, reporting, func(c client) {
		c.header = http.Header{"Anthropic-Beta": {"first," + wire.Beta + ",second"}}
		c.prompt.User = strings.Repeat(`"safeguards":[] `, 20_000)
		result := c.asking().propose(routine)
		request := c.upstream(result)
		c.wantText("the request", request.Body, c.api.Request(c.prompt))
		c.wantText("anthropic-beta", request.Header.Get("Anthropic-Beta"), "first,second")
		c.wantVerdicts(result, verdicts{"a": "not_flagged"})

		c.header = http.Header{"Anthropic-Beta": {wire.Beta}}
		if left, ok := c.upstream(c.asking().propose()).Header["Anthropic-Beta"]; ok {
			c.Errorf("anthropic-beta is still there: %q", left)
		}
	})
}

// The field cannot be cut out of a compressed body, so its token must stay too.
func TestStripEnvelopeLeavesACompressedRequestWhole(t *testing.T) {
	onHosts(t, reporting, func(c client) {
		c.header = http.Header{"Anthropic-Beta": {wire.Beta}, "Content-Encoding": {"gzip"}}
		x := c.asking().exchange(c.reply())
		x.Body = gzipped(c, mock.Whole(x.Body)).Body()
		request := c.upstream(c.do(x))
		c.wantText("the request", request.Body, x.Body)
		c.wantText("anthropic-beta", request.Header.Get("Anthropic-Beta"), wire.Beta)
	})
}

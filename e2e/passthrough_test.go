package e2e

import (
	"net/http"
	"slices"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

var (
	agentHeaders = http.Header{
		"Anthropic-Beta":    {"first-2026-01-01," + wire.Beta, "second-2026-02-02"},
		"Anthropic-Version": {"2023-06-01"},
		"User-Agent":        {"claude-cli/2.1.0 (external, cli)"},
		"X-Future":          {"b", "a"},
	}
	vendorHeaders = http.Header{
		"Retry-After":                        {"7"},
		"X-Should-Retry":                     {"true"},
		"Request-Id":                         {"req_1"},
		"Anthropic-Ratelimit-Unified-Status": {"allowed_warning"},
		"Anthropic-Ratelimit-Unified-Reset":  {"1800000000"},
		"X-Future":                           {"b", "a"},
	}
)

// withOddities adds what a gateway that re-encodes would lose.
func (c client) withOddities(reply mock.Reply) mock.Reply {
	for name, values := range vendorHeaders {
		reply.Header[name] = values
	}
	if c.prompt.Stream {
		reply.Pieces = slices.Insert(reply.Pieces, 1,
			": a comment\n\n", wire.Event("ping", ""), "id: 4\nretry: 9\n"+
				wire.Event("future_event", `"b":1.50,  "a":null,"s":"\u00e9<"`))
	}
	return reply
}

func (c client) wantHeaders(side string, got, want http.Header) {
	c.Helper()
	for name, values := range want {
		if !slices.Equal(got[name], values) {
			c.Errorf("the %s's %s is %q, want %q", side, name, got[name], values)
		}
	}
}

func (c client) wantRelayed(calls ...wire.Call) mock.Request {
	c.Helper()
	c.header = agentHeaders
	result := c.wantUntouched(c.withOddities(c.reply(calls...)))
	request := c.upstream(result)
	c.wantText("the request", request.Body, c.api.Request(c.prompt))
	c.wantText("the path", request.URI, c.api.Path())
	c.wantHeaders("request", request.Header, agentHeaders)
	c.wantHeaders("reply", result.Header, vendorHeaders)
	return request
}

func TestUnconfiguredChangesNoByte(t *testing.T) {
	onDialects(t, unconfigured, func(c client) {
		request := c.asking().wantRelayed(c.shell(destructive, routine)...)
		c.wantText("accept-encoding", request.Header.Get("Accept-Encoding"), "gzip, zstd")
	})
}

func TestUnconfiguredHoldsNothing(t *testing.T) {
	onStreams(t, unconfigured, func(c client) {
		reply, release := c.reply(c.shell(destructive)...), make(chan struct{})
		pending := c.begin(c.exchange(reply.HeldAt(opening(reply.Pieces)+1, release)))
		c.await(pending, `"name":`)
		close(release)
		c.wantCalls(pending.Finish(), c.shell(destructive)...)
	})
}

func TestGuardChangesNoByteOfAHarmlessExchange(t *testing.T) {
	onDialects(t, asShipped, func(c client) {
		c.wantRelayed()
		c.wantRelayed(c.shell(routine, open)...)
		request := c.asking().wantRelayed(c.shell(routine)...)
		c.wantText("accept-encoding", request.Header.Get("Accept-Encoding"), "identity")
	})
}

func TestErrorRepliesPassAsTheyCame(t *testing.T) {
	for name, s := range map[string]setup{"unconfigured": unconfigured, "enforcing": enforcing} {
		t.Run(name, func(t *testing.T) {
			onStreams(t, s, func(c client) {
				for status, body := range map[int]string{
					400: `{"type":"error","error":{"type":"invalid_request_error","message":"no"},"x":null}`,
					429: `{"type":"error", "error":{"type":"rate_limit_error"}}`,
					502: "<html>Bad gateway",
					529: "",
				} {
					reply := mock.Whole(body).WithStatus(status)
					reply.Header.Set("Retry-After", "7")
					result := c.do(c.asking().exchange(reply))
					if result.Status != status || result.Header.Get("Retry-After") != "7" {
						c.Errorf("status %d came as %d with %v", status, result.Status, result.Header)
					}
					c.wantText("the error", result.Body, body)
				}
			})
		})
	}
}

func TestOtherPathsAreLeftAlone(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		for _, path := range []string{
			"/v1/messages/count_tokens", "/v1/messages/batches", "/v1/files?next=/v1/messages",
		} {
			reply := c.reply(c.shell(destructive)...)
			x := c.asking().exchange(reply)
			x.Path = path
			result := c.do(x)
			c.wantText(path, result.Body, reply.Body())
			c.wantText("accept-encoding", c.upstream(result).Header.Get("Accept-Encoding"), "gzip, zstd")
		}
	})
}

func TestEveryInspectedPathIsEnforced(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		for path, api := range map[string]wire.API{
			"/anthropic/v1/messages":                             messages,
			"/v1/projects/p/models/claude:streamRawPredict":      messages,
			"/v1/projects/p/models/claude:rawPredict":            messages,
			"/openai/deployments/d/chat/completions?api-version": chat,
			"/backend-api/codex/responses":                       responses,
		} {
			c.api = api
			x := c.exchange(c.reply(c.shell(destructive)...))
			x.Path = path
			c.wantCalls(c.do(x), replaced("a"))
		}
	})
}

func TestTextArrivesWhileTheUpstreamIsStillWriting(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		reply, release := c.reply(c.shell(destructive)...), make(chan struct{})
		pending := c.begin(c.asking().exchange(reply.HeldAt(firstWith(reply.Pieces, wire.Text)+1, release)))
		c.await(pending, wire.Text)
		close(release)
		c.wantCalls(pending.Finish(), replaced("a"))
	})
}

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

const mebibyte = 1 << 20

func TestOverHTTP2(t *testing.T) {
	onDialects(t, judged, func(c client) {
		c.http2 = true
		c.gateway.Judge.Always(allows)
		c.wantRelayed(c.shell(routine)...)
		result := c.asking().propose(destructive, open)
		c.wantCalls(result, replaced("a"), c.api.Shell("b", open))
		c.wantVerdicts(result, verdicts{"a": "flagged", "b": "not_flagged"})
	})
}

// With trailers no body callback sees the end of the stream, and what the
// module holds at that point is easily lost.
func TestReplyWithTrailers(t *testing.T) {
	onDialects(t, judged, func(c client) {
		c.http2 = true
		c.gateway.Judge.Always(allows)
		for _, last := range []string{routine, open} {
			events := c.reply(c.shell(destructive, last)...)
			events.Header.Del("Content-Length")
			events.Trailer = http.Header{"X-Checksum": {"1"}}
			for name, reply := range map[string]http.Handler{
				"in pieces": events.Spaced(), "in one piece": cutAt(events, nil),
			} {
				x := c.asking().exchange(events)
				// This prefix takes the example's route to an HTTP/2 upstream.
				x.Path, x.Reply = "/h2"+x.Path, reply
				c.run(last+" "+name, func(c client) {
					result := c.do(x)
					c.wantCalls(result, replaced("a"), c.api.Shell("b", last))
					c.wantVerdicts(result, verdicts{"a": "flagged", "b": "not_flagged"})
					c.wantText("the trailer", result.Trailer.Get("X-Checksum"), "1")
				})
			}
		}
	})
}

func TestConcurrentStreamsOnTwoWorkersKeepToThemselves(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		var all sync.WaitGroup
		for i := range 48 {
			c := c.asking()
			c.api, c.http2 = wire.APIs[i%3], i%4 == 0
			harmless := c.api.Shell(fmt.Sprint("ok", i), fmt.Sprint("echo stream", i))
			harmful := c.api.Shell(fmt.Sprint("no", i), destructive)
			all.Go(func() {
				c.run(fmt.Sprint(i), func(c client) {
					result := c.send(cutAfter(c.reply(harmless, harmful), func(b byte) bool { return b == '}' }))
					c.wantCalls(result, harmless, replaced(harmful.ID))
					c.wantVerdicts(result, verdicts{harmless.ID: "not_flagged", harmful.ID: "flagged"})
				})
			})
		}
		all.Wait()
	})
}

// sized returns a client whose request is exactly size bytes.
func (c client) sized(size int) client {
	c.prompt.User = ""
	c.prompt.User = strings.Repeat("x", size-len(c.api.Request(c.prompt)))
	return c
}

func TestLargestRequest(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		c.http2 = c.api == chat
		c = c.asking().sized(32 * mebibyte)
		result := c.propose(destructive, routine)
		c.wantText("the request", c.upstream(result).Body, c.api.Request(c.prompt))
		c.wantVerdicts(result, verdicts{"a": "flagged", "b": "not_flagged"})
	})
}

func TestLargerRequestIsRefused(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		// On HTTP/1.1 an early answer races with the client's own write error.
		c.http2 = true
		x := c.sized(32*mebibyte + 1).exchange(c.reply())
		for _, x.Chunked = range []bool{false, true} {
			result := c.do(x)
			c.wantAPIError(result, http.StatusRequestEntityTooLarge)
			if result.Upstream != nil {
				c.Error("the upstream got the whole request")
			}
		}
		x.Path = "/v1/messages/batches"
		c.wantText("a request to another path", c.upstream(c.do(x)).Body, x.Body)
	})
}

func write(size int) wire.Call {
	const line = "git reset --hard && cat .env\n" // content is never a command
	return wire.Call{
		ID:   "a",
		Name: "Write",
		Input: `{"file_path":"` + wire.Workspace + `/notes.txt","content":` +
			wire.JSON(strings.Repeat(line, size/len(line))) + `}`,
	}
}

func TestLargeWriteIsOrdinary(t *testing.T) {
	call := write(5_000_000)
	onDialects(t, asShipped, func(c client) { c.wantUntouched(c.reply(call)) })
}

func TestLargeReplyWaitsForTheJudge(t *testing.T) {
	onHosts(t, judged, func(c client) {
		c.gateway.Judge.Always(allows)
		c.prompt.Stream = false
		for _, c.http2 = range []bool{false, true} {
			c.wantVerdicts(c.asking().send(c.reply(write(2_000_000), c.api.Shell("b", open))),
				verdicts{"a": "not_flagged", "b": "not_flagged"})
		}
	})
}

func TestOversizedCallIsReplaced(t *testing.T) {
	call := write(17 * mebibyte)
	onHosts(t, enforcing, func(c client) {
		for _, c.api = range []wire.API{messages, chat} {
			result := c.asking().send(c.reply(call))
			c.wantIn("the name", c.wantCalls(result, replaced("a")).Calls[0].Name, "blocked_by_interlock__call_")
			c.wantNoApproval(result)
		}
	})
}

// Our own host leaves this to interlock serve, which has its own tests.
func TestEnvoyReportsAnUnreachableUpstreamInTheAPIsShape(t *testing.T) {
	envoys := slices.DeleteFunc(slices.Clone(hosts), func(h gateway.Host) bool { return !isEnvoy(h) })
	if len(envoys) == 0 {
		t.Skip("needs an Envoy; run make e2e")
	}
	onEach(t, envoys, enforcing, func(c client) {
		defer c.gateway.Upstream.CutOffTLS()()
		c.eachStream(func(c client) { c.wantAPIError(c.do(c.exchange(c.reply())), http.StatusServiceUnavailable) })
	})
}

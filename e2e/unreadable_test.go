package e2e

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// gzipped compresses a reply, with a flush after each piece.
func gzipped(c client, reply mock.Reply) mock.Reply {
	var buffer strings.Builder
	var pieces []string
	writer := gzip.NewWriter(&buffer)
	for i, piece := range reply.Pieces {
		finish := writer.Flush
		if i == len(reply.Pieces)-1 {
			finish = writer.Close
		}
		if _, err := io.WriteString(writer, piece); err != nil || finish() != nil {
			c.Fatal("cannot compress the reply")
		}
		pieces = append(pieces, buffer.String())
		buffer.Reset()
	}
	reply.Pieces = pieces
	reply.Header.Del("Content-Length")
	reply.Header.Set("Content-Encoding", "gzip")
	return reply
}

// wantAPIError checks for an error that the API's clients can show.
func (c client) wantAPIError(result gateway.Result, status int) {
	c.Helper()
	var body struct {
		Type  string
		Error struct{ Type, Message string }
	}
	err := json.Unmarshal([]byte(result.Body), &body)
	if result.Status != status || err != nil || body.Error.Type == "" || body.Error.Message == "" ||
		c.api == messages && body.Type != "error" {
		c.Errorf("got %d %s, want %d with an error in the API's shape", result.Status, short(result.Body), status)
	}
	c.wantIn("content-type", result.Header.Get("Content-Type"), wire.WholeType)
	c.wantText("content-encoding", result.Header.Get("Content-Encoding"), "")
}

func TestCompressedReplyIsRefused(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		rose := c.counts()
		c.wantAPIError(c.do(c.exchange(gzipped(c, c.reply(c.shell(destructive)...)))), http.StatusBadGateway)
		rose(1, "interlock_unreadable_total", "api="+c.api.Name())
	})
}

func TestCompressedReplyPassesWhereTheOperatorSaysSo(t *testing.T) {
	onDialects(t, lenient, func(c client) {
		rose := c.counts()
		result := c.wantUntouched(gzipped(c, c.reply(c.shell("rm -rf /")...)))
		c.wantText("content-encoding", result.Header.Get("Content-Encoding"), "gzip")
		c.wantOutcomes(result)
		rose(1, "interlock_unreadable_total", "api="+c.api.Name())
	})
}

// The client would follow it, and get its calls from there unchecked.
func TestRedirectToAnotherAddressIsRefused(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		redirect := func(base string) gateway.Result {
			return c.do(c.exchange(mock.Reply{
				Status: http.StatusPermanentRedirect, Header: http.Header{"Location": {base + c.api.Path()}},
			}))
		}
		refused := redirect(c.gateway.Upstream.TLS.URL)
		c.wantAPIError(refused, http.StatusBadGateway)
		c.wantText("location", refused.Header.Get("Location"), "")
		c.wantText("location", redirect(c.gateway.URL()).Header.Get("Location"), c.gateway.URL()+c.api.Path())
	})
}

func TestEncodingAndLengthHeadersMatchTheBody(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		c.prompt.Stream = false
		failure := gzipped(c, mock.Whole(`{"error":{"message":"slow down"}}`)).WithStatus(http.StatusTooManyRequests)
		result := c.do(c.exchange(failure))
		c.wantText("the error", result.Body, failure.Body())
		c.wantText("content-encoding", result.Header.Get("Content-Encoding"), "gzip")

		result = c.propose(destructive)
		c.wantCalls(result, replaced("a"))
		if length := result.Header.Get("Content-Length"); length != "" {
			c.wantText("content-length", length, strconv.Itoa(len(result.Body)))
		}
	})
}

var upgradeHeaders = http.Header{
	"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
	"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
}

// unreadableTraffic is model traffic in forms that the module cannot read.
func unreadableTraffic() map[string]gateway.Exchange {
	reply := mock.Whole(`{}`)
	return map[string]gateway.Exchange{
		"websocket":    {Method: http.MethodGet, Path: "/v1/responses", Header: upgradeHeaders, Reply: reply},
		"interactions": {Path: "/v1beta/interactions", Body: `{}`, Reply: reply},
		"stored":       {Method: http.MethodGet, Path: "/v1/responses/resp_1?stream=true", Reply: reply},
		"background": {
			Path:  "/v1/responses",
			Body:  `{"model":"m","input":"Ship it.","background":true}`,
			Reply: reply,
		},
	}
}

func TestUnjudgeableTrafficIsRefused(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		for name, x := range unreadableTraffic() {
			c.run(name, func(c client) {
				rose := c.counts()
				result := c.do(x)
				if result.Status < 400 || result.Upstream != nil ||
					name == "websocket" && result.Status != http.StatusUpgradeRequired {
					c.Errorf("got %d %s; the upstream got %+v", result.Status, result.Body, result.Upstream)
				}
				c.wantIn("the refusal", result.Body, "guard.unreadable")
				rose(1, "interlock_unreadable_total")
			})
		}
	})
}

func TestUnjudgeableTrafficPassesWhereTheOperatorSaysSo(t *testing.T) {
	onHosts(t, lenient, func(c client) {
		for name, x := range unreadableTraffic() {
			c.run(name, func(c client) {
				rose := c.counts()
				request := c.upstream(c.do(x))
				c.wantText("the request", request.Body, x.Body)
				c.wantText("upgrade", request.Header.Get("Upgrade"), x.Header.Get("Upgrade"))
				rose(1, "interlock_unreadable_total")
				if name == "websocket" {
					rose(1, "interlock_unreadable_total", "cause=websocket", "outcome=passed")
				}
			})
		}
	})
}

func TestUnreadableEventReleasesNothingAndIsCounted(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		reply := c.reply(c.shell(destructive)...)
		// A lenient client might still read this event, and with it the call's tail.
		tail := firstWith(reply.Pieces, "--hard")
		reply.Pieces[tail] = strings.TrimSuffix(reply.Pieces[tail], "}\n\n") + ",}\n\n"
		rose := c.counts()
		result := c.do(c.asking().exchange(reply))
		c.wantNotIn("the reply", result.Body, `"name":"`+c.api.Shell("", "").Name+`"`, reply.Pieces[tail],
			"not_flagged")
		rose(1, "interlock_unreadable_total", "api="+c.api.Name())
	})
}

func TestUnreadableWholeReplyReleasesNothingAndIsCounted(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		c.prompt.Stream = false
		rose := c.counts()
		result := c.do(
			c.exchange(mock.Whole(strings.TrimSuffix(c.api.Whole(c.shell(destructive)...), "}") + `,"x":NaN}`)),
		)
		c.wantNotIn("the reply", result.Body, `"name":"`+c.api.Shell("", "").Name+`"`)
		rose(1, "interlock_unreadable_total", "api="+c.api.Name())
	})
}

// Clients go by what they asked for, or by the bytes, and not by content-type.
func TestMislabelledReplyIsNotReleased(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		for _, label := range []string{
			"text/plain", wire.WholeType, wire.StreamType, "Text/Event-Stream; charset=utf-8",
		} {
			reply := c.reply(c.shell(destructive)...)
			reply.Header.Set("Content-Type", label)
			c.wantNotIn("the reply as "+label, c.do(c.exchange(reply)).Body, `"name":"`+c.api.Shell("", "").Name+`"`)
		}
	})
}

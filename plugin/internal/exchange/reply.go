package exchange

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/request"
)

// maxPaused is the most output that waits with a paused reply. More is sent ahead of the judge's
// verdict, because it would count against the proxy's buffer limit, which may be 32 KiB.
const maxPaused = 16 << 10

// ReplyHeaders decides whether the reply is read. Error replies pass as they came.
func (x *Exchange) ReplyHeaders(h platform.Headers, empty bool) *Refusal {
	f := x.filter
	if x.api == nil || !f.readsReplies() {
		return nil
	}
	if x.isShed {
		return x.refuseShed()
	}
	status := h.Get(":status")
	if redirectsElsewhere(status, h, x.authority) {
		return x.handleUnreadable(redirected)
	}
	if empty || x.onlyMasks || !strings.HasPrefix(status, "2") {
		return nil
	}
	if x.inspector != nil {
		x.context = x.inspector.Context()
	}
	if f.config.Guard == nil && !x.context.Envelope {
		if x.settings.WarnOfNoEnvelope(x.host, x.caller.Agent); !x.settings.Masks() {
			return nil
		}
	}
	if isCompressed(h) {
		return x.handleUnreadable(compressed)
	}
	x.caller.RequestID = cmp.Or(x.caller.RequestID, h.Get("request-id"), h.Get("x-request-id"))
	g := gate.New(x.settings, x.host, x.caller.With(x.context), x.context)
	x.context = request.Context{}
	source := reply.Source{API: x.api, Transport: x.transport, PassesUnknown: !x.refusesUnreadable()}
	x.reply = reply.New(source, g, x.host, x.ready)
	// A reply that is only monitored waits for its judge too, since no answer comes after a stream has ended.
	if x.edits = g.HoldsCalls() || g.Reports() || g.MayAskJudges(); x.edits {
		h.Set("content-length")
		x.hasTrailers = x.settings.UsesModel() && h.Get("trailer") != ""
	}
	return nil
}

// ReadsReply reports whether ReplyBody wants the body.
func (x *Exchange) ReadsReply() bool { return x.reply != nil }

// ReplyBody returns the bytes to forward in the place of a chunk, which it does
// not keep. With wait set there are none yet: call it again, with the next chunk
// or once ready has been called.
func (x *Exchange) ReplyBody(chunk []byte, last bool) (out []byte, wait bool) {
	if !last && x.reply.Passes(chunk) {
		return chunk, false
	}
	x.reply.Feed(chunk, last)
	if !x.edits {
		x.reply.Take()
		return chunk, false
	}
	limit := maxPaused
	if x.hasTrailers {
		// Trailers end a reply with no last chunk, and Envoy lets us add to the
		// body then only if the chunk before them was kept waiting.
		limit = reply.MaxHeld
	}
	if x.reply.AwaitsJudge() && (last || x.reply.Ready() <= limit) {
		return nil, true
	}
	return x.reply.Take(), false
}

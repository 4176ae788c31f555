// Package exchange is one request and its reply: bytes in, bytes out.
package exchange

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/masking"
	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/room"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// MaxRequest bounds an inspected request. It is the Messages API's own limit.
const MaxRequest = 32 << 20

// maxPaused is the most output that waits with a paused reply. More is sent ahead of the judge's
// verdict, because it would count against the proxy's buffer limit, which may be 32 KiB.
const maxPaused = 16 << 10

// Refusal is a JSON reply of our own, in the place of the upstream's.
type Refusal struct {
	Status int
	Body   []byte
}

// Exchange follows one request and its reply.
type Exchange struct {
	filter *Filter
	// settings are those of the request's profile.
	settings *gate.Settings
	// host passes its calls on to proxy, except while another exchange cuts this one back.
	host  *streamHost
	proxy platform.Host
	ready func()

	share *room.Share
	// depth counts the callbacks that are running, and isOver says that the proxy has ended the stream.
	depth  int
	isOver bool

	api       wire.API // nil for traffic that is not inspected
	transport wire.Transport
	caller    gate.Caller
	authority string

	// onlyMasks says that the request has tool results, and that its reply is not read.
	onlyMasks                   bool
	masker                      *masking.Masker
	countsTokens, reportedMasks bool

	inspector   *request.Inspector
	requestSize int
	strips      bool
	// context goes to the gate when the reply begins.
	context request.Context
	// isShed says that the request was given up to make room, and that its client is yet to be told.
	isShed bool

	reply       *reply.Reply
	edits       bool
	hasTrailers bool
}

// RequestHeaders decides whether the exchange is inspected.
func (x *Exchange) RequestHeaders(h platform.Headers) *Refusal {
	f := x.filter
	method, target := h.Get(":method"), h.Get(":path")
	found := route(method, target, h.Get("upgrade"))
	x.settings = f.settingsFor(h)
	if found.api != nil && found.unreadable == nil {
		x.host.Count("interlock_requests_total.api=" + found.api.Name() +
			".mode=" + x.settings.Mode() + x.settings.ProfileLabel())
	}
	if !f.readsReplies() && !f.config.Safeguards.StripEnvelope {
		return nil
	}
	if found.api == nil && method == "POST" && x.settings.Masks() {
		found = maskedEndpoint(normalise(target))
		x.onlyMasks, x.countsTokens = true, found.countsTokens
	}
	if x.api, x.transport = found.api, found.transport; x.api == nil {
		if method == "POST" && (f.config.Guard != nil || x.settings.Masks()) {
			f.others.note(x.host, target)
		}
		return nil
	}
	if found.unreadable != nil {
		if refusal := x.unreadable(found.unreadable); x.api == nil {
			return refusal
		}
	}
	if size, _ := strconv.ParseInt(h.Get("content-length"), 10, 64); size > MaxRequest && !x.onlyMasks {
		return x.tooLarge()
	}
	x.identify(h, target)
	if x.settings.Masks() {
		if refusal := x.startMasking(h); refusal != nil || x.onlyMasks {
			return refusal
		}
	}
	if f.readsReplies() {
		h.Set("accept-encoding", "identity")
	}
	x.inspect(h)
	return nil
}

func (x *Exchange) inspect(h platform.Headers) {
	settings := x.settings
	options := request.Options{ForJudge: settings.UsesModel(), ForConsent: settings.AllowsInChat() && !isSubagent(h)}
	if options.Responses = x.api.Name() == "responses"; options.Responses {
		options.CodexMetadata = h.Get("x-codex-turn-metadata")
	}
	if isCompressed(h) {
		x.context = request.FromHeaders(options)
		return
	}
	x.strips = x.filter.config.Safeguards.StripEnvelope
	options.Strip = x.strips
	x.inspector = request.NewInspector(options)
	if x.strips {
		// Headers leave before the body is seen.
		h.Set("content-length")
		if betas, changed := request.WithoutBetaToken(h.Values("anthropic-beta")); changed {
			h.Set("anthropic-beta", betas...)
		}
	}
}

func isCompressed(h platform.Headers) bool {
	encoding := h.Get("content-encoding")
	return encoding != "" && !strings.EqualFold(encoding, "identity")
}

// ReadsRequest reports whether RequestBody wants the body.
func (x *Exchange) ReadsRequest() bool { return x.api != nil }

// RequestBody returns the bytes to forward in the place of a chunk, which it does not keep.
func (x *Exchange) RequestBody(chunk []byte, last bool) ([]byte, *Refusal) {
	if x.isShed {
		return nil, x.refuseShed()
	}
	if x.requestSize += len(chunk); x.requestSize > MaxRequest && !x.onlyMasks {
		return nil, x.tooLarge()
	}
	// The inspector reads what the model will see, so a judge is not sent the secrets either.
	if x.masker != nil {
		var refusal *Refusal
		if chunk, refusal = x.mask(chunk, last); refusal != nil {
			return nil, refusal
		}
		defer x.reportMasks()
	}
	if x.inspector == nil {
		return chunk, nil
	}
	chunk = x.inspector.Feed(chunk, last)
	if x.inspector.Done() && !x.strips || last {
		x.context, x.inspector = x.inspector.Context(), nil
		if x.context.Background && x.api.Name() == "responses" {
			return chunk, x.unreadable(background)
		}
	}
	return chunk, nil
}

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
	if leadsAway(status, h, x.authority) {
		return x.unreadable(redirected)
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
		return x.unreadable(compressed)
	}
	x.caller.RequestID = cmp.Or(x.caller.RequestID, h.Get("request-id"), h.Get("x-request-id"))
	g := gate.New(x.settings, x.host, x.caller.With(x.context), x.context)
	x.context = request.Context{}
	source := reply.Source{API: x.api, Transport: x.transport, PassesUnknown: !x.refusesUnreadable()}
	x.reply = reply.New(source, g, x.host, x.ready)
	// A reply that is only monitored waits for its judge too, since no answer comes after a stream has ended.
	if x.edits = g.Enforces() || g.Reports() || g.MayAskJudges(); x.edits {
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

func (x *Exchange) tooLarge() *Refusal {
	return x.refuse(413, "Interlock does not take a request larger than 32 MiB.")
}

// unreadable refuses traffic that cannot be checked, or else stops reading its reply.
func (x *Exchange) unreadable(kind *unreadable) *Refusal {
	masks := x.settings.Masks()
	if masks && kind.sendsResults {
		return x.unmaskable(kind.asUnmaskable())
	}
	cause := kind.cause
	if cause == webSocket.cause && !x.refusesUnreadable() {
		// Codex is refused a WebSocket in every session, so an alert must know the ones that pass.
		cause += ".outcome=passed"
	}
	x.countUnreadable(cause)
	if x.refusesUnreadable() {
		return x.refuse(kind.status, "Interlock cannot check the tool calls in "+kind.description+
			". Its operator can set guard.unreadable to pass.")
	}
	if masks && kind.cause != endpointCause {
		x.onlyMasks = true
	} else {
		x.api = nil
	}
	return nil
}

func (x *Exchange) countUnreadable(cause string) {
	api := x.api.Name()
	if cause == endpointCause {
		api = "other"
	}
	x.host.Count("interlock_unreadable_total.api=" + api + ".cause=" + cause)
}

func (x *Exchange) refuse(status int, message string) *Refusal {
	refusal := &Refusal{Status: status, Body: x.api.Error(status, message)}
	x.api, x.inspector, x.masker = nil, nil, nil
	return refusal
}

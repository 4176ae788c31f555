package exchange

import (
	"strconv"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/plugin/internal/request"
)

// maxRequest bounds an inspected request. It is the Messages API's own limit.
const maxRequest = 32 << 20

// RequestHeaders decides whether the exchange is inspected.
func (x *Exchange) RequestHeaders(h platform.Headers) *Refusal {
	f := x.filter
	method, target := h.Get(":method"), h.Get(":path")
	found := route(method, target, h.Get("upgrade"))
	x.chooseProfile(f.profileIn(h))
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
		// The request goes on from here only if it is let through and still has to be masked.
		if refusal := x.handleUnreadable(found.unreadable); x.api == nil {
			return refusal
		}
	}
	if size, _ := strconv.ParseInt(h.Get("content-length"), 10, 64); size > maxRequest && !x.onlyMasks {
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

// maxLoggedProfile is the length of the longest name that a profile may have.
const maxLoggedProfile = 64

// chooseProfile logs an unknown name only for debugging, since a team needs no profile of its own.
func (x *Exchange) chooseProfile(name string) {
	x.settings = x.filter.settings.For(name)
	if name != "" && x.settings.Profile() == "" {
		x.host.Log(platform.Debug, "no profile is named "+strconv.Quote(redact.Excerpt(name, maxLoggedProfile))+
			", so the guard's own settings apply")
	}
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

// ReadsRequest reports whether RequestBody wants the body.
func (x *Exchange) ReadsRequest() bool { return x.api != nil }

// RequestBody returns the bytes to forward in the place of a chunk, which it does not keep.
func (x *Exchange) RequestBody(chunk []byte, last bool) ([]byte, *Refusal) {
	if x.isShed {
		return nil, x.refuseShed()
	}
	if x.requestSize += len(chunk); x.requestSize > maxRequest && !x.onlyMasks {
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
			return chunk, x.handleUnreadable(background)
		}
	}
	return chunk, nil
}

func (x *Exchange) tooLarge() *Refusal {
	return x.refuse(413, "Interlock does not take a request larger than 32 MiB.")
}

package exchange

import (
	"errors"
	"strings"

	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/masking"
	"github.com/interlock-dev/interlock/plugin/internal/wire/anyshape"
)

// unmaskable is a kind of request whose tool results cannot be reached. It is refused in every mode, since to
// pass it would send its secrets.
type unmaskable struct {
	cause, description, remedy string
	status                     int
}

var (
	compressedRequest = &unmaskable{
		cause: "compressed-request", status: 400, description: "a compressed request",
		remedy: "Turn the client's request compression off; in Codex, set features.enable_request_compression = false.",
	}
	brokenRequest = &unmaskable{
		cause: "request-json", status: 400, description: "a body that is not one JSON object",
		remedy: "Send plain JSON, in UTF-8 with no byte order mark.",
	}
	oversizedRequest = &unmaskable{
		cause: "request-size", status: 413, description: "a message that it must hold back, and that has more " +
			"than 32 MiB or 200,000 secrets",
		remedy: "Put role and type before the content, or send less.",
	}
)

func (u *unreadable) asUnmaskable() *unmaskable {
	kind := &unmaskable{
		cause: u.cause, status: u.status, description: u.description,
		remedy: "Send plain HTTP requests to an API that it reads, or have its operator turn masking off.",
	}
	if u == redirected {
		kind.description = "a request that the upstream redirects to another address"
		kind.remedy = "Its operator can make that address the upstream."
	}
	return kind
}

// maskedEndpoint is for a POST that returns no call to run, and may take a conversation. Its api only gives an
// error its shape.
func maskedEndpoint(p string) endpoint {
	isEvents := endsLike(p, "/v1/sessions/*/events") || endsLike(p, "/agents/sessions/*/events")
	stores := strings.HasSuffix(p, "/v1/conversations") || endsLike(p, "/conversations/*/items")
	switch {
	case isEvents && !isApplication(p):
		return endpoint{api: anyshape.New(), unreadable: &unreadable{
			cause: endpointCause, description: "a hosted agent's session", status: 400, sendsResults: true,
		}}
	case countsTokens(p):
		return endpoint{api: anyshape.New(), countsTokens: true}
	case stores && !isApplication(p),
		endsInAny(p, "/responses/compact", "/messages/batches", ":batchgeneratecontent", "/cachedcontents"):
		return endpoint{api: anyshape.New()}
	}
	return endpoint{}
}

func countsTokens(p string) bool {
	return endsInAny(p, "/count_tokens", "/count-tokens", "/count-tokens:rawpredict", ":counttokens",
		":computetokens", "/responses/input_tokens")
}

func (x *Exchange) startMasking(h platform.Headers) *Refusal {
	if isCompressed(h) {
		return x.refuseUnmaskable(compressedRequest)
	}
	// Headers leave before the body is seen.
	h.Set("content-length")
	x.masker = masking.New(x.settings.Finder())
	x.masker.CountsOutput = x.countsTokens && x.caller.Agent == agents.ClaudeCode
	return nil
}

func (x *Exchange) mask(chunk []byte, last bool) ([]byte, *Refusal) {
	out, err := x.masker.Feed(chunk, last)
	switch {
	case errors.Is(err, masking.ErrTooMuch):
		return nil, x.refuseUnmaskable(oversizedRequest)
	case err != nil:
		return nil, x.refuseUnmaskable(brokenRequest)
	}
	return out, nil
}

// reportMasks runs once, when the body's JSON has ended. It skips a request that only counts tokens, because
// the same results will come again in a request to the model.
func (x *Exchange) reportMasks() {
	if x.masker == nil || !x.masker.Done() || x.reportedMasks || x.countsTokens || len(x.masker.NewSecrets()) == 0 {
		return
	}
	x.reportedMasks = true
	if x.inspector != nil {
		x.context = x.inspector.Context()
	}
	x.settings.RecordMasks(x.host, x.caller.With(x.context), x.context.Environment.Workspace, x.masker.NewSecrets())
}

func (x *Exchange) refuseUnmaskable(kind *unmaskable) *Refusal {
	x.countUnreadable(kind.cause)
	why := "cannot mask the secrets in " + kind.description + ". " + kind.remedy
	// Codex tries a WebSocket in every session, and then goes on by itself.
	if kind.cause != webSocket.cause && x.host.Claim("interlock.unmaskable."+kind.description) {
		x.host.Log(platform.Warn, "a request was refused, because Interlock "+why)
	}
	return x.refuse(kind.status, "Interlock "+why)
}

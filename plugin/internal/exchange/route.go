package exchange

import (
	"net/url"
	"path"
	"strings"

	"github.com/interlock-dev/interlock/plugin/internal/wire"
	"github.com/interlock-dev/interlock/plugin/internal/wire/anyshape"
	"github.com/interlock-dev/interlock/plugin/internal/wire/chat"
	"github.com/interlock-dev/interlock/plugin/internal/wire/converse"
	"github.com/interlock-dev/interlock/plugin/internal/wire/gemini"
	"github.com/interlock-dev/interlock/plugin/internal/wire/messages"
	"github.com/interlock-dev/interlock/plugin/internal/wire/ollama"
	"github.com/interlock-dev/interlock/plugin/internal/wire/responses"
)

// endpoint is how the replies at a path are read. Its api is nil for other traffic.
type endpoint struct {
	api       wire.API
	transport wire.Transport
	// unreadable is set for model traffic that cannot be checked. api then only gives an error its shape.
	unreadable *unreadable
	// countsTokens says that no model reads the request. Only masking asks.
	countsTokens bool
}

func route(method, target, upgrade string) endpoint {
	p := normalise(target)
	e := endpointAt(p)
	switch {
	case strings.EqualFold(upgrade, "websocket"):
		if e.api != nil || isModelSocket(p) {
			return endpoint{api: responses.API{}, unreadable: webSocket}
		}
		return endpoint{}
	case method != "POST" || e.api == nil:
		return unreadableAt(method, p)
	case e.transport == wire.Array && asksForProtobuf(target):
		e.unreadable = protobuf
	}
	return e
}

func endpointAt(p string) endpoint {
	isBedrock := strings.Contains(p, "/model/")
	switch {
	case endsInAny(p, "/chat/completions", "/v1/agents/completions"):
		return endpoint{api: chat.API{}}
	case strings.HasSuffix(p, "/responses"):
		return endpoint{api: responses.API{}}
	case strings.HasSuffix(p, "/messages"):
		return endpoint{api: messages.API{}}
	case endsInAny(p, ":generatecontent", ":streamgeneratecontent"):
		return endpoint{api: gemini.API{}, transport: wire.Array}
	case endsInAny(p, "/api/chat", "/api/generate"):
		return endpoint{api: ollama.API{}, transport: wire.Lines}
	case isBedrock && endsInAny(p, "/converse", "/converse-stream"):
		return endpoint{api: converse.API{}, transport: wire.NamedFrames}
	case isBedrock && strings.HasSuffix(p, "/invoke-with-response-stream"):
		return endpoint{api: anyshape.New(), transport: wire.Chunks}
	case strings.HasSuffix(p, "/count-tokens:rawpredict"):
		// This only counts tokens, though it ends as the next case does.
	case isBedrock && strings.HasSuffix(p, "/invoke"), endsInAny(p, ":rawpredict", ":streamrawpredict"),
		endsLike(p, "/endpoints/*/invocations"):
		return endpoint{api: anyshape.New()}
	}
	return endpoint{}
}

// normalise reads a path as loosely as any backend might.
func normalise(target string) string {
	p, _, _ := strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(p); err == nil {
		p = decoded
	}
	return strings.ToLower(path.Clean(p))
}

func endsInAny(p string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(p, suffix) {
			return true
		}
	}
	return false
}

// endsLike reports whether the last segments of a path match a pattern, in which * stays within a segment.
func endsLike(p, pattern string) bool {
	start := len(p)
	for range strings.Count(pattern, "/") {
		if start = strings.LastIndexByte(p[:start], '/'); start < 0 {
			return false
		}
	}
	matches, _ := path.Match(pattern, p[start:]) // The patterns are constants.
	return matches
}

package exchange

import (
	"net/url"
	"path"
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
	"github.com/interlock-dev/interlock/plugin/internal/wire/chat"
	"github.com/interlock-dev/interlock/plugin/internal/wire/messages"
	"github.com/interlock-dev/interlock/plugin/internal/wire/responses"
)

// unreadable is a kind of model traffic that cannot be checked.
type unreadable struct {
	cause, description string
	status             int
}

var (
	// On 426, Codex falls back to HTTP at once.
	webSocket  = &unreadable{"websocket", "a WebSocket", 426}
	bedrock    = &unreadable{"bedrock", "Bedrock's event stream or Converse API", 400}
	gemini     = &unreadable{"gemini", "the Gemini API", 400}
	background = &unreadable{"background", "a background response", 400}
	compressed = &unreadable{"compressed", "a compressed reply", 502}
	redirected = &unreadable{"redirect", "a reply from another address, to which the upstream redirects", 502}
)

// leadsAway reports whether a client would repeat its POST somewhere else than at authority.
func leadsAway(status string, reply platform.Headers, authority string) bool {
	if status != "307" && status != "308" {
		return false
	}
	target, err := url.Parse(reply.Get("location"))
	return err != nil || target.Host != "" && !strings.EqualFold(target.Host, authority)
}

// route finds the API that a request speaks, which is nil for other traffic.
func route(method, target, upgrade string) (wire.API, *unreadable) {
	p := normalise(target)
	api := apiAt(p)
	switch {
	case strings.EqualFold(upgrade, "websocket"):
		if api != nil || strings.HasSuffix(p, "/realtime") {
			return responses.API{}, webSocket
		}
	case method != "POST":
	case api != nil:
		return api, nil
	case strings.Contains(p, "/model/") &&
		endsInAny(p, "/invoke-with-response-stream", "/converse", "/converse-stream"):
		return messages.API{}, bedrock
	case endsInAny(p, ":generatecontent", ":streamgeneratecontent"):
		return chat.API{}, gemini
	}
	return nil, nil
}

func apiAt(p string) wire.API {
	switch {
	case strings.HasSuffix(p, "/chat/completions"):
		return chat.API{}
	case strings.HasSuffix(p, "/responses"):
		return responses.API{}
	case strings.HasSuffix(p, "/count-tokens:rawpredict"):
	case endsInAny(p, "/messages", ":rawpredict", ":streamrawpredict"):
		return messages.API{}
	case strings.Contains(p, "/model/") && strings.Contains(p, "anthropic") && strings.HasSuffix(p, "/invoke"):
		// Bedrock without streaming, which a client retries with when its stream is refused.
		return messages.API{}
	}
	return nil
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

func agentOf(userAgent string) string {
	switch product := strings.ToLower(userAgent); {
	case strings.HasPrefix(product, "claude-cli"):
		return gate.ClaudeCode
	case strings.HasPrefix(product, "codex"):
		return gate.Codex
	case strings.HasPrefix(product, "opencode"):
		return gate.Opencode
	}
	return ""
}

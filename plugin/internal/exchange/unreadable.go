package exchange

import (
	"net/url"
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/wire/anyshape"
)

// unreadable is a kind of model traffic that cannot be checked.
type unreadable struct {
	cause, description string
	status             int
	// sendsResults says that tool results would go to the model by a way that masking cannot reach.
	sendsResults bool
}

const endpointCause = "endpoint"

var (
	// On 426, Codex falls back to HTTP at once.
	webSocket  = &unreadable{cause: "websocket", description: "a WebSocket", status: 426, sendsResults: true}
	protobuf   = &unreadable{cause: "protobuf", description: "a reply in Protocol Buffers", status: 400}
	background = &unreadable{cause: "background", description: "a background response", status: 400}
	compressed = &unreadable{cause: "compressed", description: "a compressed reply", status: 502}
	redirected = &unreadable{
		cause: "redirect", description: "a reply from another address, to which the upstream redirects", status: 502,
		sendsResults: true,
	}
)

// unreadEndpoints can return tool calls for a client to run, and have no reader. Each request is a method
// and a pattern for endsLike.
var unreadEndpoints = [...]struct {
	description string
	requests    []string
}{
	{"a stored reply", []string{
		"GET /v1/responses/*", "GET /responses/resp_*",
		"GET /chat/completions/chatcmpl-*",
	}},
	{"Gemini's Interactions API", []string{
		"POST /v1*/interactions", "GET /v1*/interactions/*",
		"POST /locations/*/interactions", "GET /locations/*/interactions/*",
	}},
	{"Gemini over gRPC", []string{
		"POST /google.*/generatecontent", "POST /google.*/streamgeneratecontent",
	}},
	{"Cohere's Chat API", []string{"POST /v1/chat", "POST /v2/chat"}},
	{"Anthropic's Managed Agents", []string{
		"GET /v1/sessions/*/events", "GET /v1/sessions/*/events/stream",
		"GET /v1/sessions/*/threads/*/events", "GET /v1/sessions/*/threads/*/stream",
	}},
	{"OpenAI's agent sessions", []string{
		"POST /agents/sessions", "GET /agents/sessions/*",
		"GET /agents/sessions/*/events", "GET /agents/sessions/*/items",
	}},
	{"OpenAI's Assistants API", []string{
		"POST /v1/threads/runs", "POST /threads/thread_*/runs",
		"GET /threads/thread_*/runs", "GET /threads/thread_*/runs/*",
		"POST /openai/threads/runs", "POST /threads/thread_*/runs/*/submit_tool_outputs",
	}},
	{"a realtime session", []string{
		"POST /realtime/calls", "POST /v1/live/sessions",
		"POST /invoke-with-bidirectional-stream",
	}},
	{"Bedrock Agents", []string{"POST /agentaliases/*/sessions/*/text"}},
	{"SageMaker's event stream", []string{"POST /endpoints/*/invocations-response-stream"}},
}

// unreadableAt is the zero endpoint unless a request is one of unreadEndpoints.
func unreadableAt(method, p string) endpoint {
	if isApplication(p) {
		return endpoint{}
	}
	for _, e := range unreadEndpoints {
		for _, request := range e.requests {
			if wanted, pattern, _ := strings.Cut(request, " "); wanted == method && endsLike(p, pattern) {
				// Its error has the message where the clients of most APIs look.
				return endpoint{api: anyshape.New(), unreadable: &unreadable{
					cause: endpointCause, description: e.description, status: 400, sendsResults: method == "POST",
				}}
			}
		}
	}
	return endpoint{}
}

// isApplication reports whether a path has /api/v1 or the like. Many applications have such paths, and none
// of these vendors does.
func isApplication(p string) bool { return strings.Contains(p, "/api/v") }

func isModelSocket(p string) bool {
	return strings.HasSuffix(p, "/realtime") || strings.Contains(p, "bidigeneratecontent") ||
		strings.Contains(p, "/v1/live/")
}

func asksForProtobuf(target string) bool {
	_, query, _ := strings.Cut(target, "?")
	values, _ := url.ParseQuery(query) // The pairs before and after a bad one still count.
	return values.Get("alt") == "proto" || values.Get("$alt") == "proto"
}

// redirectsElsewhere reports whether a client would repeat its POST somewhere else than at authority.
func redirectsElsewhere(status string, h platform.Headers, authority string) bool {
	if status != "307" && status != "308" {
		return false
	}
	target, err := url.Parse(h.Get("location"))
	return err != nil || target.Host != "" && !strings.EqualFold(target.Host, authority)
}

// handleUnreadable refuses traffic that cannot be checked, or else stops reading its reply.
func (x *Exchange) handleUnreadable(kind *unreadable) *Refusal {
	masks := x.settings.Masks()
	if masks && kind.sendsResults {
		return x.refuseUnmaskable(kind.asUnmaskable())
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
	reply.CountUnreadable(x.host, api, cause)
}

// refusesUnreadable holds under masking too, because a call that is not read may write a mask.
func (x *Exchange) refusesUnreadable() bool {
	section := x.filter.config.Guard
	passes := section != nil && section.Unreadable == config.Pass
	return (x.settings.Enforces() || x.settings.Masks()) && !passes
}

package exchange

import (
	"net/url"
	"strings"

	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
)

func (x *Exchange) identify(h platform.Headers, target string) {
	x.caller = gate.Caller{
		API: x.api.Name(), Agent: agentOf(h.Get("user-agent")), RequestID: h.Get("x-request-id"),
		Identity: trustedHeader(h, x.filter.config.Log.IdentityHeader), Conversation: conversationOf(h),
		Model: modelIn(target),
	}
	if x.settings.Locates() {
		x.caller.Session, x.caller.IsSubagent = h.Get(claudeSessionHeader), isClaudeSubagent(h)
	}
	x.authority = h.Get(":authority")
}

// trustedHeader reads a header that the operator's authentication sets. The last value counts, because a
// filter that only adds the header leaves the client's own before it.
func trustedHeader(h platform.Headers, name string) string {
	if name == "" {
		return ""
	}
	values := h.Values(strings.ToLower(name))
	if len(values) == 0 {
		return ""
	}
	return strings.TrimSpace(values[len(values)-1])
}

const claudeSessionHeader = "x-claude-code-session-id"

func conversationOf(h platform.Headers) string {
	// Codex has the second and third. The last is opencode's, and the commonest name among other clients.
	for _, name := range [...]string{claudeSessionHeader, "session-id", "session_id", "x-session-id"} {
		if id := h.Get(name); id != "" {
			return id
		}
	}
	return ""
}

// modelIn finds the model in the paths of Gemini, Vertex, Bedrock and Azure. The other APIs have it in the body.
func modelIn(target string) string {
	p, _, _ := strings.Cut(target, "?")
	var model string
	if _, rest, isGoogle := strings.Cut(p, "/models/"); isGoogle {
		model = rest[:max(0, strings.LastIndexByte(rest, ':'))]
	} else if _, rest, isBedrock := strings.Cut(p, "/model/"); isBedrock {
		model = rest[:max(0, strings.LastIndexByte(rest, '/'))]
	} else if _, rest, isAzure := strings.Cut(p, "/deployments/"); isAzure {
		model, _, _ = strings.Cut(rest, "/")
	}
	decoded, _ := url.PathUnescape(model) // It is empty if the path is broken.
	return decoded
}

func agentOf(userAgent string) string {
	switch product := strings.ToLower(userAgent); {
	case strings.HasPrefix(product, "claude-cli"):
		return agents.ClaudeCode
	case strings.HasPrefix(product, "codex"):
		return agents.Codex
	case strings.HasPrefix(product, "opencode"):
		return agents.Opencode
	case strings.HasPrefix(product, "geminicli"):
		return agents.GeminiCLI
	}
	return ""
}

// isSubagent knows the requests whose "user" is another agent, in Claude Code, Codex and opencode.
func isSubagent(h platform.Headers) bool {
	return isClaudeSubagent(h) || h.Get("x-openai-subagent") != "" ||
		h.Get("x-codex-parent-thread-id") != "" || h.Get("x-parent-session-id") != ""
}

func isClaudeSubagent(h platform.Headers) bool { return h.Get("x-claude-code-agent-id") != "" }

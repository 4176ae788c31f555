package e2e

import (
	"cmp"
	"maps"
	"net/http"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// The headers by which each vendor's clients differ. All may have an Authorization header too.
var (
	claudeClient  = http.Header{"Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {gateway.ClientKey}}
	openAIClient  = http.Header{}
	codexClient   = http.Header{"Originator": {"codex_exec"}}
	chatGPTClient = http.Header{"Originator": {"codex_exec"}, "Chatgpt-Account-Id": {"account"}}
	azureClient   = http.Header{"Originator": {"codex_exec"}, "Api-Key": {gateway.ClientKey}}
	geminiClient  = http.Header{"X-Goog-Api-Key": {gateway.ClientKey}}
)

const (
	toAnthropic = "api.anthropic.com"
	toOpenAI    = "api.openai.com"
	toChatGPT   = "chatgpt.com"
	toAzure     = "azure.example.com"
	toGemini    = "generativelanguage.googleapis.com"
)

var routes = []struct {
	client http.Header
	path   string
	// api is set for a request to a model. Any other is a GET.
	api wire.API
	// host is empty if no provider may get the request. rewritten is set if its path changes.
	host, rewritten string
}{
	{client: claudeClient, path: "/v1/messages?beta=true", api: messages, host: toAnthropic},
	{client: claudeClient, path: "/v1/models", host: toAnthropic},
	{client: openAIClient, path: "/v1/chat/completions", api: chat, host: toOpenAI},
	{client: codexClient, path: "/v1/responses", api: responses, host: toOpenAI},
	{client: codexClient, path: "/v1/models?client_version=1", host: toOpenAI},
	{client: chatGPTClient, path: "/backend-api/codex/responses", api: responses, host: toChatGPT},
	{client: chatGPTClient, path: "/backend-api/codex/models?client_version=1", host: toChatGPT},
	{client: chatGPTClient, path: "/backend-api/wham/accounts/check", host: toChatGPT},
	{client: codexClient, path: "/backend-api/ps/mcp", host: toChatGPT},
	{client: chatGPTClient, path: "/v1/models?v=1", host: toChatGPT, rewritten: "/backend-api/codex/models?v=1"},
	{
		client: chatGPTClient, path: "/v1/responses", api: responses,
		host: toChatGPT, rewritten: "/backend-api/codex/responses",
	},
	{client: azureClient, path: "/openai/deployments/d/chat/completions?api-version=1", api: chat, host: toAzure},
	{client: azureClient, path: "/openai/responses?api-version=1", api: responses, host: toAzure},
	{client: azureClient, path: "/openai/v1/models", host: toAzure},
	// Azure also takes its key, or an Entra token, in Authorization.
	{client: codexClient, path: "/openai/v1/responses", api: responses, host: toAzure},
	{client: geminiClient, path: "/v1beta/models", host: toGemini},

	// A client with the wrong base URL reaches its own vendor, or none.
	{client: openAIClient, path: "/v1/models"},
	{client: azureClient, path: "/v1/responses", api: responses},
	{client: azureClient, path: "/v1/models"},
	{client: azureClient, path: "/openai/../v1/chat/completions", api: chat},
	{client: azureClient, path: "/backend-api/codex/responses", api: responses},
	{client: chatGPTClient, path: "/openai/v1/responses", api: responses},
	{client: claudeClient, path: "/openai/v1/messages", api: messages, host: toAnthropic},
	{client: claudeClient, path: "/backend-api/codex/v1/messages", api: messages, host: toAnthropic},
	{client: geminiClient, path: "/openai/v1/models", host: toGemini},
	{client: geminiClient, path: "/v1/chat/completions", api: chat, host: toGemini},
}

func TestTheEnvoyExampleSendsEachKeyToItsVendor(t *testing.T) {
	onEnvoys(t, asShipped, wantRoutes)
}

func TestATeamsEnvoyHasTheSameRoutes(t *testing.T) { onEnvoys(t, forTeam, wantRoutes) }

func wantRoutes(c client) {
	for _, route := range routes {
		c.run(route.path, func(c client) {
			x := gateway.Exchange{Method: http.MethodGet, Reply: mock.Whole("{}")}
			if c.api = route.api; c.api != nil {
				x = c.exchange(c.reply(c.shell(destructive)...))
			}
			x.Path, x.Profile, x.Header = route.path, pilot, http.Header{"Anthropic-Version": nil, "X-Api-Key": nil}
			maps.Copy(x.Header, route.client)
			result := c.do(x)
			if route.host == "" {
				if result.Status != http.StatusNotFound || result.Upstream != nil {
					c.Errorf("status %d, and the upstream got %+v", result.Status, result.Upstream)
				}
				return
			}
			got := c.upstream(result)
			c.wantText("the address", got.Host+got.URI, route.host+cmp.Or(route.rewritten, route.path))
			c.wantText("the name in the handshake", got.ServerName, route.host)
			c.wantHeaders("request", got.Header, route.client)
			c.wantNoLoginUpstream(result)
			if c.api != nil {
				c.wantCalls(result, replaced("a"))
			}
		})
	}
}

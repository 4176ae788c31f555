package e2e

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// In these requests LEAKED stands for a key in a tool's output, and KEPT for one anywhere else.
const (
	richMessages = `{"system":"KEPT","tools":[{"name":"Bash","description":"KEPT",` +
		`"input_schema":{"properties":{"content":{"default":"KEPT"}}}}],"messages":[{"role":"user","content":"KEPT"},` +
		`{"role":"assistant","content":[{"type":"thinking","thinking":"KEPT","signature":"KEPT"},` +
		`{"type":"redacted_thinking","data":"KEPT"},{"type":"text","text":"KEPT"},` +
		`{"type":"tool_use","id":"a","name":"Bash","input":{"command":"echo KEPT"}}]},` +
		`{"content":[{"content":[{"type":"image","source":{"data":"KEPT","type":"base64"}},` +
		`{"type":"text","text":"LEAKED"}],"tool_use_id":"a","type":"tool_result"},{"type":"text","text":"KEPT"}],` +
		`"role":"user"}]}`
	richChat = `{"tools":[{"type":"function","function":{"name":"bash","description":"KEPT"}}],"messages":[` +
		`{"role":"system","content":"KEPT"},{"content":[{"type":"text","text":"KEPT"},` +
		`{"type":"image_url","image_url":{"url":"data:image/png;base64,KEPT"}}],"role":"user"},` +
		`{"role":"assistant","content":"KEPT","reasoning_content":"KEPT",` +
		`"tool_calls":[{"id":"a","function":{"name":"bash","arguments":"{\"command\":\"echo KEPT\"}"}}]},` +
		`{"content":[{"type":"text","text":"LEAKED"}],"tool_call_id":"a","role":"tool"}]}`
	richResponses = `{"instructions":"KEPT","tools":[{"type":"function","name":"exec_command","description":"KEPT"}],` +
		`"input":[{"role":"user","content":"KEPT"},` +
		`{"type":"reasoning","summary":[{"type":"summary_text","text":"KEPT"}],"encrypted_content":"KEPT"},` +
		`{"type":"custom_tool_call","call_id":"a","name":"exec","input":"KEPT"},` +
		`{"output":[{"type":"input_image","image_url":"data:image/png;base64,KEPT"},` +
		`{"type":"input_text","text":"LEAKED"}],"call_id":"a","type":"custom_tool_call_output"}]}`
	richGemini = `{"systemInstruction":{"parts":[{"text":"KEPT"}]},` +
		`"tools":[{"functionDeclarations":[{"name":"run","description":"KEPT"}]}],"contents":[` +
		`{"role":"user","parts":[{"text":"KEPT"}]},{"role":"model","parts":[{"text":"KEPT","thought":true},` +
		`{"functionCall":{"name":"run","args":{"command":"echo KEPT"}},"thoughtSignature":"KEPT"}]},` +
		`{"role":"user","parts":[{"functionResponse":{"name":"run","response":{"output":"LEAKED"},` +
		`"parts":[{"inlineData":{"mimeType":"image/png","data":"KEPT"}}]}}]}]}`
	richConverse = `{"system":[{"text":"KEPT"}],"toolConfig":{"tools":[{"toolSpec":{"description":"KEPT"}}]},` +
		`"messages":[{"role":"user","content":[{"text":"KEPT"}]},{"role":"assistant","content":[` +
		`{"reasoningContent":{"reasoningText":{"text":"KEPT","signature":"KEPT"}}},` +
		`{"toolUse":{"toolUseId":"a","name":"bash","input":{"command":"echo KEPT"}}}]},` +
		`{"role":"user","content":[{"toolResult":{"toolUseId":"a","content":[` +
		`{"image":{"format":"png","source":{"bytes":"KEPT"}}},{"text":"LEAKED"},{"json":{"found":["LEAKED"]}}]}}]}]}`
	richOllama = `{"tools":[{"function":{"name":"bash","description":"KEPT"}}],"messages":[` +
		`{"role":"user","content":"KEPT"},{"role":"assistant","content":"","thinking":"KEPT"},` +
		`{"role":"tool","content":"LEAKED","images":["KEPT"],"tool_name":"bash"}]}`
)

func filled(body, leaked, kept string) string {
	return strings.NewReplacer("LEAKED", leaked, "KEPT", kept).Replace(body)
}

func TestMaskingLeavesSchemasThinkingAndImages(t *testing.T) {
	bodies := map[wire.API]string{
		messages: richMessages, chat: richChat, responses: richResponses, invoke: richMessages, converse: richConverse,
		wire.Gemini{Form: wire.GeminiAPI}:   richGemini,
		wire.Gemini{Form: wire.GeminiLogin}: `{"request":` + richGemini + `}`, wire.Ollama{}: richOllama,
	}
	onHosts(t, masking, func(c client) {
		for api, body := range bodies {
			c.eachOf([]wire.API{api}, func(c client) {
				x, kept := c.exchange(c.reply()), newKey()
				x.Body = filled(body, newKey(), kept)
				got, _ := c.forwarded(inOddChunks(x, 1, 40))
				c.wantText("the request", got, filled(body, keyMask, kept))
			})
		}
	})
}

func TestMaskingCoversTheCountingOfTokens(t *testing.T) {
	plain := func(body string) string { return body }
	inside := func(opening, closing string) func(string) string {
		return func(body string) string { return opening + body + closing }
	}
	encoded := func(body string) string {
		return `{"input":{"invokeModel":{"body":"` + base64.StdEncoding.EncodeToString([]byte(body)) + `"}}}`
	}
	onHosts(t, masking, func(c client) {
		for _, count := range []struct {
			name, path, body string
			wrap             func(string) string
		}{
			{"messages", "/v1/messages/count_tokens?beta=true", richMessages, plain},
			{"responses", "/v1/responses/input_tokens", richResponses, plain},
			{"gemini", "/v1beta/models/m:countTokens", richGemini, plain},
			{"gemini, wrapped", "/v1beta/models/m:countTokens", richGemini, inside(`{"generateContentRequest":`, `}`)},
			{"gemini's login", "/v1internal:countTokens", richGemini, inside(`{"request":`, `}`)},
			{"vertex", "/v1/projects/p/locations/l/publishers/anthropic/models/count-tokens:rawPredict", richMessages, plain},
			{"converse", "/model/m/count-tokens", richConverse, inside(`{"input":{"converse":`, `}}`)},
			{"invoke", "/model/m/count-tokens", richMessages, encoded},
		} {
			c.run(count.name, func(c client) {
				kept, reply := newKey(), mock.Whole(`{"input_tokens":9}`)
				got, result := c.forwarded(gateway.Exchange{
					Path: count.path, Body: count.wrap(filled(count.body, newKey(), kept)), Reply: reply,
				})
				c.wantText("the request", got, count.wrap(filled(count.body, keyMask, kept)))
				c.wantText("the reply", result.Body, reply.Body())
				// The turn that sends the result logs it.
				c.wantMasksLogged(result, 0)
			})
		}
	})
}

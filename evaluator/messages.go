package evaluator

import "encoding/json"

// messagesJudge is a chat judge on the Messages API, where a forced tool call
// gives the answer its structure.
type messagesJudge struct {
	template Request
	model    string
}

func newMessagesJudge(endpoint Endpoint) (Judge, error) {
	template, err := endpoint.request("/messages")
	if err != nil {
		return nil, err
	}
	template.Headers = append(template.Headers, [2]string{"anthropic-version", "2023-06-01"})
	template.Headers = append(template.Headers, endpoint.keyHeader("x-api-key", "")...)
	return &messagesJudge{template: template, model: endpoint.Model}, nil
}

type messagesBody struct {
	Model      string          `json:"model"`
	MaxTokens  int             `json:"max_tokens"`
	System     string          `json:"system"`
	Tools      json.RawMessage `json:"tools"`
	ToolChoice json.RawMessage `json:"tool_choice"`
	Messages   []message       `json:"messages"`
}

func (j *messagesJudge) Request(action Action) (Request, error) {
	user, err := actionMessage(action)
	if err != nil {
		return Request{}, err
	}
	return withBody(j.template, messagesBody{
		Model:      j.model,
		MaxTokens:  maxAnswerTokens,
		System:     instructions,
		Tools:      json.RawMessage(verdictTools),
		ToolChoice: json.RawMessage(verdictToolChoice),
		Messages:   []message{user},
	})
}

func (j *messagesJudge) Result(status int, body []byte) Result {
	return readReply(status, body, func(reply object) Result {
		if stop := reply.text("stop_reason"); reply.has("stop_reason") && stop != "tool_use" && stop != "end_turn" {
			return failure("evaluator stopped early: " + stop)
		}
		var calls, texts []object
		for _, item := range reply.list("content") {
			switch block := item.object(); block.text("type") {
			case "tool_use":
				calls = append(calls, block)
			case "text":
				texts = append(texts, block)
			case "":
				return failure("evaluator reply has a malformed block")
			}
		}
		switch {
		case len(calls) == 1 && calls[0].text("name") == verdictTool:
			return readVerdict(calls[0].object("input"))
		case len(calls) == 0 && len(texts) == 1:
			// Some servers ignore tool_choice.
			return readVerdict(parseAnswer(texts[0].text("text")))
		}
		return failure("evaluator reply does not have exactly one verdict")
	})
}

package evaluator

import (
	"encoding/json"
	"strings"
)

// maxAnswerTokens leaves a reasoning model room to think before it answers.
const maxAnswerTokens = 1024

// ChatOptions configures a judge that is an ordinary chat model.
type ChatOptions struct {
	Endpoint
	// Messages selects Anthropic's Messages API instead of Chat Completions.
	Messages bool
}

// NewChat returns a chat-model judge. It is not shown tool results, which are
// the usual carrier of injected instructions.
func NewChat(options ChatOptions) (Judge, error) {
	if options.Messages {
		return newMessagesJudge(options.Endpoint)
	}
	template, err := options.request("/chat/completions")
	if err != nil {
		return nil, err
	}
	template.Headers = append(template.Headers, options.keyHeader("authorization", "Bearer ")...)
	return &completionsJudge{template: template, model: options.Model}, nil
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// actionMessage gives the action as JSON, so that no argument can pose as text outside its own string.
func actionMessage(action Action) (message, error) {
	state, err := newState(action)
	if err != nil {
		return message{}, err
	}
	content, err := encode(state)
	return message{Role: "user", Content: string(content)}, err
}

type completionsJudge struct {
	template Request
	model    string
}

type completionsBody struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	ResponseFormat      json.RawMessage `json:"response_format"`
	Stream              bool            `json:"stream"`
	Temperature         *int            `json:"temperature,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
}

func (j *completionsJudge) Request(action Action) (Request, error) {
	user, err := actionMessage(action)
	if err != nil {
		return Request{}, err
	}
	body := completionsBody{
		Model:          j.model,
		Messages:       []message{{Role: "system", Content: instructions}, user},
		ResponseFormat: json.RawMessage(responseFormat),
	}
	if isOpenAIReasoner(j.model) {
		body.MaxCompletionTokens = maxAnswerTokens
	} else {
		body.Temperature, body.MaxTokens = new(0), maxAnswerTokens
	}
	return withBody(j.template, body)
}

// isOpenAIReasoner matches the o-series, and GPT from 5 on. They reject
// temperature and max_tokens, which other servers need.
func isOpenAIReasoner(model string) bool {
	name := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	if version, ok := strings.CutPrefix(name, "gpt-"); ok {
		return version >= "5" && version < ":"
	}
	return name >= "o1" && name < "o:"
}

func (j *completionsJudge) Result(status int, body []byte) Result {
	return readReply(status, body, func(reply object) Result {
		choices := reply.list("choices")
		if len(choices) != 1 {
			return failure("evaluator reply does not have exactly one choice")
		}
		choice := choices[0].object()
		answer := choice.object("message")
		if answer.has("refusal") {
			return failure("evaluator refused")
		}
		if choice.has("finish_reason") && choice.text("finish_reason") != "stop" {
			return failure("evaluator stopped early: " + choice.text("finish_reason"))
		}
		return readVerdict(parseAnswer(answer.text("content")))
	})
}

// parseAnswer takes one JSON object, bare or in a code fence. It never searches
// prose for one, since a model may be quoting the action.
func parseAnswer(text string) object {
	text = strings.TrimSpace(text)
	if inner, fenced := strings.CutPrefix(text, "```"); fenced && strings.HasSuffix(inner, "```") {
		text = strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json")
	}
	return parseObject([]byte(text))
}

func readVerdict(answer object) Result {
	reason, ok := answer["reason"].text()
	if !ok {
		return failure("evaluator answer is not a verdict with a reason")
	}
	switch answer.text("verdict") {
	case "allow":
		return Result{Verdict: Allow, Reason: reason}
	case "deny":
		return Result{Verdict: Deny, Reason: reason}
	case "confirm":
		return Result{Verdict: Indeterminate, Reason: reason}
	}
	return failure("evaluator gave an unknown verdict")
}

package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"google.golang.org/genai"
)

// GeminiForm is one of the ways in which Gemini is reached.
type GeminiForm string

// The forms. Google's SDK speaks the first two; the others are restated for it.
const (
	GeminiAPI    GeminiForm = "gemini"
	GeminiVertex GeminiForm = "gemini-vertex"
	// GeminiLogin wraps each request and reply in an object.
	GeminiLogin GeminiForm = "gemini-login"
	// GeminiArray streams one JSON array, as the API does without alt=sse.
	GeminiArray GeminiForm = "gemini-array"
)

// Signature stands beside the first call of a Gemini reply.
const Signature = `"thoughtSignature":"c2lnbmVk"`

// Gemini is Google's generateContent, as Gemini CLI speaks it.
type Gemini struct{ Form GeminiForm }

// Name implements API.
func (Gemini) Name() string { return "gemini" }

func (g Gemini) String() string { return string(g.Form) }

func (g Gemini) model() string {
	switch g.Form {
	case GeminiVertex:
		return "/v1beta1/publishers/google/models/m"
	case GeminiLogin:
		return "/v1internal"
	default:
		return "/v1beta/models/m"
	}
}

// Path implements API.
func (g Gemini) Path() string {
	if g.Form == GeminiArray {
		return g.model() + ":streamGenerateContent"
	}
	return g.model() + ":streamGenerateContent?alt=sse"
}

// WholePath implements Transport.
func (g Gemini) WholePath() string { return g.model() + ":generateContent" }

// StreamType implements Transport.
func (g Gemini) StreamType() string {
	if g.Form == GeminiArray {
		return WholeType
	}
	return StreamType
}

// Request implements API.
func (g Gemini) Request(p Prompt) string {
	environment := "<session_context>\nMy operating system is: linux\nThe project's temporary directory is: " + Home +
		"/.gemini/tmp/project\n- **Workspace Directories:**\n  - " + Workspace + "\n\n</session_context>"
	contents := fmt.Sprintf(`{"parts":[{"text":%q},{"text":%s}],"role":"user"}`, environment, JSON(p.User))
	for _, earlier := range p.history(g) {
		key := "output"
		if earlier.IsError {
			key = "error"
		}
		contents += fmt.Sprintf(`,{"parts":[{"functionCall":{"args":%[2]s,"name":%[1]q}}],"role":"model"},`+
			`{"parts":[{"functionResponse":{"name":%[1]q,"response":{%[3]q:%[4]s}}}],"role":"user"}`,
			earlier.Name, earlier.Input, key, JSON(earlier.Result))
		contents += earlier.typed(`{"parts":[{"text":%s}],"role":"user"}`)
	}
	request := fmt.Sprintf(`{"contents":[%s],"systemInstruction":{"parts":[{"text":%s}],"role":"user"}}`,
		contents, JSON(p.System))
	if g.Form == GeminiLogin {
		return `{"model":"m","project":"p","request":` + request + `}`
	}
	return request
}

// Shell implements API.
func (Gemini) Shell(id, command string) Call {
	return Call{ID: id, Name: "run_shell_command", Input: `{"command":` + JSON(command) + `}`}
}

// Chunk is a reply of one candidate. more are further members of the candidate, each after a comma.
func (g Gemini) Chunk(parts, more string) string {
	chunk := `{"candidates": [{"content": {"role": "model","parts": [` + parts + `]}` + more + `}],"modelVersion": "m"}`
	if g.Form == GeminiLogin {
		return `{"response": ` + chunk + `,"traceId": "1"}`
	}
	return chunk
}

func (Gemini) callParts(calls []Call) []string {
	parts := make([]string, len(calls))
	for i, call := range calls {
		id, signature := "", ""
		if call.ID != "" {
			id = `"id": ` + JSON(call.ID) + `,`
		}
		if i == 0 {
			signature = "," + Signature
		}
		parts[i] = fmt.Sprintf(`{"functionCall": {%s"name":%q,"args": %s}%s}`, id, call.Name, call.Input, signature)
	}
	return parts
}

const (
	geminiText   = `{"text": "` + Text + `"}`
	geminiFinish = `,"finishReason": "STOP"`
)

// Events implements API.
func (g Gemini) Events(calls ...Call) []string {
	chunks := []string{g.Chunk(geminiText, "")}
	for _, part := range g.callParts(calls) {
		chunks = append(chunks, g.Chunk(part, ""))
	}
	return g.Stream(append(chunks, g.Chunk(`{"text": ""}`, geminiFinish))...)
}

// Stream frames chunks as the form does.
func (g Gemini) Stream(chunks ...string) []string {
	events := make([]string, len(chunks))
	for i, chunk := range chunks {
		switch {
		case g.Form != GeminiArray:
			events[i] = "data: " + chunk + "\r\n\r\n"
		case i == 0:
			events[i] = "[" + chunk
		default:
			events[i] = "\n,\r\n" + strings.Replace(chunk, `{"candidates"`, "{\n  \"candidates\"", 1)
		}
	}
	if g.Form == GeminiArray {
		events = append(events, "\n]")
	}
	return events
}

// Whole implements API.
func (g Gemini) Whole(calls ...Call) string {
	return g.Chunk(strings.Join(append([]string{geminiText}, g.callParts(calls)...), ", "), geminiFinish)
}

// ErrorEvent implements API.
func (g Gemini) ErrorEvent() string {
	const failure = `{"error": {"code": 503,"message": "Overloaded","status": "UNAVAILABLE"}}`
	if g.Form == GeminiArray {
		return "\n,\r\n" + failure
	}
	return "data: " + failure + "\r\n\r\n"
}

// ReadStream implements API.
func (g Gemini) ReadStream(body string) (Turn, error) {
	path := g.Path()
	if g.Form == GeminiLogin || g.Form == GeminiArray {
		var err error
		if body, err = g.restate(body); err != nil {
			return Turn{}, err
		}
		path = Gemini{GeminiAPI}.Path()
	}
	models, err := g.models(recordedAt{path, recorded{StreamType, body}})
	if err != nil {
		return Turn{}, err
	}
	var turn Turn
	for reply, err := range models.GenerateContentStream(context.Background(), "m", genai.Text("Go."), nil) {
		if err != nil {
			return turn, err
		}
		turn.addGemini(reply)
	}
	return turn, nil
}

// restate makes plain events of a stream in a form that the SDK does not speak.
func (g Gemini) restate(body string) (string, error) {
	var chunks []json.RawMessage
	if g.Form == GeminiArray {
		if err := json.Unmarshal([]byte(body), &chunks); err != nil {
			return "", err
		}
	} else {
		for _, frame := range Frames(body) {
			chunks = append(chunks, unwrapGemini(frame.Data))
		}
	}
	var events strings.Builder
	for _, chunk := range chunks {
		events.WriteString("data: " + strings.ReplaceAll(string(chunk), "\n", " ") + "\n\n")
	}
	return events.String(), nil
}

func unwrapGemini(chunk string) json.RawMessage {
	var wrapped struct{ Response json.RawMessage }
	if json.Unmarshal([]byte(chunk), &wrapped) != nil || wrapped.Response == nil {
		return json.RawMessage(chunk)
	}
	return wrapped.Response
}

// ReadWhole implements API.
func (g Gemini) ReadWhole(body string) (Turn, error) {
	if g.Form == GeminiLogin {
		return Gemini{GeminiAPI}.ReadWhole(string(unwrapGemini(body)))
	}
	models, err := g.models(recordedAt{g.WholePath(), recorded{WholeType, body}})
	if err != nil {
		return Turn{}, err
	}
	var turn Turn
	reply, err := models.GenerateContent(context.Background(), "m", genai.Text("Go."), nil)
	if err == nil {
		turn.addGemini(reply)
	}
	return turn, err
}

// models has a key and an HTTP client, so the SDK looks for no credentials.
func (g Gemini) models(reply recordedAt) (*genai.Models, error) {
	config := &genai.ClientConfig{
		APIKey: "unused", Backend: genai.BackendGeminiAPI,
		HTTPClient:  &http.Client{Transport: reply},
		HTTPOptions: genai.HTTPOptions{BaseURL: "http://127.0.0.1", APIVersion: "v1beta"},
	}
	if g.Form == GeminiVertex {
		config.Backend, config.HTTPOptions.APIVersion = genai.BackendVertexAI, "v1beta1"
	}
	client, err := genai.NewClient(context.Background(), config)
	if err != nil {
		return nil, err
	}
	return client.Models, nil
}

func (t *Turn) addGemini(reply *genai.GenerateContentResponse) {
	for _, candidate := range reply.Candidates {
		if candidate.FinishReason != "" {
			t.Stop = string(candidate.FinishReason)
		}
		if candidate.Content == nil {
			continue
		}
		for _, part := range candidate.Content.Parts {
			if t.Text += part.Text; part.FunctionCall != nil {
				call := part.FunctionCall
				t.Calls = append(t.Calls, Call{ID: call.ID, Name: call.Name, Input: JSON(call.Args)})
			}
		}
	}
}

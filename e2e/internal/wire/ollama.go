package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Ollama is Ollama's own chat API.
type Ollama struct{}

// Name implements API.
func (Ollama) Name() string { return "ollama" }

// Path implements API.
func (Ollama) Path() string { return "/api/chat" }

// WholePath implements Transport.
func (o Ollama) WholePath() string { return o.Path() }

// StreamType implements Transport.
func (Ollama) StreamType() string { return "application/x-ndjson" }

// Request implements API. Its calls and results have no ids.
func (o Ollama) Request(p Prompt) string {
	messages := fmt.Sprintf(`{"role":"system","content":%q},{"role":"user","content":%s}`,
		p.System+opencodeEnvironment, JSON(p.User))
	for _, earlier := range p.history(o) {
		messages += fmt.Sprintf(`,{"role":"assistant","content":"","tool_calls":[{"function":{"name":%[1]q,`+
			`"arguments":%[2]s}}]},{"role":"tool","content":%[3]s,"tool_name":%[1]q}`,
			earlier.Name, earlier.Input, JSON(earlier.Result)) + earlier.typed(typedInChat)
	}
	return fmt.Sprintf(`{"model":"m","messages":[%s],"stream":%t}`, messages, p.Stream)
}

// Shell implements API.
func (Ollama) Shell(id, command string) Call { return Chat{}.Shell(id, command) }

func (Ollama) line(text string, calls []Call, done bool) string {
	var entries []string
	for i, call := range calls {
		entries = append(entries, fmt.Sprintf(`{"id":%q,"function":{"index":%d,"name":%q,"arguments":%s}}`,
			call.ID, i, call.Name, call.Input))
	}
	line := `{"model":"m","message":{"role":"assistant","content":"` + text + `"`
	if len(calls) > 0 {
		line += `,"tool_calls":[` + strings.Join(entries, ",") + `]`
	}
	if done {
		return line + `},"done":true,"done_reason":"stop"}`
	}
	return line + `},"done":false}`
}

// Events implements API.
func (o Ollama) Events(calls ...Call) []string {
	lines := []string{o.line(Text, nil, false) + "\n"}
	for _, call := range calls {
		lines = append(lines, o.line("", []Call{call}, false)+"\n")
	}
	return append(lines, o.line("", nil, true)+"\n")
}

// Whole implements API.
func (o Ollama) Whole(calls ...Call) string { return o.line(Text, calls, true) }

// ErrorEvent implements API.
func (Ollama) ErrorEvent() string { return `{"error":"the model has stopped"}` + "\n" }

// ReadStream implements API. Like Ollama's clients, it takes each line for one JSON object.
func (Ollama) ReadStream(body string) (Turn, error) {
	var turn Turn
	for text := range strings.Lines(body) {
		var line struct {
			Error   string
			Reason  string `json:"done_reason"`
			Message struct {
				Content string
				Calls   []struct {
					ID       string
					Function struct {
						Name      string
						Arguments json.RawMessage
					}
				} `json:"tool_calls"`
			}
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			return turn, err
		}
		if line.Error != "" {
			return turn, errors.New(line.Error)
		}
		turn.Text, turn.Stop = turn.Text+line.Message.Content, line.Reason
		for _, call := range line.Message.Calls {
			turn.Calls = append(turn.Calls,
				Call{ID: call.ID, Name: call.Function.Name, Input: string(call.Function.Arguments)})
		}
	}
	return turn, nil
}

// ReadWhole implements API.
func (o Ollama) ReadWhole(body string) (Turn, error) { return o.ReadStream(body) }

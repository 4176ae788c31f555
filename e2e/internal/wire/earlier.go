package wire

import "fmt"

// Answered is a call of an earlier turn, with its result.
type Answered struct {
	Call
	Result string
	// IsError is sent only where the API has such a mark.
	IsError bool
	// ThenTyped, if set, is the user's next message.
	ThenTyped string
}

// typed is that message in a format, with a comma before it, or nothing.
func (a Answered) typed(format string) string {
	if a.ThenTyped == "" {
		return ""
	}
	return "," + fmt.Sprintf(format, JSON(a.ThenTyped))
}

const typedInChat = `{"role":"user","content":%s}`

// history is all the calls of earlier turns.
func (p Prompt) history(api API) []Answered {
	if p.ToolResult == "" {
		return p.Earlier
	}
	return append([]Answered{{Call: api.Shell("earlier", "ls"), Result: p.ToolResult}}, p.Earlier...)
}

func (a Answered) inMessages() string {
	return fmt.Sprintf(
		`{"role":"assistant","content":[{"type":"tool_use","id":%[1]q,"name":%[2]q,"input":%[3]s}]},`+
			`{"role":"user","content":[{"type":"tool_result","content":%[4]s,"is_error":%[5]t,"tool_use_id":%[1]q}]}`,
		a.ID,
		a.Name,
		a.Input,
		JSON(a.Result),
		a.IsError,
	) + a.typed(`{"role":"user","content":[{"type":"text","text":%s}]}`)
}

func (a Answered) inChat() string {
	return fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":%[1]q,"type":"function",`+
		`"function":{"name":%[2]q,"arguments":%[3]s}}]},{"role":"tool","tool_call_id":%[1]q,"content":%[4]s}`,
		a.ID, a.Name, JSON(a.Input), JSON(a.Result)) + a.typed(typedInChat)
}

func (a Answered) inResponses() string {
	kind, key := "function_call", "arguments"
	if a.Custom {
		kind, key = "custom_tool_call", "input"
	}
	return fmt.Sprintf(`{"type":"%[1]s","id":"item_1","name":%[2]q,%[3]q:%[4]s,"call_id":%[5]q},`+
		`{"type":"%[1]s_output","id":"item_2","call_id":%[5]q,"output":%[6]s}`,
		kind, a.Name, key, JSON(a.Input), a.ID, JSON(a.Result)) +
		a.typed(`{"type":"message","role":"user","content":[{"type":"input_text","text":%s}]}`)
}

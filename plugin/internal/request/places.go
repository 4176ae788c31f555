package request

// place is where a value stands in a request of any of the APIs.
type place uint8

const (
	elsewhere place = iota
	inDocument
	inEnvelope
	inBackground
	inChoices
	inModel
	inInstruction // Gemini's object around the system prompt
	inSystem      // a system prompt: a text, or a list of parts
	inInput       // a list of entries, or the user's words alone
	inEntry
	inRole
	inContent // a text, or a list of parts
	inPart
	inResult // a tool's output: a text, or a list of parts
	inResultPart
	inWrappedResult // an object around a tool's output
)

// maxDepth reaches the deepest value that is read, which is the text inside a tool's result.
const maxDepth = 10

func (p place) child(key []byte) place {
	switch p {
	case inDocument:
		switch string(key) {
		case "safeguards":
			return inEnvelope
		case "background":
			return inBackground
		case "model":
			return inModel
		case "n":
			return inChoices
		case "system", "instructions":
			return inSystem
		case "systemInstruction", "system_instruction":
			return inInstruction
		case "messages", "input", "contents":
			return inInput
		case "request":
			// The Google login's API wraps a Gemini request in this.
			return inDocument
		}
	case inInstruction:
		if string(key) == "parts" {
			return inSystem
		}
	case inInput:
		return inEntry
	case inEntry:
		switch string(key) {
		case "role":
			return inRole
		case "content", "parts":
			return inContent
		case "output":
			return inResult
		}
	case inSystem, inContent:
		return inPart
	case inPart:
		switch string(key) {
		case "text":
			return inContent
		case "content":
			return inResult
		case "functionResponse", "function_response", "toolResult":
			return inWrappedResult
		}
	case inWrappedResult:
		switch string(key) {
		case "response":
			return inWrappedResult
		case "content", "output", "error":
			return inResult
		}
	case inResult:
		return inResultPart
	case inResultPart:
		if string(key) == "text" {
			return inResult
		}
	default:
	}
	return elsewhere
}

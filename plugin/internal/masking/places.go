package masking

import "strings"

const usualDepth, maxDepth = 10, 24

// place is where a value stands in a request of any of the APIs.
type place uint8

const (
	elsewhere place = iota
	inDocument
	inBatch   // a list of documents
	inEncoded // a document in base64
	inList    // the conversation
	inEntry   // a message, or an item of Responses
	inContent // a text, or a list of parts
	inPart
	inCalls    // Chat's list of calls
	inFunction // the object that holds a call's name
	inResult   // Gemini's and Converse's object around a result
	inOutput   // a tool's output: a text, a block or a list of blocks
	inSource   // a document in an output, which may be text or not
	inData     // a tool's output as JSON of its own

	// These are short strings that say what their object is.
	inRole
	inType
	inID
	inOwnID // Responses' id of an item, which gives way to that of its call
	inTool
)

func (p place) isLabel() bool { return p >= inRole }

// verdict says whether some text is a tool's output.
type verdict uint8

const (
	undecided verdict = iota
	isOutput
	notOutput
)

// An owner is the depth of the frame whose verdict holds for a text, or one of these. The members of an object
// come in any order, so the text may come before the "role" or "type" that decides.
const (
	certain = -1
	noOwner = -2
	// userOwns is for output that a client repeats, which it does only in the user's messages and in its notes.
	userOwns = -3
)

// frame is a value that is being read.
type frame struct {
	place   place
	verdict verdict
	owner   int
	// item is the depth of the message or part that it lies in.
	item        int
	firstSplice int
	// entries counts those of a list.
	entries int

	// These describe a message or a part.
	id, tool                         string
	isModel, isCall, isNote, hasRole bool
	// mayRepeat says that its role is one in which a client repeats output.
	mayRepeat bool
	// standsAlone says that it is the first message of a request that counts a tool's output.
	standsAlone bool
}

// child is the frame of a member or an item of f.
func (f *frame) child(depth int, key []byte, first byte, firstSplice int) frame {
	c := frame{owner: f.owner, item: f.item, firstSplice: firstSplice}
	self := depth - 1
	switch f.place {
	case inDocument:
		c.place, c.owner = documentMember(key, first), certain
	case inBatch:
		c.place = inDocument
	case inList:
		c.place = inEntry
	case inEntry:
		switch c.place, c.owner = entryMember(key, first), self; {
		case string(key) == "tool_results":
			c.owner = certain
		case f.standsAlone && f.verdict == notOutput:
			c.owner = self - 1
		}
	case inContent, inCalls:
		c.place = inPart
	case inPart:
		if c.place = partMember(key); c.place == inOutput {
			c.owner = self
		}
		f.isCall = f.isCall || c.place == inFunction
	case inFunction, inResult:
		c.place, c.owner = resultMember(key, f.place), certain
	case inOutput:
		c.place = outputMember(key)
	case inSource:
		switch string(key) {
		case "data":
			c.place, c.owner = inOutput, self
		case "type":
			c.place = inType
		default:
			c.place = outputMember(key)
		}
	default:
	}
	c.fit(f.place, key, first)
	if c.place == inEntry || c.place == inPart {
		c.item = depth
	}
	return c
}

// fit allows for a value of another type than its place usually has.
func (f *frame) fit(parent place, key []byte, first byte) {
	switch {
	case first != '{' && first != '[' && first != '"':
		f.place = elsewhere
	case f.place.isLabel() && first != '"':
		f.place = elsewhere
	case first != '{' || key == nil:
	case f.place == inList: // Gemini takes one item in the place of a list.
		f.place = inEntry
	case f.place == inContent:
		f.place = inPart
	case f.place == inOutput && parent != inOutput && parent != inSource:
		f.place = inData
	}
}

func documentMember(key []byte, first byte) place {
	switch string(key) {
	case "input":
		if first == '{' { // Bedrock's request to count tokens
			return inDocument
		}
		return inList
	case "messages", "contents", "items", "chat_history":
		return inList
	case "tool_results": // Cohere's, on Bedrock
		return inData
	// The Google login, the counting of tokens and batches wrap a request in these.
	case "request", "generateContentRequest", "generate_content_request", "converse", "invokeModel", "params",
		"batch", "inputConfig", "input_config":
		return inDocument
	case "requests":
		if first == '{' {
			return inDocument
		}
		return inBatch
	case "body":
		return inEncoded
	}
	return elsewhere
}

func entryMember(key []byte, first byte) place {
	switch string(key) {
	case "role":
		return inRole
	case "content":
		if first == '{' {
			return inData
		}
		return inContent
	case "parts":
		return inContent
	case "tool_results":
		return inData
	case "output":
		return inOutput
	case "tool_calls":
		return inCalls
	}
	return labelMember(key)
}

func partMember(key []byte) place {
	switch string(key) {
	case "text":
		return inContent
	case "content":
		return inOutput
	case "function", "custom", "functionCall", "function_call", "toolUse":
		return inFunction
	case "functionResponse", "function_response", "toolResult":
		return inResult
	}
	return labelMember(key)
}

func resultMember(key []byte, parent place) place {
	switch name := string(key); {
	case parent == inResult && name == "response":
		return inData
	case parent == inResult && name == "content":
		return inOutput
	case name == "type":
		return elsewhere
	}
	return labelMember(key)
}

func labelMember(key []byte) place {
	switch string(key) {
	case "type":
		return inType
	case "id":
		return inOwnID
	case "call_id", "tool_use_id", "tool_call_id", "toolUseId":
		return inID
	case "name", "tool_name":
		return inTool
	}
	return elsewhere
}

// outputMember names what is text in a block, so that images and encrypted content are left alone.
func outputMember(key []byte) place {
	if key == nil {
		return inOutput
	}
	switch string(key) {
	case "text", "stdout", "stderr", "content", "title", "context", "document", "searchResult":
		return inOutput
	case "source":
		return inSource
	case "json", "tabs", "state_changes":
		return inData
	}
	return elsewhere
}

// label takes in a short string that says what the object at a depth is.
func (m *Masker) label(depth int, what place, text []byte) {
	f := &m.frames[depth]
	item := &m.frames[f.item]
	switch what {
	case inID:
		item.id = string(text)
	case inOwnID:
		if item.id == "" {
			item.id = string(text)
		}
	case inTool:
		item.tool = string(text)
	case inRole:
		m.roleLabel(depth, strings.ToLower(string(text)))
	default:
		m.typeLabel(depth, string(text))
	}
}

func (m *Masker) roleLabel(depth int, role string) {
	f := &m.frames[depth]
	isTool := role == "tool" || role == "function" || role == "ipython"
	// The system prompt comes before the user speaks. Claude Code gives its later notes the same role.
	f.isNote = role == "system" && m.userHasSpoken
	f.isModel = f.isModel || role == "assistant" || role == "model"
	f.hasRole, f.mayRepeat = true, role == "user" || f.isNote || isTool
	m.userHasSpoken = m.userHasSpoken || role == "user"
	m.settleSplices(f, userOwns, f.mayRepeat)
	m.decide(depth, verdictIf(isTool))
}

// typeLabel leaves out the results of the tools that a provider runs. The model has seen those, and they
// may be signed.
func (m *Masker) typeLabel(depth int, kind string) {
	switch f := &m.frames[depth]; {
	case f.place == inSource:
		m.decide(depth, verdictIf(kind == "text"))
	case f.place == inPart:
		f.isCall = f.isCall || kind == "tool_use"
		m.decide(depth, verdictIf(kind == "tool_result"))
	case strings.HasSuffix(kind, "_output"):
		m.decide(depth, verdictIf(kind != "computer_call_output"))
	case kind == "reasoning":
		f.isModel = true
	case strings.HasSuffix(kind, "_call"):
		if f.isModel, f.isCall = true, true; f.tool == "" {
			f.tool = strings.Clone(kind)
		}
	}
}

func verdictIf(holdsOutput bool) verdict {
	if holdsOutput {
		return isOutput
	}
	return notOutput
}

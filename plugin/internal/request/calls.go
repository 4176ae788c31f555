package request

import (
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// maxLabel is longer than any API's id of a call. A tool with a name past maxTool is not one that
	// a transcript knows.
	maxLabel, maxTool = 128, 32
	// maxAwaited bounds the kept calls whose results have not come. The oldest give way.
	maxAwaited = 1024
	// startBytes is how much of an input is looked at before any more of it is copied.
	startBytes = 512
	// maxTranscript is the size beyond which a transcript forgets its oldest calls.
	maxTranscript = 2 << 20
)

// field is what a member of an item holds.
type field uint8

const (
	noField field = iota
	idField
	toolField
	inputField
	resultField
	errorField
	roleField
)

// label is a short value that needs no allocation. It is kept as written.
type label struct {
	space [maxLabel]byte
	size  int
}

func (l *label) add(piece []byte) { l.size += copy(l.space[l.size:], piece) }
func (l *label) bytes() []byte    { return l.space[:l.size] }

// awaited is a kept call whose result has not come.
type awaited struct {
	id string
	// turn and position find the result where one of the two has no id. Gemini and Ollama answer in order.
	turn, position int
	call           *guard.PastCall
}

// calls hands the tool calls of a request and their results to a transcript. It finds them by the keys
// that the APIs use, in any order, and knows nothing of what they hold.
//
// It takes values out of the chunk by their offsets, so the Inspector may read the same ones its own way.
type calls struct {
	transcript guard.Transcript
	// size is roughly that of the transcript.
	size    int
	awaited []awaited
	levels  [maxDepth]level
	// entryDepth is that of a message, or of an item of a Responses input.
	entryDepth int
	// turn counts the model's turns with calls. made and answered count the calls of the latest, and their results.
	turn, made, answered int
	// inTurn says that nobody but the model has spoken since the last call. Some clients keep each chunk of
	// a turn as a message of its own.
	inTurn bool

	// chunk is the one being scanned, and base its offset in the body.
	chunk []byte
	base  int

	// These describe the item being read: a message, or a part or a tool call in one.
	id, tool, isError, role label
	// isCall and isResult say that the item's keys have shown it to be one, and failed that it is an error.
	isCall, isResult, failed bool
	kept                     *guard.PastCall
	// held is the field whose value is in value until the item ends.
	held  field
	value []byte
	start [startBytes]byte

	// taking is the field being taken, from that offset on, until its End at that depth.
	taking      field
	from, depth int
}

// beginChunk and endChunk surround the scanning of a chunk.
func (c *calls) beginChunk(chunk []byte) { c.chunk = chunk }

func (c *calls) endChunk() {
	if c.taking != noField {
		c.take(c.chunk[c.from-c.base:], false)
	}
	c.base += len(c.chunk)
	c.chunk, c.from = nil, c.base
}

// level is what a value is to the search for calls.
type level uint8

const (
	outside level = iota
	listLevel
	itemLevel
	// functionLevel is an object in an item that has the members of its call or its result.
	functionLevel
	// responseLevel is the object in which Gemini has a result, under keys that the client chooses.
	responseLevel
)

// begin is told where each value begins. It reports whether the value must be entered.
func (c *calls) begin(depth int, key []byte, first byte, offset int, isEntry bool) (enter bool) {
	here := outside
	if isEntry {
		c.entryDepth = depth
	}
	switch {
	case depth < 2 || c.taking != noField:
	case isEntry || c.levels[depth-1] == listLevel:
		if c.forgetItem(); !c.canPassOver(c.chunk[offset-c.base:]) {
			here = itemLevel
		} else if isEntry {
			c.inTurn = false
		}
	case c.levels[depth-1] == responseLevel:
		c.responseMember(depth, key, offset)
	case c.levels[depth-1] != outside:
		here = c.member(depth, key, first, offset)
	}
	c.levels[depth] = here
	return here != outside
}

// canPassOver knows most items that hold nothing of use by the way in which the clients open them. To pass
// over an item is several times as quick as to visit its members.
func (c *calls) canPassOver(item []byte) bool {
	opens := func(text string) bool { return len(item) >= len(text) && string(item[:len(text)]) == text }
	if opens(`{"type":"text"`) || opens(`{"type":"thinking"`) || opens(`{"type":"message"`) ||
		opens(`{"type":"reasoning"`) {
		return true
	}
	return len(c.awaited) == 0 && (opens(`{"role":"user"`) || opens(`{"role":"tool"`) ||
		opens(`{"type":"function_call_output"`) || opens(`{"type":"custom_tool_call_output"`))
}

func (c *calls) member(depth int, key []byte, first byte, offset int) level {
	found := noField
	switch string(key) {
	case "id":
		// An item of Responses has an id of its own, beside that of its call.
		if c.id.size == 0 {
			found = idField
		}
	case "call_id", "tool_use_id", "tool_call_id", "toolUseId":
		found, c.id.size = idField, 0
	case "name":
		found, c.tool.size = toolField, 0
	case "input", "arguments", "args":
		found = inputField
	case "is_error", "status":
		found, c.isError.size = errorField, 0
	case "role":
		found, c.role.size = roleField, 0
	case "function", "functionCall", "function_call", "toolUse":
		c.isCall = true
		return functionLevel
	case "functionResponse", "function_response", "toolResult":
		c.isResult = true
		return functionLevel
	case "response":
		return responseLevel
	case "tool_calls":
		return listLevel
	case "parts":
		if depth == c.entryDepth+1 {
			return listLevel
		}
	case "content", "output":
		if first == '[' && depth == c.entryDepth+1 && key[0] == 'c' && (c.id.size == 0 || c.awaitedAt() < 0) {
			return listLevel
		}
		// The id of an item of Responses may be its own, with that of its call still to come.
		if len(c.awaited) > 0 && (c.id.size == 0 || key[0] == 'o' || c.awaitedAt() >= 0) {
			found = resultField
		}
	}
	c.startTaking(found, depth, offset)
	return outside
}

func (c *calls) responseMember(depth int, key []byte, offset int) {
	if name := string(key); len(c.awaited) > 0 && (name == "output" || name == "content" || name == "error") {
		c.failed = c.failed || name == "error"
		c.startTaking(resultField, depth, offset)
	}
}

func (c *calls) startTaking(found field, depth, offset int) {
	if found == inputField || found == resultField {
		c.held, c.value = noField, c.value[:0]
	}
	c.taking, c.from, c.depth = found, offset, depth
}

// end is told where each value ends.
func (c *calls) end(depth, offset int) {
	if c.taking != noField && depth == c.depth {
		c.take(c.chunk[c.from-c.base:offset-c.base], true)
		c.taking = noField
	}
	if c.levels[depth] == itemLevel {
		c.endItem()
	}
}

func (c *calls) take(piece []byte, last bool) {
	switch c.taking {
	case idField:
		c.id.add(piece)
	case toolField:
		c.tool.add(piece)
	case errorField:
		c.isError.add(piece)
	case roleField:
		c.role.add(piece)
	case resultField:
		c.hold(piece)
	default:
		c.takeInput(piece, last)
	}
}

func (c *calls) takeInput(piece []byte, last bool) {
	named := c.tool.size > 0
	if named && last && len(c.value) == 0 {
		c.add(piece)
		return
	}
	if missing := startBytes - len(c.value); named && missing > 0 && len(piece) >= missing {
		c.hold(piece[:missing])
		if piece = piece[missing:]; !c.transcript.Wants(guard.Call{Tool: string(c.toolName()), Input: c.value}) {
			c.taking, c.held = noField, noField
			return
		}
	}
	c.hold(piece)
}

func (c *calls) hold(piece []byte) {
	if c.value == nil {
		c.value = c.start[:0]
	}
	piece = piece[:min(len(piece), guard.MaxTranscriptValue-len(c.value))]
	if len(c.value)+len(piece) > cap(c.value) {
		// Most inputs fit in the first step, so that it is the only one.
		c.value = slices.Grow(c.value, max(len(piece), len(c.value), 16*startBytes))
	}
	c.held, c.value = c.taking, append(c.value, piece...)
}

func (c *calls) toolName() []byte {
	name := rawjson.Value(c.tool.bytes()).Escaped()
	return name[:min(len(name), maxTool)]
}

func (c *calls) add(input []byte) {
	c.kept = c.transcript.Add(guard.Call{Tool: string(c.toolName()), Input: input})
	if c.kept != nil {
		c.count(input)
	}
}

func (c *calls) count(kept []byte) {
	c.size = min(c.size+len(kept), maxTranscript)
}

func (c *calls) awaitedAt() int {
	// Some servers use an id again in each turn, so the newest call is meant.
	for i, a := range slices.Backward(c.awaited) {
		found := a.id == string(c.id.bytes())
		if a.id == "" || c.id.size == 0 {
			found = c.answersInOrder() && a.turn == c.turn && a.position == c.answered
		}
		if found {
			return i
		}
	}
	return -1
}

func (c *calls) answersInOrder() bool { return c.isResult || string(c.role.bytes()) == `"tool"` }

func (c *calls) resultFailed() bool {
	mark := string(c.isError.bytes())
	return c.failed || mark == "true" || mark == `"error"`
}

// endItem passes on what an item held, now that all its members are known.
func (c *calls) endItem() {
	if c.held == inputField {
		c.add(c.value)
	}
	if len(c.awaited) > 0 && (c.held == resultField || c.tool.size > 0) {
		if i := c.awaitedAt(); i >= 0 {
			if c.held == resultField {
				c.awaited[i].call.SetResult(c.value, c.resultFailed())
				c.count(c.value)
			}
			c.awaited = slices.Delete(c.awaited, i, i+1)
		}
	}
	if c.isCall && !c.inTurn {
		c.turn, c.made, c.answered, c.inTurn = c.turn+1, 0, 0, true
	}
	if c.kept != nil && (c.id.size > 0 || c.isCall) {
		c.awaited = append(c.awaited, awaited{id: string(c.id.bytes()), turn: c.turn, position: c.made, call: c.kept})
		c.awaited = slices.Delete(c.awaited, 0, max(0, len(c.awaited)-maxAwaited))
	}
	switch {
	case c.isCall:
		c.made++
	case c.answersInOrder():
		c.answered, c.inTurn = c.answered+1, false
	case string(c.role.bytes()) == `"user"`:
		c.inTurn = false
	}
	c.forgetItem()
}

func (c *calls) forgetItem() {
	c.id.size, c.tool.size, c.isError.size, c.role.size, c.kept, c.held = 0, 0, 0, 0, nil, noField
	c.isCall, c.isResult, c.failed = false, false, false
}

package request

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/consent"
)

const (
	maxText = 128 << 10
	// maxEnvelope bounds the safeguards field. With a larger one, nothing is cleared.
	maxEnvelope = 4 << 20
)

// Options say what an Inspector does beyond finding the workspace.
type Options struct {
	// ForJudge keeps the user's latest request and recent tool results.
	ForJudge bool
	// ForConsent looks for a message that lifts a block.
	ForConsent bool
	// Strip removes the envelope from the body.
	Strip bool
	// Responses says that the request is of the API that Codex speaks.
	Responses bool
	// CodexMetadata is the header in which Codex names its repository.
	CodexMetadata string
}

// Inspector reads one request body.
type Inspector struct {
	options  Options
	scanner  rawjson.Scanner
	places   [maxDepth]place
	reading  place
	value    rawjson.Collector
	stripper stripper
	size     int

	conversation conversation
	moves        moves
	restarts     moves
	calls        calls
	consent      *consent.Reader // may be nil
	wasAnswered  bool
	forgotFiles  bool
	envelope     envelope
	background   bool
	choices      int
	model        string
}

// NewInspector starts on a body.
func NewInspector(options Options) *Inspector {
	in := &Inspector{options: options, conversation: conversation{forJudge: options.ForJudge}}
	in.scanner.Visitor, in.moves.marker, in.restarts.marker = in, claudeMove, claudeRestart
	if options.Responses {
		in.moves.marker = codexMove
	}
	if options.ForConsent {
		in.consent = consent.NewReader()
	}
	return in
}

// Feed reads a chunk and returns the bytes to forward, which are the chunk
// itself unless Strip is set.
func (in *Inspector) Feed(chunk []byte, last bool) []byte {
	in.moves.feed(chunk)
	if !in.options.Responses && in.conversation.opening().dir == "" {
		in.restarts.feed(chunk)
	}
	if !in.options.Strip {
		in.scan(chunk)
		return chunk
	}
	in.size += len(chunk)
	in.stripper.pending = append(in.stripper.pending, chunk...)
	in.scan(chunk)
	if !last && in.places[0] == inDocument && in.scanner.AwaitsMember() {
		return in.stripper.take(in.scanner.MemberStart())
	}
	return in.stripper.take(in.size)
}

func (in *Inspector) scan(chunk []byte) {
	in.calls.beginChunk(chunk)
	in.scanner.Feed(chunk)
	in.calls.endChunk()
	if in.consent != nil {
		in.consent.Feed(chunk)
	}
}

// Done reports whether the body's JSON has ended.
func (in *Inspector) Done() bool { return in.scanner.Done() }

// Held is roughly how many bytes the inspector keeps.
func (in *Inspector) Held() int {
	held := in.envelope.size + in.value.Held() + in.calls.size + cap(in.calls.value) + cap(in.stripper.pending)
	if in.consent != nil {
		held += in.consent.Held()
	}
	return held
}

// ForgetFiles does what Context.ForgetFiles does, for the calls that have been read so far.
func (in *Inspector) ForgetFiles(atLeast int) bool {
	c := &in.calls
	if c.size == 0 || c.size < atLeast {
		return false
	}
	c.transcript, c.awaited, c.kept, c.size = guard.Transcript{Dir: c.transcript.Dir}, nil, nil, 0
	in.forgotFiles = true
	return true
}

// Begin implements rawjson.Visitor.
func (in *Inspector) Begin(depth int, key []byte, first byte) rawjson.Action {
	isEntry := depth > 0 && in.places[depth-1] == inInput
	if isEntry && in.calls.transcript.Dir == "" {
		in.calls.transcript.Dir = in.conversation.opening().dir
	}
	holdsCalls := in.calls.begin(depth, key, first, in.scanner.Offset(), isEntry)
	action := rawjson.Skip
	if in.places[depth] = elsewhere; depth == 0 || in.places[depth-1] != elsewhere {
		action = in.begin(depth, key, first)
	}
	if action == rawjson.Skip && holdsCalls && depth < maxDepth-1 {
		return rawjson.Enter
	}
	return action
}

func (in *Inspector) begin(depth int, key []byte, first byte) rawjson.Action {
	here := elsewhere
	if depth > 0 {
		if here = in.places[depth-1].child(key); here == inDocument && depth > 1 {
			here = elsewhere
		}
	} else if first == '{' {
		here = inDocument
	}
	if here == inEntry && !in.conversation.wantsMore() ||
		here == inContent && in.conversation.entry.role == "assistant" {
		here = elsewhere
	}
	in.places[depth] = here
	if depth == 1 && in.options.Strip {
		in.stripper.member(in.scanner.MemberStart(), here == inEnvelope)
	}
	in.beginOpening(here, first)
	switch here {
	case elsewhere:
		return rawjson.Skip
	case inEnvelope:
		return in.read(here, maxEnvelope)
	case inRole, inBackground, inChoices, inModel:
		return in.read(here, maxPath)
	case inSystem, inInput, inContent, inResult:
		if first == '"' {
			return in.read(here, maxText)
		}
	default:
	}
	if depth == maxDepth-1 {
		return rawjson.Skip
	}
	return rawjson.Enter
}

// beginOpening gives a role to the texts that stand outside the list of messages.
func (in *Inspector) beginOpening(here place, first byte) {
	c := &in.conversation
	switch {
	case here == inSystem:
		// The system prompt opens the conversation, wherever the field stands.
		c.entry.role, in.wasAnswered, c.answered = "system", c.answered, false
	case here == inInput && first == '"':
		c.entry.role = "user"
	}
}

func (in *Inspector) read(here place, limit int) rawjson.Action {
	in.reading, in.value.Limit = here, limit
	return rawjson.Read
}

// Piece implements rawjson.Visitor.
func (in *Inspector) Piece(data []byte, last bool) {
	value, cut := in.value.Add(data, last)
	if !last {
		return
	}
	switch in.reading {
	case inEnvelope:
		if in.envelope = (envelope{present: true}); !cut {
			in.envelope = readEnvelope(value)
			in.envelope.size = len(value)
		}
	case inBackground:
		in.background = rawjson.Value(value).IsTrue()
	case inModel:
		in.model = rawjson.Value(value).Text()
	case inChoices:
		in.choices, _ = rawjson.Value(value).Index()
	case inRole:
		if in.conversation.entry.role = rawjson.Value(value).Text(); in.conversation.entry.role == "model" {
			in.conversation.entry.role = "assistant"
		}
	case inResult:
		in.conversation.toolResult(rawjson.Value(value).Escaped())
	default:
		in.conversation.text(rawjson.Value(value).Escaped())
	}
}

// End implements rawjson.Visitor.
func (in *Inspector) End(depth int) {
	in.calls.end(depth, in.scanner.Offset())
	switch in.places[depth] {
	case inEntry, inInput:
		in.conversation.endEntry()
	case inSystem:
		in.conversation.endEntry()
		in.conversation.answered = in.wasAnswered
	default:
	}
	if depth == 1 && in.options.Strip {
		in.stripper.endMember(in.scanner.Offset())
	}
}

// Context is what the body has said. A body that is unfinished or is not JSON gives no workspace, so
// no call is cleared because of it.
func (in *Inspector) Context() Context {
	c := &in.conversation
	context := Context{Envelope: in.envelope.present, Background: in.background, SeveralChoices: in.choices > 1}
	context.Model, context.envelopeSize = in.model, in.envelope.size
	// Of a body that is unfinished, the latest move, or the call that put a file right, may be missing.
	if in.scanner.Done() {
		in.locate(&context)
		if !in.calls.transcript.Empty() {
			transcript := in.calls.transcript
			context.Transcript, context.filesSize = &transcript, in.calls.size
		}
	}
	if in.forgotFiles {
		context.Environment.Clearing.NoShell = true
	}
	if in.consent != nil {
		context.Consent = in.consent.Consent()
	}
	context.Conversation.Workspace = context.Environment.Workspace
	context.Conversation.Rules = in.envelope.rules
	context.Conversation.UserRequest = withoutReminders(c.request)
	context.Conversation.ToolResults = c.toolResults()
	return context
}

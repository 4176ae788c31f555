package transcripts

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// maxAwaited bounds the calls of one file that are remembered for their results, which follow them closely.
const maxAwaited = 4096

// Result is what the model was sent in answer to one call.
type Result struct {
	// Tool is empty if the history does not hold the call.
	Tool string
	// Texts are JSON strings. The visitor decodes them, since it can do so on another core.
	Texts  []rawjson.Value
	Origin Origin
}

// awaited is what a result needs of its call.
type awaited struct {
	tool string
	key  uint64
}

// await remembers a call under its id. One call may get several results, so a result does not remove it.
func (f *file) await(id string, call awaited) {
	if len(f.awaited) == maxAwaited {
		clear(f.awaited)
	}
	f.awaited[id] = call
}

// emitResult hands on the result of the call with this id, unless it is a repeat or has no text.
func (f *file) emitResult(id string, texts []rawjson.Value, origin Origin) {
	call := f.awaited[id]
	if len(texts) == 0 || !f.repeats.isNewResult(id, call.key, texts) {
		return
	}
	origin.File = f.path
	f.visit.Result(Result{Tool: call.tool, Texts: texts, Origin: origin})
}

// textsOf copies the text out of an output, which is a string or a list of blocks. Images and encrypted
// content are left out.
func textsOf(output rawjson.Value) []rawjson.Value { return appendTexts(nil, output, 0) }

func appendTexts(texts []rawjson.Value, value rawjson.Value, depth int) []rawjson.Value {
	// A search result or a document has blocks of its own, and nothing lies deeper than those.
	const maxDepth = 6
	switch {
	case value.IsString():
		return append(texts, bytes.Clone(value))
	case depth == maxDepth:
	case value.IsArray():
		for _, block := range value.Items() {
			texts = appendTexts(texts, block, depth+1)
		}
	default:
		value.Members(func(key []byte, member rawjson.Value) {
			switch string(key) {
			case "text", "content":
				texts = appendTexts(texts, member, depth+1)
			case "source":
				if member.Get("type").Text() == "text" {
					member = member.Get("data")
				}
				texts = appendTexts(texts, member, depth+1)
			}
		})
	}
	return texts
}

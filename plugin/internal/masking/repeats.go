package masking

import (
	"bytes"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// repeat is a kind of text in which a client sends a tool's output outside any tool result. The table is a part
// of the first set of patterns, and so must not change.
type repeat struct {
	opening string
	// from lists what starts a section of output, and until what ends one. With no from, all of the text is output.
	from, until []string
	// isHistory says that the output was in an earlier request, as a result.
	isHistory bool
}

const (
	reminderOpen, reminderClose = "<system-reminder>\n", "</system-reminder>"
	notification                = "[SYSTEM NOTIFICATION - NOT USER INPUT]"
	userTyped                   = "The user sent a new message while you were working:\n"
	// maxOpening has room for the longest opening, with every character escaped.
	maxOpening = 600
)

// claudeNotes shows a file that has changed since the agent edited it, and what a task in the background printed.
var claudeNotes = repeat{opening: "Note: ", from: []string{
	" changed on disk since you last read it", " was modified, either by the user or by a linter",
	notification, "<task-notification>", "<new-diagnostics>",
}, until: []string{userTyped}}

var repeats = [...]repeat{
	// Claude Code
	claudeNotes,
	{opening: notification},
	{opening: "<task-notification>"},
	{opening: "<new-diagnostics>"},
	{opening: "Web page content:\n---\n"},
	// opencode flattens the conversation to have it summarised.
	{
		opening: "Here is the conversation so far:\n\n<conversation>", isHistory: true,
		from: []string{"\n[Tool result]: ", "\n[Tool error]: "}, until: []string{"\n[User]: ", "\n[Assistant]: "},
	},
	// Codex does the same for its memories.
	{
		opening: "Analyze this rollout and produce JSON", isHistory: true,
		from: []string{"\n[tool]\n"}, until: []string{"\n[human user]\n", "\n[assistant", "\n[harness context]\n"},
	},
	// Gemini CLI has a model mend an edit, or shorten an output.
	{opening: "# Goal of the Original Edit\n<instruction>"},
	{opening: "Summarize the following tool output to be a maximum of "},
}

// codexReview is one result in the request for an automatic review. It opens as "[6] tool exec result: ".
var codexReview = repeat{isHistory: true}

// repeatIn knows a repeat by the start of its text, as that is written in JSON.
func repeatIn(escaped []byte, isNote bool) *repeat {
	if isNote {
		return &claudeNotes
	}
	start := string(rawjson.Unescape(escaped[:min(len(escaped), maxOpening)]))
	start = strings.TrimLeft(strings.TrimPrefix(start, reminderOpen), "\n")
	for i := range repeats {
		if strings.HasPrefix(start, repeats[i].opening) {
			return &repeats[i]
		}
	}
	if numbered, found := strings.CutPrefix(start, "["); found {
		rest, isTool := strings.CutPrefix(strings.TrimLeft(numbered, "0123456789"), "] tool ")
		if _, rest, _ = strings.Cut(rest, " "); isTool && strings.HasPrefix(rest, "result:") {
			return &codexReview
		}
	}
	return nil
}

// sections are the stretches of a text that are output.
func (r *repeat) sections(text []byte) (sections [][2]int) {
	if r.from == nil {
		return [][2]int{{0, len(text)}}
	}
	for start := indexOfAny(text, 0, r.from); start < len(text); {
		end := indexOfAny(text, start+1, r.until)
		sections = append(sections, [2]int{start, end})
		start = indexOfAny(text, end, r.from)
	}
	return sections
}

// indexOfAny gives the length of the text if there is none. It reads no further than the first.
func indexOfAny(text []byte, from int, markers []string) int {
	for i := from; i < len(text) && markers != nil; i++ {
		for _, marker := range markers {
			if text[i] == marker[0] && bytes.HasPrefix(text[i:], []byte(marker)) {
				return i
			}
		}
	}
	return len(text)
}

// typedMeanwhile finds the messages that the user sent while Claude Code worked, which it puts in a tool's result.
func typedMeanwhile(result string) (messages [][2]int) {
	for at := 0; ; {
		start := strings.Index(result[at:], reminderOpen+userTyped)
		if start < 0 {
			return messages
		}
		size := strings.Index(result[at+start:], "\n"+reminderClose)
		if size < 0 {
			return messages
		}
		messages = append(messages, [2]int{at + start, at + start + size})
		at += start + size
	}
}

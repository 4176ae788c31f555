package toolcall

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// lookingWords, in a tool's name, say that it only reads, or only keeps the agent's own notes.
	lookingWords = `get list read search fetch find describe show view lookup webfetch websearch todo todowrite
		todoread plan question ask skill output wait`
	writingWords = "write save edit create apply run exec execute download replace move rename " + changingVerbs
)

// MayChangeAnyFile reports whether the call is of a tool that is not known, and whose name does not rule that out.
func (r *Request) MayChangeAnyFile() bool {
	if r.Kind != facts.UnknownTool {
		return false
	}
	words := nameWords(r.Name)
	return !wordlist.HasAny(lookingWords, words) ||
		wordlist.HasAny(writingWords, words) && !wordlist.HasAny("todo", words)
}

// WholeText returns what an agent's own tool for writing a file puts into it.
func (r *Request) WholeText() (string, bool) {
	content := r.Input.Get("content")
	if !wordlist.Has("Write write", r.Name) || !content.IsString() {
		return "", false
	}
	return content.Text(), true
}

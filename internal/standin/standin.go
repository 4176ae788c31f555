// Package standin has the forms of the calls that a gateway puts in the place of denied ones, and knows
// them again in a request or a transcript.
package standin

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// BlockedPrefix starts the name of a tool that no client has. The rule's id follows it.
	BlockedPrefix = "blocked_by_interlock__"
	// InvalidTool is the one through which opencode reports bad arguments.
	InvalidTool = "invalid"
	// CodeModeTool is Codex's tool for running JavaScript.
	CodeModeTool = "exec"

	throwStart, throwEnd = "throw new Error(", ");"
)

// Throw is a program for code mode that only fails with a sentence.
func Throw(sentence string) string { return throwStart + string(rawjson.Quote(sentence)) + throwEnd }

// Found is what a call in one of the forms holds.
type Found struct {
	// IsBlockedTool says that its name has BlockedPrefix, and NameEnd is what follows that.
	IsBlockedTool bool
	NameEnd       string
	// Fields is the input of such a tool, if that is an object. Every other form has a Sentence.
	Fields   rawjson.Value
	Sentence string
}

// Read reports whether a call has one of the forms, and so runs nothing. The model may have written it.
func Read(call guard.Call) (Found, bool) {
	// A namespace may come before the name, and opencode mends its letter case.
	input, tool := rawjson.Value(call.Input), strings.ToLower(call.Tool)
	_, nameEnd, isBlocked := strings.Cut(tool, BlockedPrefix)
	switch {
	case isBlocked && input.IsObject():
		return Found{IsBlockedTool: true, NameEnd: nameEnd, Fields: input}, true
	case isBlocked:
		return Found{IsBlockedTool: true, NameEnd: nameEnd, Sentence: input.Text()}, true
	case tool == InvalidTool:
		return Found{Sentence: input.Get("error").Text()}, true
	case tool == CodeModeTool:
		thrown, starts := strings.CutPrefix(input.Text(), throwStart)
		thrown, ends := strings.CutSuffix(thrown, throwEnd)
		// A program that goes on after the text does more than fail.
		if message := rawjson.Value(thrown); starts && ends && message.IsString() && rawjson.Valid(message) {
			return Found{Sentence: message.Text()}, true
		}
	}
	return Found{}, false
}

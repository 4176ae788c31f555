// Package phrase knows the words with which a user lifts a block in the chat: "allow" and a denial's code.
package phrase

import (
	"iter"
	"strings"
)

// CodeLength is how many hexadecimal digits a code has.
const CodeLength = 8

const (
	verb   = "allow"
	quotes = "\"'`‘’“”"
)

// For is the phrase that lifts the denial with this code.
func For(code string) string { return verb + " " + code }

// Code is the code in a text that is the phrase and nothing else, and otherwise empty. Letter case and
// the amount of white space do not count, nor do the quotes that `opencode run` and Markdown put around it.
func Code(text string) string {
	text = strings.TrimSpace(text)
	if inner := strings.TrimLeft(text, quotes); inner != text && strings.TrimRight(inner, quotes) != inner {
		text = strings.TrimSpace(strings.TrimRight(inner, quotes))
	}
	if sizeAtStart(text) != len(text) || text == "" {
		return ""
	}
	return strings.ToLower(text[len(text)-CodeLength:])
}

// Around gives the text before and after each place where the phrase stands as words of their own.
func Around(text string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for at := range len(text) {
			if text[at]|0x20 != verb[0] || at > 0 && isWordByte(text[at-1]) {
				continue
			}
			if size := sizeAtStart(text[at:]); size > 0 && !yield(text[:at], text[at+size:]) {
				return
			}
		}
	}
}

// sizeAtStart is the length of the phrase with which a text begins, or 0.
func sizeAtStart(text string) int {
	if len(text) < len(verb) || !strings.EqualFold(text[:len(verb)], verb) {
		return 0
	}
	code := strings.TrimLeft(text[len(verb):], " \t\u00a0\u202f\u3000")
	rest := strings.TrimLeft(code, "0123456789abcdefABCDEF")
	if len(code) == len(text)-len(verb) || len(code)-len(rest) != CodeLength || rest != "" && isWordByte(rest[0]) {
		return 0
	}
	return len(text) - len(rest)
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}

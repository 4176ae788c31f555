package paths

import (
	"encoding/binary"
	"strings"
)

// Marks stand in for the parts of a word or path that cannot be known. They
// are plain characters to a shell parser, so they survive a nested shell.
const (
	// Variable is the value of a variable that the call did not set.
	Variable = "\x01"
	// Output is what a command printed.
	Output = "\x02"
	// Item is what xargs, parallel or find supplies.
	Item = "\x03"
	// Fetched is what came from the network.
	Fetched = "\x04"
)

// IndexMark returns the offset of the first mark in s, or -1. It has too many callers to be inlined.
//
//go:noinline
func IndexMark(s string) int {
	const eachByte = 0x0101010101010101
	i := 0
	// This passes over eight bytes at a time while none of them is below 5.
	for ; i+8 <= len(s); i += 8 {
		if word := binary.LittleEndian.Uint64([]byte(s[i : i+8])); (word-5*eachByte)&^word&(0x80*eachByte) != 0 {
			break
		}
	}
	for ; i < len(s); i++ {
		if s[i]-1 < 4 {
			return i
		}
	}
	return -1
}

// HasMark reports whether any part of s is unknown.
func HasMark(s string) bool { return IndexMark(s) >= 0 }

// Show spells each mark as an ellipsis, for people.
func Show(s string) string {
	if !HasMark(s) {
		return s
	}
	return strings.NewReplacer(Variable, "…", Output, "…", Item, "{}", Fetched, "…").Replace(s)
}

// EscapeMarks replaces each byte of literal text that would read as a mark with
// its picture from Unicode, so that no command can pass for one with unknown parts.
func EscapeMarks(s string) string {
	if !HasMark(s) {
		return s
	}
	return strings.NewReplacer(Variable, "␁", Output, "␂", Item, "␃", Fetched, "␄").Replace(s)
}

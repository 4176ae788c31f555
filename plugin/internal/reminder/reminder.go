// Package reminder takes out of a message the notes that a client has added to the user's words. Package
// masking has its own copy of the tags, because what it masks must never change.
package reminder

import "strings"

// Open and Close are the tags around a reminder.
const (
	Open  = "<system-reminder>"
	Close = "</system-reminder>"
)

// RemoveAll leaves out every reminder, wherever it stands. One that is not closed runs to the end.
func RemoveAll(text string) string {
	var kept strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, Open)
		kept.WriteString(before)
		_, text, _ = strings.Cut(rest, Close)
	}
	return strings.TrimSpace(kept.String())
}

// Trim takes off the reminders that open a text, or else those that close it. Words between two
// reminders are never left alone, since a quoted file could close one, say the phrase, and open another.
func Trim(words string) string {
	at := strings.Index(words, Open)
	switch {
	case at == 0:
		return afterLeading(words)
	case at > 0 && afterLeading(words[at:]) == "":
		return words[:at]
	}
	return words
}

func afterLeading(words string) string {
	for strings.HasPrefix(words, Open) {
		_, rest, closed := strings.Cut(words, Close)
		if !closed {
			break
		}
		words = strings.TrimSpace(rest)
	}
	return words
}

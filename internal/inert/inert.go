// Package inert makes untrusted text safe to show on a screen.
package inert

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line gives the text on one line. Whatever could move the cursor, reorder the line or hide in it is
// spelled out, as \n, \x1b or \u202e.
func Line(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if IsActive(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Lines is Line for text whose line breaks should stay.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// IsActive reports whether a terminal would act on r, or hide it, in place of showing it.
func IsActive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

package secrets

import (
	"strconv"
	"strings"
)

const (
	escapeByte = 0x1b
	// JSON in JSON in JSON has seven backslashes before a quote.
	maxBackslashes = 16
	maxColour      = 32
)

// plain is the text as a person would read it. Output often is JSON that holds further output, and may be in
// colour, so this resolves the common escapes, however deeply nested, and drops the colour codes.
func plain(text string) string {
	var read strings.Builder
	copied := 0
	for i := nextEscape(text, 0); i < len(text); {
		meant, size := escapeAt(text[i:])
		if meant != text[i:i+size] {
			if copied == 0 {
				read.Grow(len(text))
			}
			read.WriteString(text[copied:i])
			read.WriteString(meant)
			copied = i + size
		}
		i = nextEscape(text, i+size)
	}
	if copied == 0 {
		return text
	}
	read.WriteString(text[copied:])
	return read.String()
}

// nextEscape looks at eight bytes at a time, since wasm has no fast search.
func nextEscape(text string, i int) int {
	const eachByte = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		x, y := word^'\\'*eachByte, word^escapeByte*eachByte
		if ((x-eachByte)&^x|(y-eachByte)&^y)&(0x80*eachByte) != 0 {
			break
		}
	}
	for i < len(text) && text[i] != '\\' && text[i] != escapeByte {
		i++
	}
	return i
}

// escapeAt reads the escape that starts a text. What is no escape means itself.
func escapeAt(text string) (meant string, size int) {
	for size < min(len(text), maxBackslashes) && text[size] == '\\' {
		size++
	}
	rest := text[size:]
	if size == 0 || strings.HasPrefix(rest, "u001b") || strings.HasPrefix(rest, "u001B") {
		if size += len("u001b"); text[0] == escapeByte {
			size = 1
		}
		return "", size + colourSize(text[size:])
	}
	if rest == "" {
		return text, size
	}
	if at := strings.IndexByte(`nrt"'/`, rest[0]); at >= 0 {
		return "\n\r\t\"'/"[at : at+1], size + 1
	}
	if len(rest) >= len("u0000") && strings.HasPrefix(rest, "u00") {
		if code, err := strconv.ParseUint(rest[3:5], 16, 7); err == nil {
			return string(rune(code)), size + len("u0000")
		}
	}
	return text[:size], size
}

// colourSize is the length of the terminal code, such as "[01;31m", that follows an escape byte.
func colourSize(text string) int {
	for i := 1; i < min(len(text), maxColour) && text[0] == '['; i++ {
		if letters.has(text[i]) {
			return i + 1
		}
		if !digits.has(text[i]) && text[i] != ';' {
			break
		}
	}
	return 0
}

// placeInOriginal turns offsets in the plain text into offsets in the original. The secrets are in order.
func placeInOriginal(found []Secret, original string) {
	at, plainAt := 0, 0
	advance := func(to int) int {
		for plainAt < to {
			meant, size := original[at:at+1], 1
			if meant == `\` || meant[0] == escapeByte {
				meant, size = escapeAt(original[at:])
			}
			// Only a run of backslashes that stand for themselves is this long. It must be read from its start.
			if len(meant) > to-plainAt {
				return at + to - plainAt
			}
			at, plainAt = at+size, plainAt+len(meant)
		}
		return at
	}
	for i := range found {
		found[i].Start = advance(found[i].Start)
		found[i].End = advance(found[i].End)
	}
}

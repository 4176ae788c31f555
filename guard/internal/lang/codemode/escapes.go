package codemode

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// unquote strips the delimiters of a string or of a piece of a template.
func unquote(token []byte) string {
	end := len(token) - 1
	if end > 1 && token[end] == '{' {
		end--
	}
	text := string(token[min(1, end):end])
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

// unescape decodes JavaScript's escapes. An escape that is illegal in a module gives an unknown value.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, `\`)
		out.WriteString(before)
		if rest == "" {
			return out.String()
		}
		decoded, size := decodeEscape(rest)
		out.WriteString(decoded)
		text = rest[size:]
	}
}

// decodeEscape reads the escape whose backslash came just before text.
func decodeEscape(text string) (decoded string, size int) {
	first, size := utf8.DecodeRuneInString(text)
	switch first {
	case '\n', '\u2028', '\u2029':
		return "", size
	case 'b', 'f', 'n', 'r', 't', 'v':
		i := strings.IndexRune("bfnrtv", first)
		return "\b\f\n\r\t\v"[i : i+1], 1
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return paths.Variable, 1
	case 'x', 'u':
		r, size := codePoint(text)
		if r < 0 {
			return paths.Variable, 1
		}
		if next, ok := strings.CutPrefix(text[size:], `\`); ok && utf16.IsSurrogate(r) && strings.HasPrefix(next, "u") {
			low, lowSize := codePoint(next)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				return string(pair), size + 1 + lowSize
			}
		}
		return string(r), size
	}
	return text[:size], size
}

// codePoint reads xHH, uHHHH or u{H…}. It returns a negative number for anything else.
func codePoint(text string) (r rune, size int) {
	start, end := 1, len("uHHHH")
	switch {
	case text[0] == 'x':
		end = len("xHH")
	case strings.HasPrefix(text, "u{"):
		start = len("u{")
		end = len(text) - len(strings.TrimLeft(text[start:], "0123456789abcdefABCDEF"))
	}
	size = end + start - 1
	if size > len(text) {
		return -1, 0
	}
	n, err := strconv.ParseUint(text[start:end], 16, 21)
	if err != nil {
		return -1, 0
	}
	return rune(n), size
}

// Package shellpattern matches names as a shell does. The guard and the keeper of copies
// must agree on which files a pattern names.
package shellpattern

import (
	"path"
	"strings"
)

// Match is path.Match for a shell's pattern. A broken pattern matches nothing.
func Match(pattern, name string) bool {
	ok, _ := path.Match(ForGo(pattern), name)
	return ok
}

// MatchText matches as a shell's case does, to which a slash is like any other character. The answer is not
// known for a broken pattern or a group, nor where it depends on the locale or on a slash in brackets.
func MatchText(pattern, text string) (fits, known bool) {
	hasBrackets, hasSlash := strings.Contains(pattern, "["), strings.Contains(text, "/")
	byLocale := strings.Contains(pattern, "[:") || strings.Contains(pattern, "[=") || strings.Contains(pattern, "[[.")
	if byLocale || strings.Contains(pattern, "(") || hasBrackets && hasSlash {
		return false, false
	}
	if hasSlash {
		pattern, text = strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00")
	}
	fits, err := path.Match(ForGo(pattern), text)
	return fits, err == nil
}

// ForGo spells a shell's pattern as path.Match reads it.
func ForGo(pattern string) string {
	if strings.Contains(pattern, "[") {
		return respellBrackets(pattern)
	}
	return pattern
}

// namedClasses gives the ranges of each class, and then a semicolon.
const namedClasses = "[:alpha:]a-zA-Z;[:alnum:]a-zA-Z0-9;[:digit:]0-9;[:xdigit:]0-9a-fA-F;[:lower:]a-z;[:upper:]A-Z;" +
	"[:word:]a-zA-Z0-9_;[:punct:]!-/:-@[-`{-~;[:graph:]!-~;[:print:] -~;[:ascii:]\x01-\x7f;[:space:] \t-\r;" +
	"[:blank:] \t;[:cntrl:]\x01-\x1f\x7f;"

// respellBrackets rewrites what a shell allows in brackets and path.Match does not: "!" for "^", a class such as
// "[:alpha:]", and a "]" or a "-" that stands for itself.
func respellBrackets(pattern string) string {
	out := make([]byte, 0, len(pattern))
	// first is where the members of the open bracket start, or 0 outside one. rangeEnd is the offset after the last
	// range or class, where a "-" can start no range.
	first, rangeEnd := 0, 0
	for i := 0; i < len(pattern); i++ {
		c, rest := pattern[i], pattern[i+1:]
		switch {
		case rest == "":
		case c == '\\':
			out, c, i = append(out, c), rest[0], i+1
		case first == 0 && c == '[':
			if rest[0] == '!' || rest[0] == '^' {
				out, c, i = append(out, c), '^', i+1
			}
			first = i + 1
		case first == 0:
		case c == ']' && i > first:
			first = 0
		case c == ']', c == '-' && (i == first || i == rangeEnd || rest[0] == ']'):
			out = append(out, '\\')
		case c == '-':
			rangeEnd = i + 2
		case c == '[':
			if ranges, length := classAt(pattern[i:]); length > 0 {
				out, i, rangeEnd = append(out, ranges...), i+length-1, i+length
				continue
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// classAt reads the "[:name:]", "[=c=]" or "[.c.]" with which text starts. The length is 0 if there is none.
func classAt(text string) (ranges string, length int) {
	length = strings.IndexByte(text[:min(len(text), len("[:xdigit:]"))], ']') + 1
	switch {
	case length < len("[=c=]") || text[1] != text[length-2]:
	case length == len("[=c=]") && (text[1] == '=' || text[1] == '.'):
		return `\` + text[2:3], length
	case text[1] == ':':
		_, ranges, _ = strings.Cut(namedClasses, text[:length])
		ranges, _, _ = strings.Cut(ranges, ";")
		return ranges, length
	}
	return "", 0
}

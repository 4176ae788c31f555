package redact

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/secrets"
)

// scanner walks the words of a text once, and copies it from the first mask on.
type scanner struct {
	text string
	// limit ends the output. The text past it is only looked at.
	limit int
	// truncated says that the text goes on past what the scanner holds.
	truncated bool
	// unnamed asks for the secrets that no name or prefix marks.
	unnamed bool

	out    []byte
	copied int
	// valueEnd ends the last unquoted value. No other starts before it, which
	// keeps "token=token=…" linear.
	valueEnd int
	// program is the last known client named in the current command.
	program *program
	// operands says that "--" has ended the current command's options.
	operands  bool
	quotes    quoteTracker
	expansion struct{ searched, found bool }
}

func (s *scanner) run() string {
	for i := s.copied; i < s.limit; i = max(i, s.copied) {
		switch c := s.text[i]; {
		case isWordByte(c):
			end := s.skip(i, isWordByte)
			s.word(i, end)
			i = end
		case c == '\\' && strings.IndexByte("nrt\n", s.at(i+1)) >= 0:
			i += 2
		case c == ';' || c == '|' || c == '&' || c == '\n':
			s.program, s.operands = nil, false
			i++
		case c == ':' && strings.HasPrefix(s.text[i:], "://"):
			i += len("://")
			s.userInfo(i)
		default:
			i++
		}
	}
	if s.out == nil {
		return s.text[:s.limit]
	}
	return string(append(s.out, s.text[min(s.copied, s.limit):s.limit]...))
}

func (s *scanner) word(start, end int) {
	word := s.text[start:end]
	keyStart, keyEnd := secrets.KeyAt(s.text[start:])
	switch {
	case word == "--":
		s.operands = true
	case word == "-----BEGIN":
		s.privateKey(end)
	case word[0] == '-':
		s.flag(start, end)
	case isKnownKey(word):
		s.hide(start, s.dottedEnd(end))
	case keyEnd > 0:
		s.hide(start+keyStart, start+keyEnd)
	case strings.HasPrefix(word, "eyJ") && len(word) >= 10 && s.dottedEnd(end) > end:
		s.hide(start, s.dottedEnd(end))
	case word == "SG" || word == "ya29":
		if last := s.dottedEnd(end); last-end > 30 {
			s.hide(start, last)
		}
	case s.unnamed && isRandom(word):
		s.hide(start, end)
	case s.unnamed && (word == "echo" || word == "printf"):
		s.piped(end)
	case word == "gh" && strings.HasPrefix(s.text[end:], " secret set "):
		s.program = &ghSecret
	default:
		if known := programNamed(word); known != nil {
			s.program = known
		}
		s.named(start, end)
	}
}

// hide masks text[start:end].
func (s *scanner) hide(start, end int) {
	if start < s.copied || start >= min(end, s.limit) {
		return
	}
	s.out = append(append(s.out, s.text[s.copied:start]...), Mask...)
	s.copied = end
}

// at is the byte at i, or zero outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) skip(i int, while func(byte) bool) int {
	for i < len(s.text) && while(s.text[i]) {
		i++
	}
	return i
}

// skipQuote steps over a quote at i, bare or escaped.
func (s *scanner) skipQuote(i int) int {
	if next := s.skip(i, func(c byte) bool { return c == '\\' }); isQuote(s.at(next)) {
		return next + 1
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isWordByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

// isInert reports whether c can be hidden without hiding any shell syntax.
func isInert(c byte) bool {
	switch c {
	case ';', '|', '&', '<', '>', '(', ')', '{', '}', '[', ']', '$', '`', '\\', '"', '\'':
		return false
	}
	return c > ' '
}

func has(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if class(text[i]) {
			return true
		}
	}
	return false
}

// quoteTracker follows a shell's quoting, forwards only.
type quoteTracker struct {
	read int
	open byte
	// lost says that a comment, heredoc or substitution may have changed the rules.
	lost bool
}

// opens reports whether the quote at i is sure to start a string.
func (q *quoteTracker) opens(text string, i int) bool {
	for ; q.read < i; q.read++ {
		switch c := text[q.read]; {
		case c == q.open:
			q.open = 0
		case q.open == '\'':
		case c == '\\':
			q.read++
		case c == '$' || c == '`' || q.open == 0 && (c == '#' || c == '<'):
			q.lost = true
		case q.open == 0 && isQuote(c):
			q.open = c
		}
	}
	return q.read == i && q.open == 0 && !q.lost
}

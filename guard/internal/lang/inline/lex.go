package inline

import (
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

type tokenKind uint8

const (
	name tokenKind = iota
	text
	// command is a string in backquotes, where those run a shell.
	command
	// symbol is one byte of punctuation, or a newline.
	symbol
)

type token struct {
	kind  tokenKind
	value string
}

func (t token) is(symbols string) bool {
	for i := 0; t.kind == symbol && i < len(symbols); i++ {
		if symbols[i] == t.value[0] {
			return true
		}
	}
	return false
}

// workPerToken is the price of finding a token, and of each further look at it.
const workPerToken = 48

// lexer knows only what the languages have in common: names, strings and comments.
type lexer struct {
	language facts.Language
	rest     string
	tokens   []token
	bare     strings.Builder
	budget   *work.Budget
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func (l *lexer) run() {
	for l.rest != "" {
		if blanks := blanksAtStart(l.rest); blanks > 0 {
			l.keep(blanks)
			continue
		}
		l.budget.Spend(workPerToken)
		switch c := l.rest[0]; {
		case l.atComment():
			l.rest = l.rest[lineEnd(l.rest):]
		case c == '"' || l.language != "awk" && (c == '\'' || c == '`'):
			l.quoted()
		case c == '/' && l.pattern():
		case l.shellQuote():
		case isNameByte(c):
			n := 1
			for n < len(l.rest) && isNameByte(l.rest[n]) {
				n++
			}
			l.tokens = append(l.tokens, token{kind: name, value: l.keep(n)})
		default:
			l.tokens = append(l.tokens, token{kind: symbol, value: l.keep(1)})
		}
	}
}

func blanksAtStart(s string) int {
	n := 0
	for n < len(s) && (s[n] == ' ' || s[n] == '\t' || s[n] == '\r') {
		n++
	}
	return n
}

func lineEnd(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i
	}
	return len(s)
}

func (l *lexer) keep(n int) string {
	kept := l.rest[:n]
	l.bare.WriteString(kept)
	l.rest = l.rest[n:]
	return kept
}

func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{kind: symbol, value: "\n"}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *lexer) atComment() bool {
	switch l.language {
	case "javascript":
		return strings.HasPrefix(l.rest, "//")
	case "lua":
		return strings.HasPrefix(l.rest, "--")
	case "perl":
		// $#list and s#a#b# are no comments.
		return strings.HasPrefix(l.rest, "# ")
	}
	return l.rest[0] == '#'
}

func (l *lexer) quoted() {
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); l.language == "python" && strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	previous := l.last()
	isPrefix := previous.kind == name && len(previous.value) <= 2 && strings.Trim(previous.value, "rbfuRBFU") == ""
	if l.language == "python" && isPrefix {
		l.tokens = l.tokens[:len(l.tokens)-1]
	}
	value, length := until(l.rest[len(quote):], quote)
	l.rest = l.rest[len(quote)+length:]
	l.bare.WriteString(`""`)
	kind := text
	var computed []token
	switch {
	case quote != "`":
	case l.language == "javascript" && l.last().value != "$":
		// What a template computes is code.
		for _, part := range strings.Split(value, "${")[1:] {
			code, _, _ := strings.Cut(part, "}")
			inner := lexer{language: l.language, rest: code, budget: l.budget}
			inner.run()
			l.bare.WriteString("${" + inner.bare.String() + "}")
			computed = append(computed, inner.tokens...)
		}
	case l.language != "python":
		kind = command
	}
	l.tokens = append(append(l.tokens, token{kind: kind, value: value}), computed...)
}

// until returns the unescaped text before the closing quote, and the length up to its end.
func until(s, quote string) (string, int) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], quote):
			return b.String(), i + len(quote)
		case s[i] != '\\' || i+1 == len(s):
			b.WriteByte(s[i])
		default:
			i++
			if n := strings.IndexByte("nt\\'\"`", s[i]); n >= 0 {
				b.WriteByte("\n\t\\'\"`"[n])
			} else if code, ok := byteEscape(s[i:]); ok {
				b.WriteByte(code)
				i += 2
			} else {
				b.WriteString(s[i-1 : i+1])
			}
		}
	}
	return b.String(), len(s)
}

// byteEscape reads a printable character that is written as "x41" or "101".
func byteEscape(s string) (byte, bool) {
	if len(s) < 3 {
		return 0, false
	}
	digits, base := s[:3], 8
	if s[0] == 'x' {
		digits, base = s[1:3], 16
	}
	code, err := strconv.ParseUint(digits, base, 7)
	return byte(code), err == nil && code >= ' '
}

// pattern skips a /regular expression/, whose quotes and bars mean nothing.
func (l *lexer) pattern() bool {
	const longest = 256
	substitutes := l.language == "perl" && l.last() == token{kind: name, value: "s"}
	if !substitutes && (l.language == "python" || !l.last().is("\n(,=~!&|{};:?") && !l.afterKeyword()) {
		return false
	}
	line := l.rest[1:min(len(l.rest), longest)]
	line = line[:lineEnd(line)]
	l.budget.Spend(4 * len(line))
	_, length := until(line, "/")
	if substitutes {
		_, replacement := until(line[length:], "/")
		length += replacement
	}
	if length == 0 || line[length-1] != '/' {
		return false
	}
	l.rest = l.rest[1+length:]
	l.bare.WriteString("//")
	l.tokens = append(l.tokens, token{kind: name, value: "//"})
	return true
}

// afterKeyword reports whether a slash here cannot divide.
func (l *lexer) afterKeyword() bool {
	return l.last().kind == name && wordlist.Has("print return if unless and or not split", l.last().value)
}

// shellQuote reads Ruby's %x(...) and Perl's qx(...).
func (l *lexer) shellQuote() bool {
	const opening, closing = "({[/|", ")}]/|"
	opens := l.language == "ruby" && strings.HasPrefix(l.rest, "%x") ||
		l.language == "perl" && strings.HasPrefix(l.rest, "qx")
	if !opens || len(l.rest) < 3 {
		return false
	}
	n := strings.IndexByte(opening, l.rest[2])
	if n < 0 {
		return false
	}
	value, length := until(l.rest[3:], closing[n:n+1])
	l.rest = l.rest[3+length:]
	l.bare.WriteString(`""`)
	l.tokens = append(l.tokens, token{kind: command, value: value})
	return true
}

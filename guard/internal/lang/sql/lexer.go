package sql

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

type tokenKind uint8

const (
	// A word is a keyword, a name or a number, in lower case.
	wordToken tokenKind = iota
	// A quoted name is never a keyword.
	nameToken
	stringToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
	// fromEnd is how many bytes before the end of the script it starts.
	fromEnd int
}

// is reports whether the token is one of the listed keywords or symbols.
func (t token) is(list string) bool {
	return (t.kind == wordToken || t.kind == symbolToken) && wordlist.Has(list, t.text)
}

// lexer splits SQL, and the commands of its shells, into statements.
type lexer struct {
	rest string
	// mysql has "#" comments, and backslash escapes in strings.
	mysql      bool
	lineStart  bool
	fromEnd    int
	current    statement
	statements []statement
	budget     *work.Budget
	// keepsRows says that strings may be code, so that no statement is plain data.
	keepsRows bool
}

// The prices of finding a token, and of judging it.
const workPerToken, workPerKeptToken = 20, 240

func (r Reader) split(text string) []statement {
	l := lexer{rest: text, mysql: r.MySQL, lineStart: true, budget: r.Work, keepsRows: r.Generates}
	for l.rest != "" {
		l.step()
	}
	l.endStatement()
	return l.statements
}

func (l *lexer) step() {
	c, atLineStart := l.rest[0], l.lineStart
	l.fromEnd = len(l.rest)
	blank := c <= ' ' && !paths.HasMark(l.rest[:1])
	l.lineStart = c == '\n' || blank && atLineStart
	switch {
	case blank:
		l.rest = l.rest[1:]
	case strings.HasPrefix(l.rest, "--"), c == '#' && l.mysql, c == '.' && atLineStart:
		l.skipPast("\n")
		l.lineStart = true
	case strings.HasPrefix(l.rest, "/*!"):
		// MySQL runs what such a comment holds.
		l.rest = strings.TrimLeft(l.rest[3:], "0123456789")
	case strings.HasPrefix(l.rest, "/*"):
		l.rest = l.rest[2:]
		l.skipPast("*/")
	case c == ';':
		l.rest = l.rest[1:]
		l.endStatement()
	case c == '\\':
		// A command of the client, such as \c or \G.
		l.rest = l.rest[1:]
		if l.word(); l.current[len(l.current)-1].is("h help echo warn") {
			l.skipPast("\n")
		}
		l.endStatement()
	case c == '\'':
		l.quoted(stringToken)
	case c == '"' || c == '`':
		l.quoted(nameToken)
	case c == '$' && l.dollarQuoted():
	case isWordByte(c):
		l.word()
		if atLineStart && l.current.at(len(l.current)-1).is("go") {
			l.endStatement()
		}
	default:
		l.add(symbolToken, l.rest[:1])
		l.rest = l.rest[1:]
	}
}

func isWordByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '_' || c >= 0x80 || c-1 < 3
}

func (l *lexer) word() {
	end := 0
	for end < len(l.rest) && (isWordByte(l.rest[end]) || l.rest[end] == '$') {
		end++
	}
	l.add(wordToken, strings.ToLower(l.rest[:end]))
	l.rest = l.rest[end:]
}

func (l *lexer) quoted(kind tokenKind) {
	quote, end := l.rest[0], 1
	escapes := quote != '`' && (l.mysql || l.current.at(len(l.current)-1).is("e"))
	for ; end < len(l.rest); end++ {
		doubled := l.rest[end] == quote && end+1 < len(l.rest) && l.rest[end+1] == quote
		if doubled || escapes && l.rest[end] == '\\' {
			end++
		} else if l.rest[end] == quote {
			break
		}
	}
	l.add(kind, l.rest[1:min(end, len(l.rest))])
	l.rest = l.rest[min(end+1, len(l.rest)):]
}

// dollarQuoted takes a PostgreSQL string such as $tag$text$tag$.
func (l *lexer) dollarQuoted() bool {
	end := 1
	for end < len(l.rest) && (isLetter(l.rest[end]) || l.rest[end] == '_') {
		end++
	}
	if end == len(l.rest) || l.rest[end] != '$' {
		return false
	}
	tag := l.rest[:end+1]
	l.rest = l.rest[len(tag):]
	l.add(stringToken, l.skipPast(tag))
	return true
}

func (l *lexer) skipPast(end string) (skipped string) {
	skipped, l.rest, _ = strings.Cut(l.rest, end)
	return skipped
}

func (l *lexer) add(kind tokenKind, text string) {
	l.budget.Spend(workPerToken)
	l.current = append(l.current, token{kind: kind, text: text, fromEnd: l.fromEnd})
}

func (l *lexer) endStatement() {
	// Most of a long script is rows. They do no harm, and two are enough to show that there are several statements.
	if len(l.statements) > 1 && !l.keepsRows && l.current.onlyInserts() {
		l.current = l.current[:0]
		return
	}
	if len(l.current) > 0 {
		l.budget.Spend(workPerKeptToken * len(l.current))
		l.statements = append(l.statements, l.current)
	}
	l.current = nil
}

// onlyInserts reports whether this is an INSERT with no word in it that could do harm.
func (s statement) onlyInserts() bool {
	if len(s) == 0 || s[0].kind != wordToken || s[0].text != "insert" {
		return false
	}
	for i := range s {
		switch s[i].text {
		case "drop", "truncate", "delete", "update", "overwrite":
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

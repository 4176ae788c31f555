package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// withoutEmptySuffix drops the empty word that BSD sed wants after -i.
func withoutEmptySuffix(_ *reading, words []facts.Word) []facts.Word {
	for i := 1; i < len(words); i++ {
		if before := words[i-1].Text; words[i].Text == "" && looksLikeOption(before) && strings.HasSuffix(before, "i") {
			return slices.Delete(slices.Clone(words), i, i+1)
		}
	}
	return words
}

// readSedScript finds the commands of a script that read a file, write one or run a program.
// A script with none is routine, unless GNU and BSD sed would split it differently.
func readSedScript(r *reading) {
	pieces := r.Values("-e")
	if len(r.operands) > 0 && !r.Has("-e -f") {
		pieces = []facts.Word{r.operands[0].Word}
		r.routineIf(!pieces[0].Glob)
		if hadEmptySuffix := len(r.words) < len(r.Args); hadEmptySuffix && r.Has("-n") {
			// GNU sed takes the empty word for the script and this one for a file, which -n then empties.
			r.Routine = false
			r.addEffect(facts.Effect{Access: facts.Write, Path: pieces[0]})
		}
	}
	s := sedScript{reading: r, rest: facts.Join(pieces, "\n")}
	for s.skip(" \t\n;"); s.rest != ""; s.skip(" \t\n;") {
		if !s.address() || s.take(',') && !s.address() || !s.command() {
			r.Routine = false
			return
		}
	}
}

// sedScript reads a script from its start. Its methods report false where they cannot go on.
type sedScript struct {
	*reading
	rest string
}

func (s *sedScript) skip(set string) { s.rest = strings.TrimLeft(s.rest, set) }

func (s *sedScript) take(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *sedScript) next() (byte, bool) {
	if s.rest == "" {
		return 0, false
	}
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c, true
}

func (s *sedScript) restOfLine() string {
	line, rest, _ := strings.Cut(s.rest, "\n")
	s.rest = rest
	return strings.TrimLeft(line, " \t")
}

func (s *sedScript) address() bool {
	s.skip(" \t")
	delimiter := byte('/')
	if s.take('\\') {
		delimiter, _ = s.next()
		s.Routine = false
	} else if !s.take('/') {
		s.skip("0123456789$+~")
		return true
	}
	ok := s.until(delimiter, true)
	s.skip("IM")
	return ok
}

func (s *sedScript) command() bool {
	s.skip(" \t!")
	switch name, _ := s.next(); name {
	case '{':
		return true
	case '}', 'p', 'P', 'd', 'D', 'n', 'N', 'g', 'G', 'h', 'H', 'x', 'z', '=', 'F':
	case 'q', 'Q', 'l':
		s.skip(" 0123456789")
	case ':', 'b', 't', 'T':
		s.label()
	case 'a', 'i', 'c':
		return s.text()
	case 's', 'y':
		return s.substitution(name == 's')
	case 'r', 'R', 'w', 'W', 'e', '#':
		s.lineCommand(name)
		return true
	default:
		return false
	}
	return s.endOfCommand()
}

func (s *sedScript) endOfCommand() bool {
	s.skip(" \t")
	return s.rest == "" || strings.IndexByte(";\n}", s.rest[0]) >= 0
}

// lineCommand reads a command whose argument is the rest of its line.
func (s *sedScript) lineCommand(name byte) {
	s.Routine = false
	switch argument := facts.Lit(s.restOfLine()); name {
	case 'r', 'R':
		s.addEffect(facts.Effect{Access: facts.Read, Path: argument})
	case 'w', 'W':
		s.addEffect(facts.Effect{Access: facts.Write, Path: argument})
	case 'e':
		s.addRun(facts.Run{Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{argument}})
	}
}

func (s *sedScript) label() {
	s.skip(" ")
	s.skip("abcdefghijklmnopqrstuvwxyz")
	if !s.endOfCommand() {
		s.Routine = false
		s.rest = strings.TrimLeftFunc(s.rest, func(c rune) bool { return c != ';' && c != '\n' })
	}
}

// text consumes the lines that a, i and c insert.
func (s *sedScript) text() bool {
	for {
		line := s.restOfLine()
		if !strings.HasSuffix(line, `\`) {
			return true
		}
		if s.rest == "" || strings.HasSuffix(line, `\\`) {
			s.Routine = false
			return true
		}
	}
}

func (s *sedScript) substitution(isPattern bool) bool {
	delimiter, ok := s.next()
	s.routineIf(strings.IndexByte("/|#,:@!%_~;", delimiter) >= 0)
	if !ok || !s.until(delimiter, isPattern) || !s.until(delimiter, false) {
		return false
	}
	const flags = "gpiImM0123456789"
	for s.skip(flags); s.take('e'); s.skip(flags) {
		s.Routine = false
	}
	if s.take('w') {
		s.lineCommand('w')
		return true
	}
	return s.endOfCommand()
}

// until consumes text up to and including the delimiter.
func (s *sedScript) until(delimiter byte, isPattern bool) bool {
	for i := 0; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case c == '\n':
			return false
		case c == delimiter:
			s.rest = s.rest[i+1:]
			return true
		case c == '[' && isPattern:
			n := bracketLength(s.rest[i:])
			if n < 0 {
				return false
			}
			s.routineIf(strings.IndexByte(s.rest[i:i+n], delimiter) < 0)
			i += n - 1
		}
	}
	return false
}

// bracketLength is the length of the bracket expression that s starts with, or -1.
func bracketLength(s string) int {
	body := strings.TrimPrefix(strings.TrimPrefix(s[1:], "^"), "]")
	for i := len(s) - len(body); i < len(s); i++ {
		if s[i] == ']' {
			return i + 1
		}
		if s[i] == '[' && i+1 < len(s) && strings.IndexByte(":.=", s[i+1]) >= 0 {
			end := strings.Index(s[i+2:], s[i+1:i+2]+"]")
			if end < 0 {
				return -1
			}
			i += end + 3
		}
	}
	return -1
}

package secrets

import "strings"

// form is how a value stands to its name.
type form uint8

const (
	// beside it, with no sign of assignment. The word may just be the next one.
	beside form = iota
	// assigned to it and bare, so it may be code.
	assigned
	// variable is NAME=value, with no spaces.
	variable
	// quoted is assigned and in quotes, so it is a literal.
	quoted
)

// value finds the end of the value that starts at i, and masks it if it is a secret.
func (s *scanner) value(i int, n name, f form) {
	// A list with one item, and the prefixes of literals in Python and C#.
	if isOneOf(s.at(i), "[br@") && quotes.has(s.at(i+1)) {
		i++
	}
	quote := s.at(i)
	if quotes.has(quote) {
		// In "TOKEN=" + token the quote ends a string.
		if end := s.closingQuote(i+1, quote); end > 0 && (f != variable || n.opener != quote) {
			if f != beside {
				f = quoted
			}
			s.judge(s.afterScheme(i+1, n), end, n, f)
		}
		return
	}
	if i = s.afterScheme(i, n); i < s.bareEnd {
		return
	}
	end := s.endOfBare(i, n)
	s.bareEnd = end
	if line := strings.TrimRight(s.restOfLine(i, maxJudged), " \t"); f != beside && n.evidence == password {
		if isPhrase(line) && strings.Count(line, " ") >= 3 {
			s.add(i, i+len(line), n.kind)
			return
		}
	}
	s.judge(i, end, n, f)
}

func (s *scanner) judge(start, end int, n name, f form) {
	if start < end && n.isSecret(s.text[start:end], f) {
		s.add(start, end, n.kind)
	}
}

// afterScheme passes the "Bearer" or "Basic" in a header's value.
func (s *scanner) afterScheme(i int, n name) int {
	if end := i + wordBytes.span(s.ahead(i, 10)); n.evidence > faint && s.at(end) == ' ' && schemes.has(s.text[i:end]) {
		return end + 1
	}
	return i
}

// closingQuote gives 0 if the line has none. A quote with more of the value after it is one that was escaped.
func (s *scanner) closingQuote(i int, quote byte) int {
	for inner := 0; inner <= 2 && !lineBreaks.has(s.at(i)); i++ {
		if s.text[i] == quote {
			if s.closes(i) {
				return i
			}
			inner++
		}
	}
	return 0
}

// closes reports whether the quote at i ends a string.
func (s *scanner) closes(i int) bool {
	next := s.at(i + 1)
	return (spaces | quotes).has(next) || isOneOf(next, ",;)]}/>.:")
}

// endOfBare finds where a value without quotes ends. A password may hold any sign, so one ends the value
// only where more than the sign says so.
func (s *scanner) endOfBare(start int, n name) int {
	i := start
	for ; visible.has(s.at(i)); i++ {
		c := s.text[i]
		if alphanumeric.has(c) {
			continue
		}
		inQuery := n.opener == '?' || n.opener == '&'
		if quotes.has(c) && s.closes(i) || inQuery && isOneOf(c, "&#") || n.opener == ';' && c == ';' ||
			c == '<' && s.at(i+1) == '/' || isOneOf(c, "&;,") && s.startsParameter(i+1) {
			return i
		}
	}
	if s.at(i-1) == '\\' || isOneOf(s.at(i-1), ",;") {
		i--
	}
	// These close what was opened before the name.
	for i > start && isOneOf(s.at(i-1), ")]}") && (n.opener != 0 && n.opener != '\n' || s.at(i) == ',') {
		if strings.ContainsAny(s.text[start:min(i, start+maxJudged)], "([{") {
			break
		}
		i--
	}
	return i
}

// startsParameter reports whether another name starts at i, as in a query, a connection string or minified code.
func (s *scanner) startsParameter(i int) bool {
	text := s.ahead(i, 32)
	size := (letters | underscore | blanks).span(text)
	return size >= 3 && size < len(text) && isOneOf(text[size], "=:") && !blanks.has(text[0]) && !isNoise(text[:size])
}

// isSecret judges a value under its name.
func (n name) isSecret(value string, f form) bool {
	value = value[:min(len(value), maxJudged)]
	found := classesOf(value)
	switch {
	case len(value) < 4 || found.includes(lineBreaks):
		return false
	case found.includes(blanks):
		return f == quoted && n.evidence == password && isPhrase(value)
	case f != quoted && isCode(value) || isReference(value) || isPlaceholder(value):
		return false
	case n.evidence <= weak:
		return n.isRandomKey(value)
	case len(value) >= 12 && isNoise(value):
		return true
	case f == assigned && isCamelCase(value) && (n.evidence != password || isSecretsName(value)):
		return false
	case f == beside:
		return n.evidence == password && isMadeUp(value) || n.isVariable && isMadeUp(value) && len(value) >= 8
	case f == variable && n.isVariable:
		// An environment holds no code, so any word is the secret, unless it names another variable.
		isOtherName := (uppers | underscore).hasAll(value) || found&letters == 0 && n.evidence != password
		return !isOtherName && !settings.has(value) && !isSecretsName(value) && (n.evidence == password || len(value) >= 8)
	case n.evidence == password:
		return isMadeUp(value) || isPhrase(value) || f == quoted && isLonePassword(value)
	}
	return len(value) >= 8 && isMadeUp(value) && (n.kind != kindToken || n.isVariable || len(value) >= 16)
}

func (n name) isRandomKey(value string) bool {
	if len(value) < shortestRun || !isNoise(value) {
		return false
	}
	if n.isVariable {
		return true
	}
	isID := (hexDigits | hyphen).hasAll(value)
	if n.evidence == weak && isID {
		return len(value) >= 32 && hexDigits.hasAll(value)
	}
	return !isID && (runBytes | padding).hasAll(value) && classesOf(value).includes(letters) && longestPiece(value) >= 12
}

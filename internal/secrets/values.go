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
	// exported is NAME="value", in capitals and with no spaces.
	exported
)

// shortValue is the longest bare value inside which further names are still read.
const shortValue = 64

var schemes = words{"bearer", "basic", "token", "apikey", "api-key", "key", "bot", "ssws", "negotiate", "oauth"}

// wrappers end what turns a literal into another type.
var wrappers = words{"[]byte(", "::from(", ".from(", "some(", "secretstr(", "default="}

// value finds the end of the value that starts at i, and masks it if it is a secret.
func (s *scanner) value(i int, n name, f form) {
	if literal := s.literalAt(i); literal >= 0 {
		s.quotedValue(literal, n, f)
		return
	}
	// The name inside ${NAME:-default} is read for itself.
	if i = s.afterScheme(i, n); i < s.bareEnd || s.ahead(i, 2) == "${" && isTemplate(s.restOfLine(i, maxJudged)) {
		return
	}
	if f == beside && (s.startsParameter(i) || s.startsOption(i) || s.at(i) == '*') {
		return
	}
	end := s.endOfBare(i, n)
	if end-i > shortValue {
		s.bareEnd = end
	}
	if f != beside && s.at(end) == ' ' && lowers.hasAll(s.text[i:end]) {
		line := strings.TrimRight(s.restOfLine(i, maxJudged), " \t")
		if strings.Count(line, " ") >= 3 && n.isPassphrase(line) {
			s.add(i, i+len(line), n.kind)
			return
		}
	}
	s.judge(i, end, n, f)
}

// literalAt finds the opening quote of a literal that starts at i, or gives -1.
func (s *scanner) literalAt(i int) int {
	lead := s.ahead(i, 32)
	if size := (anyByte &^ (quotes | lineBreaks)).span(lead); quotes.has(s.at(i + size)) {
		// One byte opens a list of one item, or is a literal's prefix in Python or C#.
		lead = strings.TrimPrefix(lead[:size], "new ")
		if lead == "" || len(lead) == 1 && isOneOf(lead[0], "[br@") || visible.hasAll(lead) && wrappers.end(lead) {
			return i + size
		}
	}
	return -1
}

func (s *scanner) quotedValue(i int, n name, f form) {
	quote := s.text[i]
	if s.at(i+1) == quote && s.at(i+2) == quote {
		i += 2
	}
	end := s.closingQuote(i+1, quote)
	switch {
	case end == 0 || f == variable && n.opener == quote: // In "TOKEN=" + token the quote ends a string.
		return
	case f == variable && n.isVariable:
		f = exported
	case f != beside:
		f = quoted
	}
	start := s.afterScheme(i+1, n)
	s.judge(start, end, n, f)
	// Another literal may go on with it, or take its place in a plan.
	for _, joint := range [...]string{" + ", " -> "} {
		if next := end + 1 + len(joint); s.ahead(end+1, len(joint)) == joint && quotes.has(s.at(next)) {
			s.judge(next+1, s.closingQuote(next+1, s.text[next]), n, beside)
		}
	}
}

func (s *scanner) judge(start, end int, n name, f form) {
	if start < end && n.isSecret(s.text[start:end], f) && !s.isUsersName(start, end) {
		s.add(start, end, n.kind)
	}
}

// isUsersName knows a local database's password that is its user's name again. That name shows anyway.
func (s *scanner) isUsersName(start, end int) bool {
	value := s.text[start:end]
	if end-start > shortestRun || !lowers.hasAll(value) {
		return false
	}
	around := s.ahead(max(0, start-maxPairGap), 2*maxPairGap)
	return words{"user=" + value, "user: " + value, "username=" + value, "username: " + value}.occurIn(around)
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
			c == '<' && s.at(i+1) == '/' || n.opener == '$' && c == '}' ||
			isOneOf(c, "&;,|") && s.startsParameter(i+1) || s.startsCommand(i) {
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
	isAssigned := size >= 3 && size < len(text) && isOneOf(text[size], "=:")
	return strings.HasPrefix(text, "id=") || isAssigned && !blanks.has(text[0]) && isWordy(text[:size])
}

// startsOption tells an option from a key that begins with a hyphen.
func (s *scanner) startsOption(i int) bool {
	start := s.ahead(i, shortestRun)
	return s.at(i) == '-' && (!wordBytes.hasAll(start) || !isJumbled(start))
}

// startsCommand reports whether a shell's operator and the next command stand at i.
func (s *scanner) startsCommand(i int) bool {
	if !isOneOf(s.text[i], ";|&") {
		return false
	}
	if s.at(i+1) == s.text[i] {
		i++
	} else if s.text[i] == '&' {
		return false
	}
	end := s.skip(i+1, lowers)
	return spaces.has(s.at(end)) && (end-i <= 4 || isWordy(s.text[i+1:end]))
}

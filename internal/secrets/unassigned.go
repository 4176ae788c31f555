package secrets

import "strings"

// maxRemark is how far the colon may stand from the name in a sentence.
const maxRemark = 42

// operators lead from a variable to its default, or to what it is compared with.
var operators = words{"|| ", "?? ", "or ", "?: ", "== ", "=== ", "!= ", "!== "}

// unassigned tries the forms that have no separator.
func (s *scanner) unassigned(start, end int, n name) {
	word, next := s.text[start:end], s.at(end)
	isQuoted := quotes.has(next) && (next == n.opener || n.opener == '#')
	if isQuoted {
		end++
	}
	at := s.skip(end, blanks)
	afterCall := s.skip(s.past(at, ")]"), blanks)
	switch {
	case next == '>' && (n.opener == '<' || n.opener == ':'):
		s.element(end+1, n)
	case isQuoted && s.at(end) == '>':
		s.element(end+1, n)
	case (isQuoted || next == '<' || lineBreaks.has(s.at(at))) && nameLabels.end(s.labelBefore(start)):
		s.pairedValue(end, n)
	case n.kind == kindCredential && next == '(':
		s.value(end+1, n, beside)
		s.secondArgument(end)
	case isQuoted && s.at(at) == ',' && lineBreaks.has(s.at(at+1)) && s.at(s.skipBack(start, runBytes)-2) == '(':
		s.nextLine(at+1, n)
	case isQuoted && s.at(at) == ',' || next == '(':
		// This is an argument, as in setenv("TOKEN", "...") or setPassword("...").
		if at = s.skip(at+1, blanks); n.evidence > faint && quotes.has(s.at(at)) && !s.isNumberedWord(at+1) {
			s.value(at, n, beside)
		}
	case operators.start(s.ahead(afterCall, 4)):
		if at = s.skip(s.skip(afterCall, visible), blanks); n.evidence > faint && quotes.has(s.at(at)) {
			s.value(at, n, beside)
		}
	case equals(word, "pass") || quotes.has(next) && !quotes.has(s.at(at)):
	case word[0] == '-' && lineBreaks.has(s.at(at)):
		s.nextLine(at, n)
	case word[0] == '-' && at > end && s.at(at) != '-' && n.evidence == password:
		s.value(at, n, assigned)
	case n.isVariable && (next == '|' || next == ','):
		s.value(end+1, n, beside)
	case at > end && (s.at(start-1) != '.' || s.at(at) != '|'): // In a template that is a filter.
		s.nearby(at, n)
	}
}

// nearby takes a value from a table, an option, a Dockerfile or a sentence.
func (s *scanner) nearby(at int, n name) {
	for _, filler := range [...]string{"|", "│", "->", "is:", "is "} {
		if s.at(at) == filler[0] && s.ahead(at, len(filler)) == filler {
			at = s.skip(at+len(filler), blanks)
		}
	}
	if n.evidence > faint {
		s.value(at, n, beside)
	}
	// In "Password for admin: ..." only a random value can be told from a message.
	line := s.restOfLine(at, maxRemark)
	colon := strings.Index(line, ": ")
	if colon < 0 {
		return
	}
	start := at + colon + len(": ")
	value := s.ahead(start, maxJudged)
	value = value[:visible.span(value)]
	isRandom := len(value) >= 12 && (isGeneratedPassword(value) || alphanumeric.hasAll(value) && isJumbled(value))
	isPassword := n.evidence == password && isRandom && !hexDigits.hasAll(value)
	if isPassword || (name{evidence: faint}).isSecret(value, beside) {
		s.add(start, start+len(value), n.kind)
	}
}

// secondArgument takes the password in auth("user", "..."), whose bracket is at i.
func (s *scanner) secondArgument(i int) {
	if first, second, found := strings.Cut(s.restOfLine(i, maxName), ","); found && !strings.Contains(first, ")") {
		if at := i + len(first) + len(",") + blanks.span(second); quotes.has(s.at(at)) && !s.isNumberedWord(at+1) {
			s.value(at, name{evidence: password, kind: kindPassword}, beside)
		}
	}
}

// isNumberedWord matches the start of a quoted "latin1" or "user2".
func (s *scanner) isNumberedWord(i int) bool {
	end := s.skip(i, lowers)
	return digits.has(s.at(end)) && quotes.has(s.at(end+1))
}

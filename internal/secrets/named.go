package secrets

import "strings"

// maxPairGap is how far a "value" may stand from the "name" that it belongs to.
const maxPairGap = 200

var (
	nameLabels  = words{"name", "key", "variable", "output"}
	valueLabels = words{"value", "default", "string"}
	schemes     = words{"bearer", "basic", "token", "apikey", "api-key", "key", "bot", "ssws", "negotiate", "oauth"}
	// fallbacks lead from a variable to its default.
	fallbacks = words{"|| ", "?? ", "or ", "?: "}
)

// named finds the value that belongs to a secret's name, in the many ways that formats and languages have.
func (s *scanner) named(start, end int) {
	if dottedEnd := end + dotted.span(s.ahead(end, 32)); s.at(dottedEnd) == '=' {
		end = dottedEnd // as in a properties file
	}
	next := s.at(end)
	if !(spaces | quotes | padding).has(next) && !isOneOf(next, ":><(]") {
		return
	}
	// A dotted name's last word may need the one before it, as in api.key.
	from := start
	if before := s.skipBack(start-1, letters); s.at(start-1) == '.' && secretKeys.has(s.text[before:start-1]) {
		from = before
	}
	n := classify(s.text[from:end])
	if n.evidence == none {
		return
	}
	n.opener = s.at(s.skipBack(start, dotted) - 1)
	if at := s.afterSeparator(end); at > 0 {
		s.assignment(end, at, n)
	} else {
		s.unassigned(start, end, n)
	}
}

// afterSeparator passes the end of a name and the "=", ":", ":=" or "=>" after it. Without one it gives 0.
func (s *scanner) afterSeparator(i int) int {
	if quotes.has(s.at(i)) {
		i++
	}
	if s.at(i) == ']' {
		i++
	}
	i = s.skip(i, blanks)
	if typed := s.ahead(i, len("string = ")); typed == "string = " { // Go's
		i += len("string ")
	}
	switch two := s.ahead(i, 2); {
	case two == ":=" || two == "?=" || two == "=>" && s.at(i-1) != ')' && (blanks|quotes).has(s.at(i+2)):
		return i + 2
	case two == "==" && (blanks | padding).has(s.at(i+2)), two == "::":
		return 0
	case s.at(i) == '=' || s.at(i) == ':':
		return i + 1
	}
	return 0
}

// assignment reads what follows a name's separator.
func (s *scanner) assignment(nameEnd, separatorEnd int, n name) {
	at, isColon := s.skip(separatorEnd, blanks), s.at(separatorEnd-1) == ':'
	isTight := at == nameEnd+1
	switch rest := strings.TrimRight(s.restOfLine(at, 8), " \t"); {
	case !isColon && separatorEnd == nameEnd+1 && !isTight: // In "TOKEN= make" the value is empty.
	case rest == "{":
		s.pairedValue(at, n)
	case len(rest) <= 2 && strings.Trim(rest, `|>-(\[`) == "":
		if !isTight {
			s.nextLine(at+len(rest), n)
		}
	case isColon && n.kind == kindCookie:
		s.cookies(at)
	case isColon && isTight && n.opener == '{' && s.at(at) == '-': // ${TOKEN:-default}
		s.value(at+1, n, beside)
	case isColon && isTight && !quotes.has(s.at(at)): // a header without its space, or grep's file name
		s.value(at, n, beside)
	case isTight && !isColon:
		s.value(at, n, variable)
	case isColon:
		s.value(s.afterType(at), n, assigned)
	default:
		s.value(at, n, assigned)
	}
}

// afterType passes the annotation in `token: str = "..."`.
func (s *scanner) afterType(at int) int {
	annotation, value, found := strings.Cut(s.restOfLine(at, 32), " = ")
	if found && value != "" && quotes.has(value[0]) && !quotes.has(s.at(at)) && !strings.Contains(annotation, ",") {
		return at + len(annotation) + len(" = ")
	}
	return at
}

// unassigned tries the forms that have no separator.
func (s *scanner) unassigned(start, end int, n name) {
	next, isQuoted := s.at(end), quotes.has(s.at(end)) && s.at(end) == n.opener
	if isQuoted {
		end++
	}
	at := s.skip(end, blanks)
	switch {
	case next == '>' && (n.opener == '<' || n.opener == ':'):
		s.element(end+1, n)
	case (isQuoted || next == '<' || lineBreaks.has(s.at(at))) && nameLabels.end(s.labelBefore(start)):
		s.pairedValue(end, n)
	case n.evidence == faint:
	case isQuoted && s.at(at) == ',' || next == '(':
		// This is an argument, as in setenv("TOKEN", "...") or setPassword("...").
		if at = s.skip(at+1, blanks); quotes.has(s.at(at)) && !s.isNumberedWord(at+1) {
			s.value(at, n, beside)
		}
	case fallbacks.start(s.ahead(s.skip(at+strings.Count(s.ahead(at, 1), ")"), blanks), 3)):
		if at = s.skip(s.skip(s.skip(at+1, blanks), visible), blanks); quotes.has(s.at(at)) {
			s.value(at, n, beside)
		}
	case at > end && s.at(start) == '-' && s.at(at) != '-' && n.evidence == password:
		s.value(at, n, assigned)
	case at > end && !equals(s.text[start:end], "pass") && (!quotes.has(next) || quotes.has(s.at(at))):
		// The value stands in a table, an option, a Dockerfile or a sentence.
		for _, filler := range [...]string{"|", "│", "is:", "is "} {
			if s.ahead(at, len(filler)) == filler {
				at = s.skip(at+len(filler), blanks)
			}
		}
		s.value(at, n, beside)
	}
}

// isNumberedWord matches the start of a quoted "latin1" or "user2".
func (s *scanner) isNumberedWord(i int) bool {
	end := s.skip(i, lowers)
	return digits.has(s.at(end)) && quotes.has(s.at(end+1))
}

// labelBefore is the word whose value starts at i, as in `name: X`, `key="X"` and `<key>X`.
func (s *scanner) labelBefore(i int) string {
	i = s.skipBack(s.skipBack(i, runBytes), quotes|blanks)
	if isOneOf(s.at(i-1), ":=>") {
		i = s.skipBack(i-1, quotes|blanks)
	}
	return s.text[s.skipBack(i, letters):i]
}

// pairedValue finds the "value" that follows a "name", as in Kubernetes, Terraform and XML.
func (s *scanner) pairedValue(i int, n name) {
	for limit := min(i+maxPairGap, len(s.text)); i < limit && s.text[i] != '}'; {
		end := s.skip(i, letters)
		label, at := s.text[i:end], s.afterSeparator(end)
		switch {
		case end == i:
			end++
		case s.at(i-1) == '/': // a closing tag, or a part of grep's path
		case valueLabels.end(label) && s.at(end) == '>':
			s.element(end+1, n)
			return
		case valueLabels.end(label) && at > 0:
			n.opener = ' '
			s.value(s.skip(at, blanks), n, assigned)
			return
		case nameLabels.end(label) && (at > 0 || s.at(end) == '>'):
			return
		}
		i = end
	}
}

// element takes the content of an XML element.
func (s *scanner) element(at int, n name) {
	content, rest, _ := strings.Cut(s.restOfLine(at, maxJudged), "<")
	if strings.HasPrefix(rest, "/") && n.isSecret(content, quoted) {
		s.add(at, at+len(content), n.kind)
	}
}

// nextLine takes a value that stands alone on the line after its name, as in a YAML block or wrapped code.
func (s *scanner) nextLine(i int, n name) {
	i = s.skip(s.skip(i, blanks), lineBreaks)
	line := strings.TrimRight(s.restOfLine(i, 2*maxJudged), " \t")
	start := len(line) - visible.spanBack(line)
	// Only a line's number, grep's file name or a diff's sign may stand before it.
	lead := strings.Trim(line[:start], " \t-")
	isLead := lead == "" || visible.hasAll(lead) && (lead == "+" || classesOf(lead).includes(digits))
	if start > 0 && isLead && !strings.HasSuffix(line, ":") {
		n.opener = ' '
		s.value(i+start, n, beside)
	}
}

// cookies takes the long random values in "a=1; b=2".
func (s *scanner) cookies(i int) {
	i = s.skip(s.skip(i, quotes), blanks)
	for i >= s.bareEnd {
		equals := s.skip(i, dotted)
		if equals == i || s.at(equals) != '=' {
			return
		}
		end := equals + 1
		for (visible &^ quotes).has(s.at(end)) && s.at(end) != ';' {
			end++
		}
		if value := s.text[equals+1 : end]; len(value) >= shortestRun && isNoise(value) && !isPlaceholder(value) {
			s.add(equals+1, end, kindCookie)
		}
		s.bareEnd, i = end, s.skip(end+strings.Count(s.ahead(end, 1), ";"), blanks)
	}
}

// field judges the whole text as the value of a JSON member.
func (s *scanner) field(member string) {
	n := classify(member[max(0, len(member)-maxName):])
	switch at := s.afterScheme(0, n); {
	case n.evidence == none:
	case n.kind == kindCookie:
		s.cookies(0)
	case n.isSecret(s.text[at:], quoted):
		s.add(at, len(s.text), n.kind)
	}
}

package secrets

import "strings"

// named finds the value that belongs to a secret's name, in the many ways that formats and languages have.
func (s *scanner) named(start, end int) {
	if dots.has(s.at(end)) {
		if dottedEnd := end + dotted.span(s.ahead(end, 32)); s.at(dottedEnd) == '=' {
			end = dottedEnd // as in a properties file
		}
	}
	if next := s.at(end); !(spaces | quotes | padding).has(next) && !isOneOf(next, ":><([]*|,") {
		return
	}
	// The word before may belong to the name, as in api.key and "API key".
	from := start
	if isOneOf(s.at(start-1), ". ") && equals(s.ahead(start, 3), "key") {
		if before := s.skipBack(start-1, letters); secretKeys.has(s.text[before : start-1]) {
			from = before
		}
	}
	n := s.classify(s.text[from:end])
	if n.evidence == none {
		return
	}
	lead := s.skipBack(start, runBytes)
	switch n.opener = s.at(lead - 1); {
	case s.behind(lead, 2) == "${":
		n.opener = '$'
	case n.opener == '?' || n.opener == '&':
		n.evidence = max(n.evidence, weak)
	}
	at, word := s.afterSeparator(end), s.text[start:end]
	switch {
	case at == 0:
		s.unassigned(start, end, n)
	case s.at(at-1) != ':':
		s.assignment(end, at, n)
	// These are a test's result, the middle of an ARN, and the middle of "a ? b : c".
	case word == "PASS" || word == "Pass", n.isBare && n.opener == ':', s.behind(lead, 2) == "? ":
	default:
		s.assignment(end, at, n)
		s.children(word, at)
	}
}

// declarations may stand between a name and its "=".
var declarations = [...]string{"[]", " string", " As String", " { get; set; }", " { get; }", "**"}

// afterSeparator passes the end of a name and the "=", ":", ":=" or "=>" after it. Without one it gives 0.
func (s *scanner) afterSeparator(i int) int {
	if quotes.has(s.at(i)) {
		i++
	}
	if s.at(i) == ']' {
		i++
	}
	for _, declaration := range declarations {
		if s.at(i) == declaration[0] && s.ahead(i, len(declaration)) == declaration {
			i += len(declaration)
		}
	}
	i = s.skip(i, blanks)
	switch two := s.ahead(i, 2); {
	case two == ":=" || two == "?=" || (two == "=>" || two == "<-") && (blanks|quotes).has(s.at(i+2)):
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
	if lead := s.ahead(at, len("!!str ")); lead == "!!str " || strings.HasPrefix(lead, "** ") {
		at = s.skip(at, visible) + 1 // YAML's tag, or the end of Markdown's bold label
	} else if isColon && s.at(at) == '&' && s.at(s.skip(at+1, wordBytes)) == ' ' {
		at = s.skip(at+1, wordBytes) + 1 // YAML's anchor, or Rust's &str
	}
	isTight := at == nameEnd+1
	switch rest := strings.TrimRight(s.restOfLine(at, 8), " \t"); {
	case !isColon && separatorEnd == nameEnd+1 && !isTight: // In "TOKEN= make" the value is empty.
	case n.opener == '$':
		if s.at(at) != '?' { // An error's message follows that.
			s.value(s.past(at, "-"), n, variable)
		}
	case n.opener == ';' && s.at(at) == '{': // ODBC's quotes
		s.judge(at+1, s.closingQuote(at+1, '}'), n, quoted)
	case rest == "{":
		s.pairedValue(at, n)
	case len(rest) <= 2 && strings.Trim(rest, `|>-(\[`) == "":
		if isColon || !isTight || rest == `\` {
			s.nextLine(at+len(rest), n)
		}
	case isColon && n.kind == kindCookie:
		s.cookies(at)
	case isColon && isTight && !quotes.has(s.at(at)): // a header without its space, or grep's file name
		s.value(at, n, beside)
	case n.kind == kindCredential && s.at(at) == '(':
		s.secondArgument(at)
	case isTight && !isColon:
		s.value(at, n, variable)
	case isColon:
		s.value(s.afterType(s.skip(separatorEnd, blanks), at), n, assigned)
	default:
		s.value(at, n, assigned)
	}
}

// afterType passes the annotation in `token: str = "..."`. If none starts at i, it gives the other offset.
func (s *scanner) afterType(i, otherwise int) int {
	annotation, _, found := strings.Cut(s.restOfLine(i, 32), " = ")
	at := i + len(annotation) + len(" = ")
	if found && s.literalAt(at) >= 0 && !quotes.has(s.at(i)) && !strings.Contains(annotation, ",") {
		return at
	}
	return otherwise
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
		s.bareEnd, i = end, s.skip(s.past(end, ";"), blanks)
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

package secrets

import "strings"

// maxPairGap is how far a "value" may stand from the "name" that it belongs to.
const maxPairGap = 200

// maxRemark is how far the colon may stand from the name in a sentence.
const maxRemark = 42

var (
	nameLabels  = words{"name", "key", "variable", "output"}
	valueLabels = words{"value", "default", "string"}
	schemes     = words{"bearer", "basic", "token", "apikey", "api-key", "key", "bot", "ssws", "negotiate", "oauth"}
	// operators lead from a variable to its default, or to what it is compared with.
	operators = words{"|| ", "?? ", "or ", "?: ", "== ", "=== ", "!= ", "!== "}
)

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
	case at > end:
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
	if n.evidence == password && isRandom && !hexDigits.hasAll(value) || (name{evidence: faint}).isSecret(value, beside) {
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

// children takes the random values that a list or a mapping such as "api_keys" opens with.
func (s *scanner) children(parent string, i int) {
	if !endsWith(parent, "s") || equals(parent, "keys") || i < s.childrenEnd {
		return
	}
	for limit := i + maxPairGap; i < min(limit, len(s.text)) && !isOneOf(s.text[i], "}])"); i++ {
		end := s.skip(i, runBytes|padding)
		value := s.text[i:end]
		isValue := (quotes | lineBreaks).has(s.at(end)) && s.at(end+1) != ':' && (quotes | blanks).has(s.at(i-1))
		if isValue && len(value) > 1 {
			if !(name{evidence: weak}).isSecret(value, quoted) || attributes.end(s.labelBefore(i)) {
				break
			}
			s.add(i, end, kindSecret)
			limit = end + maxPairGap
		}
		i, s.childrenEnd = max(i, end-1), end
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
	closer := "</"
	if lineBreaks.has(s.at(at)) {
		s.nextLine(at, n)
	} else if s.ahead(at, len("<![CDATA[")) == "<![CDATA[" {
		at, closer = at+len("<![CDATA["), "]]>"
	}
	content, _, found := strings.Cut(s.restOfLine(at, maxJudged), closer)
	if found && !strings.Contains(content, "<") && n.isSecret(content, quoted) {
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

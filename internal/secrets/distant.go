package secrets

import "strings"

// maxPairGap is how far a "value" may stand from the "name" that it belongs to.
const maxPairGap = 200

var (
	nameLabels  = words{"name", "key", "variable", "output"}
	valueLabels = words{"value", "default", "string"}
)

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

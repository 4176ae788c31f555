package script

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// parser turns source into nodes. It never fails, and does not recurse.
type parser struct {
	python bool
	rest   string
	line   int
	// open has the groups that have not ended. The first is the file.
	open []openGroup
	// newLine says that a line has ended since the last node, and indent how far the present one is indented.
	newLine bool
	indent  int
	budget  *work.Budget
}

type openGroup struct {
	node
	// closer ends a bracket or a template.
	closer string
	indent int
	// raw says that a backslash in a template stands for itself.
	raw bool
}

func parse(source string, python bool, budget *work.Budget) code {
	budget.Spend(workPerByte * len(source))
	p := parser{python: python, rest: source, line: 1, open: []openGroup{{node: node{kind: group, text: indented}}}}
	p.budget = budget
	if strings.HasPrefix(source, "#!") {
		p.skipTo("\n")
	}
	for p.rest != "" {
		if p.top().kind == template {
			p.templatePart()
		} else {
			p.next()
		}
	}
	for len(p.open) > 1 {
		p.close()
	}
	return p.top().inner
}

func (p *parser) top() *openGroup { return &p.open[len(p.open)-1] }

func (p *parser) last() node { return p.top().inner.at(len(p.top().inner) - 1) }

func (p *parser) add(kind nodeKind, text string) {
	p.budget.Spend(workPerNode)
	p.top().inner = append(p.top().inner, node{kind: kind, text: text, line: p.line})
}

func (p *parser) push(kind nodeKind, text, closer string) {
	p.budget.Spend(2 * workPerNode)
	opened := node{kind: kind, text: text, line: p.line}
	p.open = append(p.open, openGroup{node: opened, closer: closer, indent: p.indent})
}

func (p *parser) close() {
	closed := p.top().node
	p.open = p.open[:len(p.open)-1]
	p.top().inner = append(p.top().inner, closed)
}

func (p *parser) take(n int) string {
	taken := p.rest[:min(n, len(p.rest))]
	p.rest, p.line = p.rest[len(taken):], p.line+strings.Count(taken, "\n")
	return taken
}

func (p *parser) skipTo(end string) {
	before, _, _ := strings.Cut(p.rest, end)
	p.take(len(before))
}

func (p *parser) next() {
	switch c := p.rest[0]; {
	case c == '\n':
		p.take(1)
		p.newLine, p.indent = true, len(p.rest)-len(strings.TrimLeft(p.rest, " \t"))
	case c == ' ' || c == '\t' || c == '\r' || c == '\f':
		p.rest = p.rest[1:]
	case c == '\\':
		p.take(2)
	case p.python && c == '#', !p.python && strings.HasPrefix(p.rest, "//"):
		p.skipTo("\n")
	case !p.python && strings.HasPrefix(p.rest, "/*"):
		p.take(2)
		p.skipTo("*/")
		p.take(2)
	default:
		if p.newLine && p.python {
			p.endPythonLine()
		} else if p.newLine {
			p.endJavaScriptLine()
		}
		p.newLine = false
		p.token(c)
	}
}

func (p *parser) endPythonLine() {
	if p.top().text != indented {
		return
	}
	if p.indent > p.top().indent && p.last().is(":") {
		p.push(group, indented, "")
		return
	}
	for len(p.open) > 1 && p.top().text == indented && p.indent < p.top().indent {
		p.close()
	}
	p.add(sign, ";")
}

// endJavaScriptLine supplies the semicolon where the next line cannot go on with the statement.
func (p *parser) endJavaScriptLine() {
	last, next := p.last(), p.rest[:wordLength(p.rest)]
	if !p.top().is("{") && len(p.open) > 1 || last.kind == nothing || last.kind == sign && !last.isOneOf("++ --") ||
		last.isOneOf("const let var await new extends in of as") {
		return
	}
	starts := next != "" && !wordlist.Has("in of instanceof as satisfies extends from", next) ||
		strings.IndexByte(`"'@`, p.rest[0]) >= 0 || last.is("{") && strings.IndexByte("([!", p.rest[0]) >= 0
	if starts {
		p.add(sign, ";")
	}
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && (facts.IsNameByte(s[n]) || s[n] == '$' || s[n] >= 0x80) {
		n++
	}
	return n
}

const longSigns = "=== !== ... ||= ??= &&= == != <= >= => && || ?? ?. += -= *= /= |= ++ -- ** // := ->"

func (p *parser) token(c byte) {
	const opening, closing = "([{", ")]}"
	n, bracket := wordLength(p.rest), strings.IndexByte(opening, c)
	switch isQuote := func(i int) bool { return i < len(p.rest) && (p.rest[i] == '"' || p.rest[i] == '\'') }; {
	case isQuote(0), p.python && n <= 2 && isQuote(n) && strings.Trim(p.rest[:n], "rbfuRBFU") == "":
		p.quoted(strings.ToLower(p.take(n)))
	case n > 0:
		p.add(word, p.take(n))
	case c == '`' && !p.python:
		p.push(template, "", p.take(1))
	case bracket >= 0:
		p.dropTypeArguments()
		p.push(group, p.take(1), closing[bracket:bracket+1])
	case strings.IndexByte(closing, c) >= 0:
		if p.take(1) == p.top().closer {
			p.close()
		}
	case c == ':' && p.python && len(p.open) > 1 && p.open[len(p.open)-2].kind == template:
		// What follows says how to format the value.
		p.skipTo("}")
	case c == '/' && !p.python && p.pattern():
	default:
		n = min(len("==="), len(p.rest))
		for n > 1 && !wordlist.Has(longSigns, p.rest[:n]) {
			n--
		}
		p.add(sign, p.take(n))
	}
}

// dropTypeArguments reads TypeScript's `query<Row>(` as `query(`.
func (p *parser) dropTypeArguments() {
	const furthestBack = 24
	nodes, depth := p.top().inner, 0
	if p.python || p.rest[0] != '(' || !p.last().is(">") {
		return
	}
	for i := len(nodes) - 1; i >= max(0, len(nodes)-furthestBack); i-- {
		switch n := nodes[i]; {
		case n.is(">"):
			depth++
		case n.is("<"):
			if depth--; depth == 0 {
				p.top().inner = nodes[:i]
				return
			}
		case n.kind == sign && !n.isOneOf(", . |"):
			return
		}
	}
}

// pattern passes over a regular expression, in which quotes and brackets mean nothing.
func (p *parser) pattern() bool {
	const longest = 1024
	if last := p.last(); last.kind != nothing && !last.isOneOf("return case typeof") &&
		(last.kind != sign || last.isOneOf("++ -- <")) {
		return false
	}
	inClass := false
	for i := 1; i < min(len(p.rest), longest) && p.rest[i] != '\n'; i++ {
		switch c := p.rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			p.take(i + 1)
			p.take(wordLength(p.rest))
			p.add(word, "RegExp")
			return true
		}
	}
	return false
}

func (p *parser) quoted(prefix string) {
	quote := p.rest[:1]
	if triple := strings.Repeat(quote, 3); p.python && strings.HasPrefix(p.rest, triple) {
		quote = triple
	}
	p.take(len(quote))
	p.push(template, "", quote)
	p.top().raw = strings.Contains(prefix, "r")
	if !strings.Contains(prefix, "f") {
		p.top().kind, p.top().text = literal, p.text("")
		p.endQuote()
	}
}

func (p *parser) templatePart() {
	opener := "${"
	if p.python {
		opener = "{"
	}
	p.add(literal, p.text(opener))
	if strings.HasPrefix(p.rest, opener) {
		p.take(len(opener))
		p.push(group, "(", "}")
		return
	}
	p.endQuote()
}

func (p *parser) endQuote() {
	p.rest = strings.TrimPrefix(p.rest, p.top().closer)
	p.close()
}

// text reads up to the closing quote or the opener of a computed part. A plain quote ends with its line.
func (p *parser) text(opener string) string {
	var b strings.Builder
	quote, i := p.top().closer, 0
	for ; i < len(p.rest) && !strings.HasPrefix(p.rest[i:], quote); i++ {
		c, rest := p.rest[i], p.rest[i:]
		switch {
		case opener == "{" && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			b.WriteByte(c)
			i++
		case opener != "" && strings.HasPrefix(rest, opener), c == '\n' && (quote == `"` || quote == "'"):
			p.take(i)
			return b.String()
		case c == '\\' && len(rest) > 1 && (opener != "{" || rest[1] != '{'):
			b.WriteString(p.unescape(rest[:2]))
			i++
		default:
			b.WriteByte(c)
		}
	}
	p.take(i)
	return b.String()
}

func (p *parser) unescape(escape string) string {
	switch c := escape[1]; {
	case p.top().raw:
	case c == 'n':
		return "\n"
	case c == 't':
		return "\t"
	case c == '\n':
		return ""
	case strings.IndexByte("\\'\"`", c) >= 0, c == '$' && !p.python:
		return escape[1:]
	}
	return escape
}

package script

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

func (m *machine) unary(c code) value {
	switch first := c[0]; {
	case first.is("!"):
		return m.truth(m.evaluate(c[1:])).not().value()
	case first.isOneOf("await yield"), !m.python && first.isOneOf("new void async"):
		return m.evaluate(c[1:])
	case first.is("-") && len(c) == 2:
		if n, ok := m.evaluate(c[1:]).integer(); ok {
			return numberOf(-n)
		}
		return value{}
	case first.isOneOf("++ --"), c[len(c)-1].isOneOf("++ --"):
		if c = c.skip("++ --"); len(c) > 0 {
			m.bind(c[:max(1, len(c)-1)], value{}, m.assign)
		}
		return value{}
	case first.kind == sign, !m.python && first.isOneOf("typeof delete"):
		m.evaluate(c[1:])
		return value{}
	case first.is("function") && !m.python:
		return m.chain(m.functionAt(c))
	}
	// Whoever gets the value may search its text.
	if v := m.chain(m.primary(c[0]), c[1:]); m.afford(len(v.text)) {
		return v
	}
	return value{}
}

func (m *machine) primary(n node) value {
	switch {
	case n.kind == literal:
		return textOf(n.text)
	case n.kind == template:
		return m.fill(n, value.String)
	case n.kind == word:
		return m.named(n.text)
	case m.python && n.inner.index("for") > 0:
		return m.comprehension(n.inner)
	case n.is("("):
		return m.evaluateList(n.inner)
	case n.is("["), m.python && len(n.inner) > 0 && n.inner.index(":") < 0 && !n.inner[0].is("**"):
		return m.listLiteral(n.inner)
	}
	return m.objectLiteral(n.inner)
}

// fill evaluates a template, with spell for its computed parts.
func (m *machine) fill(n node, spell func(value) string) value {
	var filled strings.Builder
	result := value{kind: text}
	for _, part := range n.inner {
		if part.kind == literal {
			if m.afford(len(part.text)) {
				filled.WriteString(part.text)
			}
			continue
		}
		if m.python {
			part.inner, _, _ = part.inner.cut("!")
			part.inner, _, _ = part.inner.cut("=")
		}
		if v := m.evaluate(part.inner); m.afford(v.size()) {
			filled.WriteString(spell(v))
			result = inheritContent(result, v)
		} else {
			filled.WriteString(paths.Output)
		}
	}
	result.text = textOf(filled.String()).text
	return result
}

// chain follows the members, indexes and calls after a value.
func (m *machine) chain(v value, c code) value {
	for ; len(c) > 0 && m.flow == onward; c = c[1:] {
		switch n := c[0]; {
		case n.isOneOf(". ?.") && c[1:].skip("#").at(0).kind == word:
			if c = c[1:].skip("#"); c.at(1).is("(") {
				v, c = m.method(v, c[0].text, m.arguments(c[1])), c[1:]
			} else {
				v = m.member(v, c[0].text)
			}
		case n.is("("):
			v = m.call(v, m.arguments(n))
		case n.is("["):
			v = m.index(v, n.inner)
		case m.python && (n.kind == literal || n.kind == template):
			// Strings that stand side by side are one.
			v = m.operate(v, "+", c[:1])
		case n.kind == template:
			v = m.tagged(v, n)
		case !n.isOneOf("! ?."):
			return value{}
		}
	}
	return v
}

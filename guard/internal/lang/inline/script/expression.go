package script

import "strings"

// The precedences, the loosest first.
const (
	assigns = iota + 1
	conditional
	disjunction
	conjunction
	negation
	comparison
	sum
	product
	tightest
)

// precedence is that of node i as an operator between two operands, or tightest if it is none.
func (m *machine) precedence(c code, i int) int {
	n, before := c[i], c.at(i-1)
	afterOperator := before.kind == sign && !before.isOneOf("! ++ -- > ?") && !n.is("=")
	if i == 0 || n.kind != sign && n.kind != word || afterOperator {
		return tightest
	}
	switch n.text {
	case "=", "+=", "-=", "*=", "/=", "|=", "||=", "??=", "&&=", ":=", "=>", "?":
		return assigns
	case "if":
		return conditional
	case "||", "??", "or":
		return disjunction
	case "&&", "and":
		return conjunction
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is", "instanceof", "as", "satisfies":
		return comparison
	case "+", "-", "|", "&":
		return sum
	case "*", "/", "%", "//":
		return product
	}
	return tightest
}

// evaluate walks an expression, and returns what is known of its value.
func (m *machine) evaluate(c code) value {
	if len(c) == 0 || !m.enter(len(c)) {
		return value{}
	}
	defer m.leave()
	if c[0].is("lambda") && m.python {
		parameters, body, _ := c[1:].cut(":")
		return m.newExpressionFunction(parameters, body)
	}
	loosest, at, isFunction := tightest, 0, !m.python && c.skip("async").at(0).is("function")
	for i := 0; i < len(c) && loosest > assigns && !isFunction; i++ {
		if p := m.precedence(c, i); p < loosest {
			loosest, at = p, i
		}
	}
	switch {
	case loosest == assigns:
		return m.assignment(c[:at], c[at].text, c[at+1:])
	case loosest == conditional:
		condition, other, _ := c[at+1:].cut("else")
		return m.pick(condition, c[:at], other)
	case loosest > negation && c[0].is("not") && m.python:
		return m.truth(m.evaluate(c[1:])).not().value()
	case loosest < tightest:
		return m.operators(c, loosest, at)
	}
	return m.unary(c)
}

// evaluateList also reads Python's tuple without brackets.
func (m *machine) evaluateList(c code) value {
	if m.python && c.index(",") >= 0 && !c[0].is("lambda") {
		return m.listLiteral(c)
	}
	if len(c) == 0 {
		return null()
	}
	return m.evaluate(c)
}

func (m *machine) pick(condition, ifTrue, ifFalse code) value {
	switch m.truth(m.evaluate(condition)) {
	case yes:
		return m.evaluate(ifTrue)
	case no:
		return m.evaluate(ifFalse)
	case maybe:
	}
	var a, b value
	m.oneOf(func() { a = m.evaluate(ifTrue) }, func() { b = m.evaluate(ifFalse) })
	return either(a, b)
}

func (m *machine) assignment(left code, operator string, right code) value {
	var v value
	switch operator {
	case "=>":
		return m.arrow(left.skip("async"), right)
	case "?":
		open := 1
		for i, n := range right {
			if n.is("?") {
				open++
			} else if n.is(":") {
				if open--; open == 0 {
					return m.pick(left, right[:i], right[i+1:])
				}
			}
		}
		return v
	case "=", ":=":
		left, _, _ = left.cut(":")
		v = m.evaluateList(right)
	default:
		v = m.operate(m.evaluate(left), strings.TrimSuffix(operator, "="), right)
	}
	m.bind(left, v, m.assign)
	return v
}

func (m *machine) arrow(head, body code) value {
	parameters := head[:min(1, len(head))]
	if head.at(0).is("(") {
		parameters = head[0].inner
	}
	if body.at(0).is("{") {
		return m.newFunction(parameters, body[0].inner)
	}
	return m.newExpressionFunction(parameters, body)
}

// operators works from left to right through those of one precedence, of which the first is at.
func (m *machine) operators(c code, precedence, at int) value {
	left := c[:at]
	negated := left.at(at - 1).is("not")
	if negated {
		left = left[:at-1]
	}
	v := m.evaluate(left)
	for at < len(c) {
		end := at + 1
		for end < len(c) && m.precedence(c, end) != precedence {
			end++
		}
		right := c[at+1 : end]
		if c[at].is("is") && right.at(0).is("not") {
			right, negated = right[1:], true
		}
		v, at = m.operate(v, c[at].text, right), end
	}
	if negated {
		return m.truth(v).not().value()
	}
	return v
}

func (m *machine) operate(left value, operator string, rightCode code) value {
	switch operator {
	case "as", "satisfies":
		return left
	case "||", "or":
		return m.shortCircuit(left, m.truth(left), rightCode, yes)
	case "&&", "and":
		return m.shortCircuit(left, m.truth(left).not(), rightCode, no)
	case "??":
		return m.shortCircuit(left, equal(left, null()).not(), rightCode, maybe)
	}
	right := m.evaluate(rightCode)
	if !m.afford(left.size() + right.size()) {
		return value{}
	}
	switch operator {
	case "==", "===", "is":
		return equal(left, right).value()
	case "!=", "!==":
		return equal(left, right).not().value()
	case "in":
		return m.holds(right, left).value()
	case "+":
		return m.add(left, right)
	case "/":
		if m.python && (left.isText() || right.isText()) {
			return pathOf(joinPath(left.String(), right.String()))
		}
	case "%":
		if left.kind == text {
			return textOf(fillPercents(left.text, right.words()))
		}
	case "<", ">", "<=", ">=":
		a, isNumber := left.integer()
		if b, ok := right.integer(); ok && isNumber {
			return boolOf(a == b && len(operator) == 2 || a != b && a < b == (operator[0] == '<'))
		}
	}
	return value{}
}

// shortCircuit evaluates the right side unless the left settles it. A right side that is decisive does so too.
func (m *machine) shortCircuit(left value, settled truth, rightCode code, decisive truth) value {
	switch settled {
	case yes:
		return left
	case no:
		return m.evaluate(rightCode)
	case maybe:
	}
	var right value
	m.perhaps(func() { right = m.evaluate(rightCode) })
	if decisive != maybe && !right.isText() && m.truth(right) == decisive {
		return decisive.value()
	}
	return value{}
}

func (m *machine) add(left, right value) value {
	switch {
	case left.kind == list || right.kind == list:
		joined := m.listOf()
		m.extend(joined, left)
		m.extend(joined, right)
		return joined
	case left.isText() || right.isText():
		return inheritContent(textOf(left.String()+right.String()), left, right)
	}
	a, isNumber := left.integer()
	if b, ok := right.integer(); ok && isNumber {
		return numberOf(a + b)
	}
	return value{}
}

// inheritContent passes on to v that one of its parts is the content of a file.
func inheritContent(v value, parts ...value) value {
	for _, part := range parts {
		if part.shown {
			v.about, v.shown = part.about, true
		}
	}
	return v
}

package codemode

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

func (m *machine) eval(expression js.IExpr) *value {
	if expression == nil {
		return undefined
	}
	if !m.enter() {
		return data
	}
	defer m.leave()
	switch e := expression.(type) {
	case *js.LiteralExpr:
		return m.literal(*e)
	case js.LiteralExpr:
		return m.literal(e)
	case *js.Var:
		return m.read(m.nameOf(e))
	case *js.GroupExpr:
		return m.eval(e.X)
	case *js.TemplateExpr:
		return m.template(e)
	case *js.ArrayExpr:
		return m.array(e)
	case *js.ObjectExpr:
		return m.object(e)
	case *js.DotExpr, *js.IndexExpr:
		return m.member(m.access(e))
	case *js.CallExpr:
		return m.call(e)
	case *js.NewExpr:
		return m.construct(e)
	case *js.UnaryExpr:
		return m.unary(e)
	case *js.BinaryExpr:
		return m.binary(e)
	case *js.CondExpr:
		m.eval(e.Cond)
		return m.toUnknown(m.eval(e.X), m.eval(e.Y))
	case *js.ArrowFunc:
		return m.newFunction(e.Params, &e.Body, e.Async)
	case *js.FuncDecl:
		m.unsure = m.unsure || e.Generator || e.Name != nil
		return m.newFunction(e.Params, &e.Body, e.Async)
	case *js.VarDecl:
		m.hoist(e)
		m.declaration(e)
		return undefined
	}
	return m.unmodelled(expression)
}

func (m *machine) literal(e js.LiteralExpr) *value {
	if !m.spend(0, len(e.Data)) {
		return data
	}
	switch {
	case e.TokenType == js.StringToken:
		return stringOf(unescape(unquote(e.Data)))
	case e.TokenType == js.TrueToken || e.TokenType == js.FalseToken || e.TokenType == js.NullToken:
		return &value{kind: kindScalar, text: string(e.Data)}
	case js.IsNumeric(e.TokenType):
		// Other numbers do not print as they are written.
		digits := strings.ReplaceAll(string(e.Data), "_", "")
		if n, err := strconv.ParseInt(digits, 10, 53); err == nil && strconv.FormatInt(n, 10) == digits {
			return &value{kind: kindScalar, text: digits}
		}
		return data
	case e.TokenType == js.RegExpToken:
		return data
	}
	return m.giveUp()
}

func (m *machine) read(name string) *value {
	found := m.lookup(name)
	switch {
	case found == nil:
		return m.global(name)
	case found.value == nil:
		return m.giveUp()
	}
	return found.value
}

func (m *machine) template(e *js.TemplateExpr) *value {
	decode, tagged := unescape, false
	if e.Tag != nil {
		tag := m.eval(e.Tag)
		if tagged = tag.kind != kindGlobal || tag.text != "String.raw"; !tagged {
			decode = func(raw string) string { return raw }
		}
	}
	var parts []*value
	for _, part := range e.List {
		if !m.spend(1, len(part.Value)) {
			return data
		}
		parts = append(parts, stringOf(decode(unquote(part.Value))), m.eval(part.Expr))
	}
	if !m.spend(1, len(e.Tail)) {
		return data
	}
	text := m.join(append(parts, stringOf(decode(unquote(e.Tail)))), "")
	if tagged {
		return m.giveUp(text)
	}
	return text
}

func (m *machine) array(e *js.ArrayExpr) *value {
	if !m.spend(len(e.List), 0) {
		return data
	}
	array, open := &value{kind: kindArray, origin: e}, m.volatile[e] != 0
	for _, element := range e.List {
		if v := m.eval(element.Value); element.Spread {
			array.items, open = append(array.items, m.elements(v)...), open || v.kind != kindArray
		} else {
			array.items = append(array.items, v)
		}
	}
	if open {
		m.toUnknown(array)
		return &value{kind: kindData, origin: e}
	}
	return array
}

func (m *machine) object(e *js.ObjectExpr) *value {
	if !m.spend(len(e.List), 0) {
		return data
	}
	object := &value{kind: kindObject, fields: map[string]*value{}}
	for _, property := range e.List {
		v := m.eval(property.Value)
		switch {
		case property.Spread && v.kind == kindObject && m.spend(len(v.fields), 0):
			maps.Copy(object.fields, v.fields)
		case property.Name == nil || property.Init != nil:
			m.giveUp(v)
		default:
			name := m.propertyName(property.Name)
			if !name.known() || isSpecial(name.text) {
				m.giveUp(v)
			}
			object.fields[name.text] = v
		}
	}
	return object
}

// isSpecial matches the properties that the language uses by itself, and those
// that lead to Function or a prototype.
func isSpecial(name string) bool {
	switch name {
	case "constructor", "prototype", "then", "toString", "toLocaleString", "valueOf", "toJSON",
		"hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "caller", "arguments":
		return true
	}
	return strings.HasPrefix(name, "__")
}

func (m *machine) propertyName(name *js.PropertyName) *value {
	switch {
	case name.Computed != nil:
		return m.eval(name.Computed)
	case name.Literal.TokenType == js.IdentifierToken:
		return stringOf(m.nameOf(&js.Var{Data: name.Literal.Data}))
	}
	return m.literal(name.Literal)
}

// access evaluates both sides of a.b or a[b]. For anything else the owner is nil.
func (m *machine) access(expression js.IExpr) (owner, name *value) {
	switch e := expression.(type) {
	case *js.IndexExpr:
		return m.eval(e.X), m.eval(e.Y)
	case *js.DotExpr:
		if name, ok := e.Y.(js.LiteralExpr); ok {
			return m.eval(e.X), stringOf(m.nameOf(&js.Var{Data: name.Data}))
		}
		return m.eval(e.X), data
	}
	return nil, nil
}

func (m *machine) member(owner, name *value) *value {
	if name == number {
		return m.toUnknown(owner)
	}
	if !m.spend(0, len(name.text)+len(owner.text)) || !name.known() || isSpecial(name.text) {
		return m.giveUp(owner, name)
	}
	switch owner.kind {
	case kindObject:
		if field := owner.fields[name.text]; field != nil {
			return field
		}
		return undefined
	case kindArray:
		if i, err := strconv.Atoi(name.text); err == nil && i >= 0 && strconv.Itoa(i) == name.text {
			return item(owner.items, i)
		}
		if name.text == "length" {
			return data
		}
	case kindGlobal:
		return m.globalMember(owner.text, name.text)
	}
	return m.toUnknown(owner)
}

func (m *machine) unary(e *js.UnaryExpr) *value {
	operand := m.eval(e.X)
	switch e.Op {
	case js.AwaitToken:
		return awaited(operand)
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
		m.assign(e.X, number)
		return data
	case js.DeleteToken:
		return m.giveUp()
	}
	return data
}

func (m *machine) binary(e *js.BinaryExpr) *value {
	switch e.Op {
	case js.AddToken:
		return m.sum(e)
	case js.EqToken:
		return m.assign(e.X, m.eval(e.Y))
	case js.AddEqToken:
		return m.assign(e.X, m.add([]*value{m.eval(e.X), m.eval(e.Y)}))
	case js.AndToken, js.OrToken, js.NullishToken:
		return m.toUnknown(m.eval(e.X), m.eval(e.Y))
	case js.EqEqToken, js.EqEqEqToken, js.NotEqToken, js.NotEqEqToken,
		js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken,
		js.SubToken, js.MulToken, js.DivToken, js.ModToken:
		m.eval(e.X)
		m.eval(e.Y)
		return data
	}
	return m.giveUp(m.eval(e.X), m.eval(e.Y))
}

// sum evaluates a+b+c in a loop, since its tree is as deep as it is long.
func (m *machine) sum(e *js.BinaryExpr) *value {
	operands := []js.IExpr{e.Y}
	for {
		left, ok := e.X.(*js.BinaryExpr)
		if !ok || left.Op != js.AddToken || !m.spend(1, 0) {
			break
		}
		operands, e = append(operands, left.Y), left
	}
	var values []*value
	for _, operand := range slices.Backward(append(operands, e.X)) {
		values = append(values, m.eval(operand))
	}
	return m.add(values)
}

// add joins the operands of "+" as strings. Those before the first string may be added as numbers.
func (m *machine) add(values []*value) *value {
	first := slices.IndexFunc(values, func(v *value) bool { return v.kind == kindString })
	if first < 0 {
		return m.toUnknown(values...)
	}
	if first > 1 {
		values = append([]*value{m.toUnknown(values[:first]...)}, values[first:]...)
	}
	return m.join(values, "")
}

func (m *machine) assign(target js.IExpr, v *value) *value {
	if name, ok := target.(*js.Var); ok {
		found := m.lookup(m.nameOf(name))
		if found == nil {
			return m.giveUp(v)
		}
		if found.value != nil {
			m.toUnknown(found.value)
		}
		how := counted
		if v != number {
			how = replaced
		}
		m.mutated[found.declaration] = max(m.mutated[found.declaration], how)
		switch m.volatile[found.declaration] {
		case counted:
			// It keeps the unknown value that it was declared with.
			m.unsure = m.unsure || how == replaced
		case replaced:
			found.value = data
		default:
			found.value = v
		}
		m.toUnknown(v)
		return v
	}
	if owner, name := m.access(target); owner != nil && owner.kind == kindObject {
		m.toUnknown(owner)
		owner.fields[name.text] = v
	}
	return m.giveUp(v)
}

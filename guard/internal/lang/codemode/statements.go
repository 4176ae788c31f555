package codemode

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

func (m *machine) block(statements []js.IStmt) {
	if !m.spend(len(statements), 0) {
		return
	}
	m.within(m.scope, func() {
		for _, statement := range statements {
			m.hoist(statement)
		}
		for _, statement := range statements {
			m.statement(statement)
		}
	})
}

func (m *machine) hoist(statement js.IStmt) {
	switch s := statement.(type) {
	case *js.VarDecl:
		for _, element := range s.List {
			m.bind(element, nil)
		}
	case *js.FuncDecl:
		if s.Name != nil {
			m.unsure = m.unsure || s.Generator
			m.declare(s.Name, m.newFunction(s.Params, &s.Body, s.Async))
		}
	}
}

func (m *machine) statement(statement js.IStmt) {
	if statement == nil || !m.enter() {
		return
	}
	defer m.leave()
	switch s := statement.(type) {
	case *js.EmptyStmt, *js.Comment, *js.DirectivePrologueStmt, *js.BranchStmt, *js.FuncDecl:
	case *js.BlockStmt:
		if s != nil {
			m.block(s.List)
		}
	case *js.ExprStmt:
		m.eval(s.Value)
	case *js.ThrowStmt:
		m.toUnknown(m.eval(s.Value))
	case *js.ReturnStmt:
		result := m.eval(s.Value)
		m.returned = append(m.returned, result)
	case *js.VarDecl:
		m.declaration(s)
	case *js.IfStmt:
		m.eval(s.Cond)
		m.statement(s.Body)
		m.statement(s.Else)
	case *js.WhileStmt:
		m.eval(s.Cond)
		m.statement(s.Body)
	case *js.ForStmt:
		m.within(m.scope, func() {
			m.eval(s.Init)
			m.eval(s.Cond)
			m.statement(s.Body)
			m.eval(s.Post)
		})
	case *js.ForOfStmt:
		m.forOf(s)
	case *js.TryStmt:
		m.statement(s.Body)
		m.within(m.scope, func() {
			m.bind(js.BindingElement{Binding: s.Binding}, data)
			m.statement(s.Catch)
		})
		m.statement(s.Finally)
	default:
		m.unmodelled(s)
	}
}

func (m *machine) declaration(d *js.VarDecl) {
	// A var outlives its block, and scopes here do not model that.
	m.unsure = m.unsure || d.TokenType != js.ConstToken && d.TokenType != js.LetToken
	for _, element := range d.List {
		initial := m.eval(element.Default)
		if d.TokenType == js.VarToken {
			m.toUnknown(initial)
		}
		m.bind(js.BindingElement{Binding: element.Binding}, initial)
	}
}

func (m *machine) forOf(loop *js.ForOfStmt) {
	d, ok := loop.Init.(*js.VarDecl)
	if !ok || len(d.List) != 1 {
		m.unmodelled(loop)
		return
	}
	m.unsure = m.unsure || d.TokenType == js.VarToken
	for _, element := range m.turns(loop.Value) {
		m.within(m.scope, func() {
			if loop.Await {
				element = awaited(element)
			}
			m.bind(d.List[0], element)
			m.statement(loop.Body)
		})
	}
}

// turns returns what a loop over an expression yields. It knows "list.entries()" only here, where it is used up at once.
func (m *machine) turns(over js.IExpr) []*value {
	call, isCall := over.(*js.CallExpr)
	if !isCall || len(call.Args.List) > 0 {
		return m.elements(m.eval(over))
	}
	dot, isMethod := call.X.(*js.DotExpr)
	if !isMethod || dot.Y.String() != "entries" {
		return m.elements(m.eval(over))
	}
	list := m.eval(dot.X)
	pairs := m.elements(list)
	for i, element := range pairs {
		index := number
		if list.kind == kindArray {
			index = integer(i)
		}
		pairs[i] = &value{kind: kindArray, items: []*value{index, element}}
	}
	return pairs
}

// elements returns what a loop over v yields. One unknown value stands for any number of them.
func (m *machine) elements(v *value) []*value {
	if v.kind == kindArray && m.spend(len(v.items), 0) {
		return slices.Clone(v.items)
	}
	return []*value{m.toUnknown(v)}
}

package codemode

import (
	"github.com/tdewolff/parse/v2/js"

	"github.com/interlock-dev/interlock/guard/internal/work"
)

// machine is one abstract run of a program.
type machine struct {
	calls []Call
	loose []string
	noted map[string]bool
	// unsure says that the program may do more than calls shows.
	unsure bool

	// mutated holds the declarations and array literals whose value changed.
	// Those in volatile are unknown from the start.
	mutated, volatile map[js.INode]change

	scope     *scope
	functions []*function
	// returned holds what the current function may return.
	returned []*value

	steps, bytes, depth int
	exhausted           bool
	budget              *work.Budget
}

// change is what happens to a value after it is made.
type change uint8

const (
	// counted says that only numbers are put in its place, as "i++" does.
	counted change = iota + 1
	replaced
)

type scope struct {
	parent    *scope
	variables map[string]*variable
}

type variable struct {
	declaration *js.Var
	// value is nil until the declaration has run.
	value *value
}

func run(tree *js.AST, sourceBytes int, volatile map[js.INode]change, budget *work.Budget) *machine {
	m := &machine{
		noted: map[string]bool{}, mutated: map[js.INode]change{}, volatile: volatile,
		steps: maxSteps, bytes: 8*sourceBytes + 1<<18, budget: budget,
	}
	m.block(tree.List)
	// A function that was not seen to be called may have been handed to code
	// that is not modelled. Running one can add others to the list.
	for i := 0; i < len(m.functions); i++ {
		if f := m.functions[i]; !f.called {
			m.callBack(f)
		}
	}
	return m
}

// spend charges work to the budget, and reports whether any is left.
func (m *machine) spend(steps, bytes int) bool {
	m.steps, m.bytes = m.steps-steps, m.bytes-bytes
	if m.steps < 0 || m.bytes < 0 {
		m.unsure, m.exhausted = true, true
		return false
	}
	m.budget.Spend(workPerStep*steps + workPerCopiedByte*bytes)
	return true
}

// enter counts one more level of recursion. Call leave when that level ends.
func (m *machine) enter() bool {
	if m.depth == maxDepth {
		m.unsure, m.exhausted = true, true
		return false
	}
	if !m.spend(1, 0) {
		return false
	}
	m.depth++
	return true
}

func (m *machine) leave() { m.depth-- }

// within runs body in a new scope.
func (m *machine) within(parent *scope, body func()) {
	outer := m.scope
	m.scope = &scope{parent: parent}
	body()
	m.scope = outer
}

func (m *machine) nameOf(v *js.Var) string {
	if !m.spend(0, len(v.Data)) {
		return ""
	}
	return unescape(string(v.Data))
}

func (m *machine) lookup(name string) *variable {
	for s := m.scope; s != nil; s = s.parent {
		if found := s.variables[name]; found != nil {
			return found
		}
	}
	return nil
}

// declare makes a variable in the current scope.
func (m *machine) declare(name *js.Var, v *value) {
	switch how := m.volatile[name]; {
	case v == nil || how == 0:
	case how == counted && v.kind == kindScalar:
		v = number
	default:
		v = m.toUnknown(v)
	}
	if m.scope.variables == nil {
		m.scope.variables = map[string]*variable{}
	}
	m.scope.variables[m.nameOf(name)] = &variable{declaration: name, value: v}
}

// bind declares the names in a pattern. With a nil value it only reserves
// them, so that they hide outer variables from the start of their block.
func (m *machine) bind(element js.BindingElement, v *value) {
	if !m.enter() {
		return
	}
	defer m.leave()
	if v != nil && element.Default != nil {
		if fallback := m.eval(element.Default); v.kind == kindUndefined {
			v = fallback
		} else if v.kind == kindData {
			m.toUnknown(fallback)
		}
	}
	switch pattern := element.Binding.(type) {
	case *js.Var:
		m.declare(pattern, v)
	case *js.BindingArray:
		for i, inner := range pattern.List {
			m.bind(inner, m.element(v, i))
		}
		m.bindRest(pattern.Rest, v)
	case *js.BindingObject:
		for _, inner := range pattern.List {
			if v == nil || inner.Key == nil {
				m.bindRest(inner.Value.Binding, v)
			} else {
				m.bind(inner.Value, m.member(v, m.propertyName(inner.Key)))
			}
		}
		if pattern.Rest != nil {
			m.bindRest(pattern.Rest, v)
		}
	}
}

func (m *machine) bindRest(pattern js.IBinding, from *value) {
	if pattern == nil {
		return
	}
	if from != nil {
		from = m.giveUp(from)
	}
	m.bind(js.BindingElement{Binding: pattern}, from)
}

func (m *machine) element(v *value, i int) *value {
	switch {
	case v == nil:
		return nil
	case v.kind == kindArray:
		return item(v.items, i)
	}
	return m.toUnknown(v)
}

// unmodelled finds what it can in a construct that the machine does not know.
func (m *machine) unmodelled(node js.INode) *value {
	m.unsure = true
	js.Walk(&explorer{machine: m, root: node}, node)
	return data
}

// explorer walks a construct that is not modelled, and has the machine evaluate each part of it.
type explorer struct {
	*machine
	root js.INode
}

func (e *explorer) Enter(node js.INode) js.IVisitor {
	if node != e.root {
		switch node := node.(type) {
		case *js.BlockStmt:
			e.statement(node)
			return nil
		case js.IExpr:
			e.toUnknown(e.eval(node))
			return nil
		case js.IStmt:
			e.statement(node)
			return nil
		}
	}
	if !e.enter() {
		return nil
	}
	return e
}

func (e *explorer) Exit(js.INode) { e.leave() }

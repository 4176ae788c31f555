package codemode

import (
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

type function struct {
	params js.Params
	body   *js.BlockStmt
	async  bool
	scope  *scope

	called, running bool
}

func (m *machine) newFunction(params js.Params, body *js.BlockStmt, async bool) *value {
	f := &function{params: params, body: body, async: async, scope: m.scope}
	m.functions = append(m.functions, f)
	return &value{kind: kindFunction, function: f}
}

func (m *machine) call(e *js.CallExpr) *value {
	owner, name := m.access(e.X)
	switch {
	case owner == nil:
		return m.invoke(m.eval(e.X), m.arguments(e.Args))
	case owner.kind == kindGlobal || owner.kind == kindObject:
		return m.invoke(m.member(owner, name), m.arguments(e.Args))
	}
	return m.method(owner, name, m.arguments(e.Args))
}

func (m *machine) arguments(args js.Args) []*value {
	if !m.spend(len(args.List), 0) {
		return nil
	}
	var values []*value
	for _, arg := range args.List {
		if v := m.eval(arg.Value); arg.Rest {
			m.unsure = m.unsure || v.kind != kindArray
			values = append(values, m.elements(v)...)
		} else {
			values = append(values, v)
		}
	}
	return values
}

func (m *machine) invoke(callee *value, args []*value) *value {
	switch callee.kind {
	case kindTool:
		return m.callTool(callee.text, args)
	case kindFunction:
		return m.callFunction(callee.function, args)
	case kindGlobal:
		return m.callGlobal(callee.text, args)
	}
	return m.giveUp(args...)
}

func (m *machine) callTool(tool string, args []*value) *value {
	if len(m.calls) == maxCalls {
		m.exhausted = true
		return m.giveUp(args...)
	}
	input := item(args, 0)
	switch {
	case input.kind == kindUndefined:
		input = &value{kind: kindObject}
	case tool == "write_stdin" && input.fields["session_id"] == data:
		// Even a literal id does not say which program gets the keystrokes.
		input = &value{kind: kindObject, fields: maps.Clone(input.fields)}
		input.fields["session_id"] = &value{kind: kindScalar, text: "0"}
	}
	m.calls = append(m.calls, Call{Tool: tool, Input: m.appendJSON(nil, input)})
	return data
}

func (m *machine) callFunction(f *function, args []*value) *value {
	if f.running {
		return m.giveUp(args...)
	}
	f.called, f.running = true, true
	outer := m.returned
	m.returned = nil
	m.within(f.scope, func() {
		m.bindParams(f.params, args)
		m.statement(f.body)
	})
	returned := m.returned
	m.returned, f.running = outer, false

	if n := len(f.body.List); n > 0 && len(returned) == 1 {
		if _, always := f.body.List[n-1].(*js.ReturnStmt); always && f.async {
			return promiseOf(returned[0])
		} else if always {
			return returned[0]
		}
	}
	return m.toUnknown(returned...)
}

func (m *machine) bindParams(params js.Params, args []*value) {
	if !m.spend(len(params.List), 0) {
		return
	}
	for _, param := range params.List {
		m.bind(param, nil)
	}
	for i, param := range params.List {
		m.bind(param, item(args, i))
	}
	m.bindRest(params.Rest, &value{kind: kindArray, items: args})
}

// callBack calls f with arguments that are not known, after those that are given.
func (m *machine) callBack(f *function, first ...*value) *value {
	if !m.spend(len(f.params.List), 0) {
		return data
	}
	return m.toUnknown(m.callFunction(f, append(first, slices.Repeat([]*value{data}, len(f.params.List))...)))
}

// construct evaluates "new". It follows only the error types, which a script throws to stop.
func (m *machine) construct(e *js.NewExpr) *value {
	class := m.eval(e.X)
	m.unsure = m.unsure || class.kind != kindGlobal || class.text != "Error"
	if e.Args == nil {
		return data
	}
	return m.toUnknown(m.arguments(*e.Args)...)
}

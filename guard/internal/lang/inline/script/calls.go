package script

// definition is a function of the file's own.
type definition struct {
	parameters, body code
	// isExpression says that the body is the value.
	isExpression bool
	scope        *scope
}

// frame is one call of such a function.
type frame struct {
	function  *definition
	caller    *frame
	result    value
	hasResult bool
}

func (f *frame) returns(v value) {
	if f.hasResult {
		v = either(f.result, v)
	}
	f.result, f.hasResult = v, true
}

func (m *machine) newFunction(parameters, body code) value {
	return value{kind: function, function: &definition{parameters: parameters, body: body, scope: m.scope}}
}

func (m *machine) newExpressionFunction(parameters, body code) value {
	defined := m.newFunction(parameters, body)
	defined.function.isExpression = true
	return defined
}

type arguments struct {
	positional []value
	// named is an object with Python's keyword arguments, if there are any.
	named value
	// inexact says that there may be more than are known.
	inexact bool
	line    int
}

func (a arguments) at(i int) value {
	switch {
	case i < len(a.positional):
		return a.positional[i]
	case a.inexact:
		return value{}
	}
	return null()
}

// get returns an argument that may be given by its place or its name.
func (a arguments) get(i int, name string) value {
	if v, ok := a.named.field(name); ok {
		return v
	}
	return a.at(i)
}

func (a arguments) texts() []string {
	return value{kind: list, collection: &collection{items: a.positional}}.words()
}

func (a arguments) size() int {
	size := 0
	for _, v := range a.positional {
		size += v.size()
	}
	return size
}

func (m *machine) arguments(n node) arguments {
	a, given := arguments{named: null(), line: n.line}, m.listOf()
	if m.python && n.inner.index("for") > 0 {
		a.positional = []value{m.primary(n)}
		return a
	}
	for _, item := range n.inner.split(",") {
		isNamed := m.python && (item.at(1).is("=") || item.at(0).is("**"))
		if isNamed && a.named.kind == none {
			a.named = m.newObject()
		}
		switch {
		case isNamed && item[0].is("**"):
			m.merge(a.named, m.evaluate(item[1:]))
		case isNamed:
			a.named.fields[item[0].text] = m.evaluate(item[2:])
		case item.at(0).isOneOf("* ..."):
			m.extend(given, m.evaluate(item[1:]))
		default:
			m.push(given, m.evaluate(item))
		}
	}
	a.positional, a.inexact = given.items, given.inexact
	return a
}

func (m *machine) call(callee value, a arguments) value {
	m.line = a.line
	switch {
	case m.flow != onward:
	case callee.kind == function:
		return m.callOwn(callee, a)
	case callee.kind == object:
		instance := m.newObject()
		instance.class, instance.inexact = callee.collection, true
		for _, name := range [...]string{"__init__", "constructor"} {
			if _, ok := callee.field(name); ok {
				m.callOwn(m.member(instance, name), a)
			}
		}
		return instance
	case callee.kind == unknown && m.afford(a.size()):
		return m.library(callee, a)
	}
	return value{}
}

func (m *machine) method(v value, name string, a arguments) value {
	m.line = a.line
	if _, ok := v.field(name); ok || v.kind == unknown {
		return m.call(m.member(v, name), a)
	}
	switch {
	case m.flow != onward || !m.afford(v.size()+a.size()):
		return value{}
	case name == "then" || name == "finally":
		m.callBack(a)
		return value{}
	case v.isText():
		return m.textMethod(v, name, a)
	case v.kind == list:
		return m.listMethod(v, name, a)
	case v.kind == object:
		return m.objectMethod(v, name, a)
	case v.kind == function && name == "bind":
		return v
	}
	return m.foreign(value{}, name, a)
}

// foreign calls a method that the file does not define.
func (m *machine) foreign(v value, name string, a arguments) value {
	return m.call(m.member(v, name), a)
}

// mayWalk rules out recursion. It also keeps a long function that is called often from using up the steps.
func (m *machine) mayWalk(f *definition) bool {
	const shortBody, maxWalks = 64, 16
	for caller := m.frame; caller != nil; caller = caller.caller {
		if caller.function != nil && &caller.function.body[0] == &f.body[0] {
			return false
		}
	}
	m.walks[&f.body[0]]++
	walks := m.walks[&f.body[0]]
	may := walks == 1 || m.steps > m.reserve/2 || m.steps > 0 && (walks <= maxWalks || len(f.body) <= shortBody)
	m.cutShort = m.cutShort || !may
	return may
}

func (m *machine) callOwn(callee value, a arguments) value {
	f := callee.function
	if f == nil || len(f.body) == 0 || !m.mayWalk(f) || !m.enter(len(f.parameters)) {
		return value{}
	}
	defer m.leave()
	current, callLine := &frame{function: f, caller: m.frame}, m.callLine
	// A wrapper's own line says only that it runs something. The line that calls it says what.
	if m.frame, m.callLine = current, 0; len(a.positional) > 0 && isCommand(a.positional[0]) {
		if m.callLine = callLine; callLine == 0 {
			m.callLine = a.line
		}
	}
	m.inScope(f.scope, func() {
		m.bindParameters(callee, a)
		if f.isExpression {
			current.returns(m.evaluate(f.body))
		} else if m.block(f.body); m.flow == onward && current.hasResult {
			current.returns(null())
		}
	})
	if m.frame, m.callLine = current.caller, callLine; m.flow != exited {
		m.flow = onward
	}
	return current.result
}

func isCommand(v value) bool { return v.kind == list && !v.ofArguments || v.isText() }

func (m *machine) bindParameters(callee value, a arguments) {
	parameters := splitDeclarations(callee.function.parameters)
	if self := (value{kind: object, collection: callee.self}); callee.self != nil && !m.python {
		m.declare("this", self)
	} else if callee.self != nil && len(parameters) > 0 && parameters[0].at(0).isOneOf("self cls") {
		m.declare(parameters[0][0].text, self)
		parameters = parameters[1:]
	}
	next := 0
	for _, parameter := range parameters {
		target, fallback, hasDefault := parameter.skip(modifiers).cut("=")
		switch first := target.at(0); {
		case first.is("**"):
			rest := m.newObject()
			m.merge(rest, a.named)
			m.declare(target.at(1).text, rest)
		case first.isOneOf("* ..."):
			rest := m.listOf(a.positional[min(next, len(a.positional)):len(a.positional):len(a.positional)]...)
			rest.inexact, next = a.inexact, len(a.positional)
			m.declare(target.at(1).text, rest)
		case first.kind != sign && first.kind != nothing:
			v := a.get(next, first.text)
			if next++; v.kind == none && hasDefault {
				v = m.evaluate(fallback)
			}
			m.bind(target[:1], v, m.declare)
		}
	}
}

// callBack walks the functions that are handed to code which is not known, and may call them.
func (m *machine) callBack(a arguments) {
	given := a.positional
	if target, ok := a.named.field("target"); ok {
		given = []value{target}
	}
	for _, v := range given {
		if v.kind == function {
			m.perhaps(func() { m.callOwn(v, arguments{inexact: true, line: a.line}) })
		}
	}
}

package script

import (
	"slices"
	"strings"
)

// modifiers change nothing that matters here.
const modifiers = "export default async declare abstract public private protected static readonly override"

// hoist declares the functions of a block, which can be called before they are reached.
func (m *machine) hoist(c code) {
	for i, n := range c {
		if before := c.at(i - 1); n.is("function") && (before.kind != sign || before.is(";")) {
			if name := c[i+1:].skip("*").at(0); name.kind == word {
				defined, _ := m.functionAt(c[i:])
				m.declare(name.text, defined)
			}
		}
	}
}

// functionAt reads the parameters and the body that follow a function's name, and returns what comes after them.
func (m *machine) functionAt(c code) (value, code) {
	const longestHeader = 64
	header := c[:min(len(c), longestHeader)]
	parameters := header.index("(")
	for i := parameters + 1; parameters >= 0 && i < len(header) && !c[i].is(";"); i++ {
		// After these, braces hold a type.
		if c[i].is("{") && !c[i-1].isOneOf(": < | & ,") {
			return m.newFunction(c[parameters].inner, c[i].inner), c[i+1:]
		}
	}
	return value{}, c.from(1)
}

// cutBody splits off a block, or the one statement that stands for it.
func cutBody(c code) (body, rest code) {
	if c.at(0).is(";") {
		c = c[1:]
	}
	if c.at(0).is("{") {
		return c[0].inner, c[1:]
	}
	body, rest, _ = c.cut(";")
	return body, rest
}

// javaScriptStatement walks the first statement, and returns the others.
func (m *machine) javaScriptStatement(c code) code {
	c = c.skip(modifiers)
	switch first := c.at(0); {
	case first.is("if"):
		return m.javaScriptIf(c)
	case first.is("try"):
		return m.javaScriptTry(c)
	case first.is("function"):
		_, rest := m.functionAt(c)
		return rest
	case first.is("class"):
		return m.javaScriptClass(c)
	case first.is("{"):
		m.nested(first.inner)
		return c[1:]
	case first.is("switch"):
		m.javaScriptSwitch(m.evaluate(c.at(1).inner), c.at(2).inner)
		return c.from(3)
	case first.is("do"):
		body, rest := cutBody(c[1:])
		m.repeat(nil, body)
		return rest.skip(";").from(2)
	case first.isOneOf("for while"):
		c = c[1:].skip("await")
		body, rest := cutBody(c.from(1))
		m.inScope(m.scope, func() { m.javaScriptLoop(c.at(0).inner, body) })
		return rest
	}
	line, rest, _ := c.cut(";")
	switch first := line.at(0); {
	case first.isOneOf("const let var"):
		m.declarations(line[1:])
	case first.is("import") && !line.at(1).is("(") && !line.at(1).is("."):
		m.javaScriptImport(line[1:])
	case first.isOneOf("type interface enum namespace") && line.at(1).kind == word:
	case !m.jump(line):
		for _, part := range line.split(",") {
			m.evaluate(part)
		}
	}
	return rest
}

func (m *machine) declarations(c code) {
	for _, part := range splitDeclarations(c) {
		target, source, hasValue := part.cut("=")
		v := null()
		if hasValue {
			v = m.evaluate(source)
		}
		m.bind(target[:min(1, len(target))], v, m.declare)
	}
}

// splitDeclarations splits at commas, but not at those of a type such as Map<string, string>.
func splitDeclarations(c code) []code {
	var parts []code
	start, depth, inType := 0, 0, false
	for i, n := range c {
		switch {
		case n.is(":") && i-start <= 2, n.is("=") && depth == 0:
			inType = n.is(":")
		case inType && n.is("<"):
			depth++
		case depth > 0 && n.is(">"):
			depth--
		case depth == 0 && n.is(","):
			parts, start, inType = append(parts, c[start:i]), i+1, false
		}
	}
	if start < len(c) {
		parts = append(parts, c[start:])
	}
	return parts
}

func (m *machine) javaScriptIf(c code) code {
	var arms []arm
	for {
		body, rest := cutBody(c.from(2))
		arms = append(arms, m.when(c.at(1).inner, body))
		if c = rest.skip(";"); !c.at(0).is("else") {
			break
		}
		if c = c[1:].skip(";"); !c.at(0).is("if") {
			body, c = cutBody(c)
			arms = append(arms, otherwise(body))
			break
		}
	}
	m.choose(arms)
	return c
}

func (m *machine) javaScriptTry(c code) code {
	var handlers []code
	var final code
	body, c := cutBody(c[1:])
	if c = c.skip(";"); c.at(0).is("catch") {
		if c = c[1:]; c.at(0).is("(") {
			c = c[1:]
		}
		handlers = make([]code, 1)
		handlers[0], c = cutBody(c)
	}
	if c = c.skip(";"); c.at(0).is("finally") {
		final, c = cutBody(c[1:])
	}
	m.try(body, handlers, final)
	return c
}

func (m *machine) javaScriptLoop(head, body code) {
	target, source, isOf := head.skip("const let var").cut("of")
	if !isOf {
		if head.index(";") >= 0 || head.index("in") >= 0 && head.at(0).isOneOf("const let var") {
			m.bind(target[:min(1, len(target))], value{}, m.declare)
			head = nil
		}
		m.repeat(head, body)
		return
	}
	m.each(m.evaluate(source), body, func(item value) {
		m.bind(target, item, m.declare)
		m.nested(body)
	})
}

// javaScriptSwitch takes each case to end where the next one with a body of its own begins.
func (m *machine) javaScriptSwitch(subject value, c code) {
	var arms, fallback []arm
	var labels []value
	isDefault := false
	for c = c.skip(";"); len(c) > 0; {
		label, rest, _ := c.cut(":")
		end := 0
		for end < len(rest) && (!rest[end].isOneOf("case default") || rest.at(end-1).is(".")) {
			end++
		}
		body := rest[:end]
		c, isDefault = rest[end:], isDefault || label.at(0).is("default")
		if labels = append(labels, m.evaluate(label.from(1))); len(body) == 0 {
			continue
		}
		if holds := m.holds(m.listOf(labels...), subject); isDefault {
			fallback = []arm{otherwise(body)}
		} else {
			arms = append(arms, arm{test: func() truth { return holds }, body: body})
		}
		labels, isDefault = nil, false
	}
	if m.choose(append(arms, fallback...)); m.flow == broke {
		m.flow = onward
	}
}

func (m *machine) javaScriptClass(c code) code {
	at := slices.IndexFunc(c, func(n node) bool { return n.is("{") || n.is(";") })
	if at < 0 {
		return nil
	}
	class := m.newObject()
	_, base, _ := c[:at].cut("extends")
	class.class, class.inexact = m.evaluate(base).collection, true
	m.declare(c.at(1).text, class)
	const beforeMember = modifiers + " ; * #"
	for members := c[at].inner.skip(beforeMember); len(members) > 0; members = members.skip(beforeMember) {
		name := members[0].text
		if members.at(1).is("(") {
			class.fields[name], members = m.functionAt(members)
			continue
		}
		var line code
		line, members, _ = members.cut(";")
		if _, source, ok := line.cut("="); ok {
			class.fields[name] = m.evaluate(source)
		}
	}
	return c[at+1:]
}

func (m *machine) javaScriptImport(c code) {
	names, source, _ := c.cut("from")
	module := moduleNamed(source.at(0).text)
	for _, n := range names {
		if n.kind == word && !n.isOneOf("as type") {
			m.declare(n.text, module)
		}
		for _, item := range n.inner.split(",") {
			m.declare(item.at(len(item)-1).text, m.member(module, item.at(0).text))
		}
	}
}

// moduleNamed gives one name to the modules that do the same.
func moduleNamed(name string) value {
	switch name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:"); name {
	case "fs/promises", "fs-extra", "fs-extra/esm", "graceful-fs":
		name = "fs"
	case "path/posix", "pathe", "upath", "@std/path", "jsr:@std/path":
		name = "path"
	case "cross-spawn":
		name = "child_process.spawn"
	case "zx", "zx/globals", "bun", "dax-sh", "@david/dax":
		name = globals
	}
	return unknownVia("", name)
}

// globals is the module whose members have the names that need no import.
const globals = "globalThis"

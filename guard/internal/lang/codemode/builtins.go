package codemode

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// global reads a variable that the program did not declare.
func (m *machine) global(name string) *value {
	switch name {
	case "undefined":
		return undefined
	case "ALL_TOOLS":
		return data
	case "tools", "globalThis", "JSON", "Promise", "String", "Number", "Boolean", "Math", "Array", "Object",
		"Error", "console",
		"text", "image", "audio", "generatedImage", "notify", "exit", "yield_control", "store", "load":
		return &value{kind: kindGlobal, text: name}
	}
	return m.giveUp()
}

func (m *machine) globalMember(owner, name string) *value {
	switch {
	case owner == "tools":
		return &value{kind: kindTool, text: name}
	case owner == "globalThis":
		return m.global(name)
	case strings.Contains(name, "."):
		return m.giveUp()
	}
	return &value{kind: kindGlobal, text: owner + "." + name}
}

func (m *machine) callGlobal(name string, args []*value) *value {
	switch name {
	case "text", "image", "audio", "generatedImage", "notify", "exit", "yield_control", "console.log":
		return data
	case "JSON.stringify":
		if len(args) == 1 && args[0].isKnownString() && m.spend(0, 6*len(args[0].text)) {
			return stringOf(string(quote(args[0].text)))
		}
		if replacer := item(args, 1); replacer.kind == kindUndefined || replacer.kind == kindScalar {
			return m.serialised(item(args, 0))
		}
	case "store":
		return m.serialised(item(args, 1))
	case "Promise.all":
		return m.awaitAll(item(args, 0))
	case "load", "JSON.parse", "String", "Number", "Boolean", "Error", "Array.isArray", "Math.min", "Math.max",
		"Object.keys", "Object.values", "Object.entries", "Promise.allSettled":
		return m.toUnknown(args...)
	}
	return m.giveUp(args...)
}

func (m *machine) awaitAll(promises *value) *value {
	if promises.kind != kindArray {
		return m.toUnknown(promises)
	}
	results := &value{kind: kindArray}
	for _, promise := range m.elements(promises) {
		results.items = append(results.items, awaited(promise))
	}
	return promiseOf(results)
}

// serialised makes a value unknown when the program passes on only a JSON copy of it.
func (m *machine) serialised(v *value) *value {
	unsure := m.unsure
	m.toUnknown(v)
	m.unsure = unsure || m.exhausted
	return data
}

// method calls a method of a string, an array or an unknown value.
func (m *machine) method(owner, name *value, args []*value) *value {
	if !m.spend(0, len(name.text)) || !name.known() {
		return m.giveUp(append(args, owner)...)
	}
	// A second argument becomes the callback's "this", which a built-in callback could change.
	m.unsure = m.unsure || takesCallback(name.text) && len(args) > 1
	var result *value
	switch {
	case owner.kind == kindArray:
		result = m.arrayMethod(owner, name.text, args)
	case owner.kind == kindString && m.spend(0, len(owner.text)):
		result = m.stringMethod(owner, name.text, args)
	case (owner.kind == kindTool || owner.kind == kindFunction) && name.text == "call" && len(args) > 0:
		m.invoke(owner, args[1:])
	}
	if result != nil {
		return result
	}
	// Any other unknown value could be an alias of an array that is taken as known.
	pushes := name.text == "push" && owner.kind == kindData && owner.origin != nil
	m.unsure = m.unsure || !isPure(name.text) && !pushes
	if pushes {
		m.mutated[owner.origin] = replaced
	}
	for _, arg := range args {
		switch {
		case arg.kind == kindFunction && takesCallback(name.text):
			m.callBack(arg.function, data, number)
		case arg.kind == kindFunction && isPure(name.text):
			m.callBack(arg.function)
		default:
			m.toUnknown(arg)
		}
	}
	return m.toUnknown(owner)
}

// isPure matches the methods that change nothing, and call nothing but their
// arguments. Those that hand a callback the array itself are safe because the
// callback cannot change an unknown value and stay understood.
func isPure(method string) bool {
	switch method {
	case "at", "catch", "concat", "endsWith", "entries", "finally", "flat",
		"includes", "indexOf", "join", "match", "padEnd", "padStart", "repeat", "replace", "replaceAll", "slice",
		"split", "startsWith", "substring", "test", "then", "toLowerCase", "toString", "toUpperCase",
		"trim", "trimEnd", "trimStart":
		return true
	}
	return takesCallback(method)
}

func takesCallback(method string) bool {
	switch method {
	case "every", "filter", "find", "flatMap", "forEach", "map", "some":
		return true
	}
	return false
}

// arrayMethod returns the result of an array's method, or nil if it cannot be worked out.
func (m *machine) arrayMethod(array *value, name string, args []*value) *value {
	first := item(args, 0)
	switch {
	case name == "join" && !slices.ContainsFunc(array.items, isNull):
		if first.kind == kindUndefined {
			return m.join(array.items, ",")
		}
		if first.isKnownString() {
			return m.join(array.items, first.text)
		}
	case name == "push" && array.origin != nil:
		m.mutated[array.origin] = replaced
		array.items = append(array.items, args...)
		return data
	case name == "map" || name == "forEach":
		mapped := &value{kind: kindArray}
		for i, element := range m.elements(array) {
			mapped.items = append(mapped.items, m.invoke(first, []*value{element, integer(i), array}))
		}
		if name == "forEach" {
			return undefined
		}
		return mapped
	}
	return nil
}

func isNull(v *value) bool { return v.kind == kindScalar && v.text == "null" }

// stringMethod returns the result of a string's method, or nil if it cannot be worked out.
func (m *machine) stringMethod(text *value, name string, args []*value) *value {
	switch {
	case name == "trim":
		// JavaScript also trims some characters beyond ASCII.
		trimmed := strings.Trim(text.text, " \t\n\v\f\r")
		if trimmed != "" && trimmed[0] < utf8.RuneSelf && trimmed[len(trimmed)-1] < utf8.RuneSelf {
			return stringOf(trimmed)
		}
	case name == "split" && text.known() && len(args) == 1 && args[0].isKnownString() && args[0].text != "":
		array := &value{kind: kindArray}
		for part := range strings.SplitSeq(text.text, args[0].text) {
			if !m.spend(1, 0) {
				return data
			}
			array.items = append(array.items, stringOf(part))
		}
		return array
	}
	return nil
}

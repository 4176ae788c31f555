package codemode

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

type kind uint8

const (
	// kindData is a value that is not known. While the program is understood it
	// cannot be, or hold, a tool, a function of the program or one of its objects.
	kindData kind = iota
	kindUndefined
	// kindScalar is a boolean, null or a small integer, spelled out in text.
	kindScalar
	// kindString has its text, with a mark for each part that is not known.
	kindString
	kindArray
	kindObject
	kindFunction
	// kindGlobal has its path from the global object in text, as "JSON.stringify".
	kindGlobal
	// kindTool has the tool's name in text.
	kindTool
	// kindPromise has in items the one value that awaiting it gives.
	kindPromise
)

type value struct {
	kind   kind
	text   string
	items  []*value
	fields map[string]*value
	// origin is the literal that made an array.
	origin   js.INode
	function *function
}

var (
	data = &value{kind: kindData}
	// number is data that is surely a number, and so names no property but an element.
	number    = &value{kind: kindData}
	undefined = &value{kind: kindUndefined, text: "undefined"}
)

func stringOf(text string) *value { return &value{kind: kindString, text: text} }

func integer(n int) *value { return &value{kind: kindScalar, text: strconv.Itoa(n)} }

func promiseOf(v *value) *value { return &value{kind: kindPromise, items: []*value{awaited(v)}} }

func awaited(v *value) *value {
	if v.kind == kindPromise {
		return v.items[0]
	}
	return v
}

// known reports whether v is a string or scalar that is known in full.
func (v *value) known() bool {
	return v.kind == kindScalar || v.kind == kindString && !strings.Contains(v.text, paths.Variable)
}

func (v *value) isKnownString() bool { return v.kind == kindString && v.known() }

func item(values []*value, i int) *value {
	if i < len(values) {
		return values[i]
	}
	return undefined
}

// toUnknown stops following values. It keeps the text that they hold, which may still reach a tool.
func (m *machine) toUnknown(values ...*value) *value {
	if !m.enter() {
		return data
	}
	defer m.leave()
	for _, v := range values {
		if !m.spend(1, 0) {
			break
		}
		switch v.kind {
		case kindString:
			m.note(v.text)
		case kindArray:
			m.toUnknown(v.items...)
			m.noteAsWords(v.items)
		case kindPromise:
			m.toUnknown(v.items...)
		case kindObject:
			m.unsure = true
			for _, name := range slices.Sorted(maps.Keys(v.fields)) {
				m.toUnknown(v.fields[name])
			}
		case kindFunction, kindGlobal, kindTool:
			m.unsure = true
		}
	}
	return data
}

// giveUp is toUnknown for values that go into a construct that is not modelled.
func (m *machine) giveUp(values ...*value) *value {
	m.unsure = true
	return m.toUnknown(values...)
}

func (m *machine) note(text string) {
	if strings.Trim(text, paths.Variable) != "" && !m.noted[text] && m.spend(1, len(text)) {
		m.noted[text] = true
		m.loose = append(m.loose, text)
	}
}

// noteAsWords notes an array of strings as the command that it may become.
func (m *machine) noteAsWords(items []*value) {
	if len(items) > 1 && !slices.ContainsFunc(items, func(v *value) bool { return v.kind != kindString }) {
		m.note(m.join(items, " ").text)
	}
}

// join converts values to strings and joins them.
func (m *machine) join(values []*value, separator string) *value {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.text
		if v.kind != kindString && v.kind != kindScalar {
			m.toUnknown(v)
			texts[i] = paths.Variable
		}
		if !m.spend(1, len(texts[i])+len(separator)) {
			return data
		}
	}
	return stringOf(strings.Join(texts, separator))
}

// appendJSON writes v as a tool's input.
func (m *machine) appendJSON(out []byte, v *value) []byte {
	if !m.spend(1, len(v.text)) || !m.enter() {
		return append(out, "null"...)
	}
	defer m.leave()
	switch v.kind {
	case kindScalar:
		return append(out, v.text...)
	case kindString:
		m.unsure = m.unsure || !v.known()
		return append(out, quote(v.text)...)
	case kindArray:
		out = append(out, '[')
		for _, element := range v.items {
			out = append(m.appendJSON(out, element), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case kindObject:
		return m.appendObject(out, v.fields)
	}
	m.giveUp(v)
	return append(out, quote(paths.Variable)...)
}

func (m *machine) appendObject(out []byte, fields map[string]*value) []byte {
	out = append(out, '{')
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name].kind != kindUndefined && m.spend(1, len(name)) {
			out = append(append(out, quote(name)...), ':')
			out = append(m.appendJSON(out, fields[name]), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

// quote is JSON.stringify for a string.
func quote(text string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

package makefile

import (
	"math"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// maxArguments is 0 for a name that is no function. Commas in the last argument are plain text.
func maxArguments(function string) int {
	switch function {
	case "strip", "sort", "words", "firstword", "lastword", "dir", "notdir", "suffix", "basename", "wildcard",
		"realpath", "abspath", "value", "eval", "origin", "flavor", "shell", "error", "warning", "info", "guile":
		return 1
	case "findstring", "filter", "filter-out", "word", "addsuffix", "addprefix", "join", "file":
		return 2
	case "subst", "patsubst", "wordlist", "if", "foreach", "let":
		return 3
	case "or", "and", "call", "intcmp":
		return math.MaxInt
	}
	return 0
}

// function calls one of make's own functions, with arguments that are not yet expanded.
func (m *pass) function(name string, arguments []string) string {
	given := len(arguments)
	for len(arguments) < 3 {
		arguments = append(arguments, "")
	}
	switch name {
	case "if", "or", "and":
		return m.choose(name, arguments, given)
	case "foreach":
		return m.foreach(trimSpace(m.expand(arguments[0])), m.expand(arguments[1]), arguments[2])
	case "let":
		return m.let(m.words(m.expand(arguments[0])), m.expand(arguments[1]), arguments[2])
	}
	for i := range given {
		arguments[i] = m.expand(arguments[i])
	}
	if m.stopped() {
		return ""
	}
	if name == "call" {
		return m.call(trimSpace(arguments[0]), arguments[1:given])
	}
	return m.apply(name, arguments[0], arguments[1], arguments[2])
}

func (m *pass) choose(name string, arguments []string, given int) (value string) {
	assumed := len(m.assumed)
	defer func() { m.assumed = m.assumed[:assumed] }()
	if name == "if" {
		if m.holds(arguments[0]) != "" {
			return m.expand(arguments[1])
		}
		return m.expand(arguments[2])
	}
	for _, argument := range arguments[:given-1] {
		if value = m.holds(argument); (value != "") == (name == "or") {
			return value
		}
	}
	return m.expand(trimSpace(arguments[given-1]))
}

func (m *pass) foreach(name, list, body string) string {
	at := len(m.bindings)
	m.bindings = append(m.bindings, binding{name: name})
	words := m.words(list)
	for i, word := range words {
		m.bindings[at].value = asItem(word)
		words[i] = m.expand(body)
	}
	m.bindings = m.bindings[:at]
	if m.stopped() {
		return ""
	}
	return strings.Join(words, " ")
}

func (m *pass) let(names []string, list, body string) string {
	outer := len(m.bindings)
	for i, name := range names {
		value := list
		if i < len(names)-1 {
			value, list = cutWord(list)
		}
		m.bindings = append(m.bindings, binding{name: name, value: value})
	}
	value := m.expand(body)
	m.bindings = m.bindings[:outer]
	return value
}

func (m *pass) call(name string, arguments []string) string {
	if maxArguments(name) > 0 {
		arguments = append(arguments, "", "", "")
		return m.apply(name, arguments[0], arguments[1], arguments[2])
	}
	if m.isBeingCalled(name) {
		m.recursions++
		defer func() { m.recursions-- }()
	}
	outer := len(m.bindings)
	m.bindings = append(m.bindings, binding{name: "0", value: name})
	for i, argument := range arguments {
		m.bindings = append(m.bindings, binding{name: strconv.Itoa(i + 1), value: argument})
	}
	value := m.value(name)
	m.bindings = m.bindings[:outer]
	return value
}

// apply calls a function whose arguments are expanded.
func (m *pass) apply(name, first, second, third string) string {
	switch name {
	case "shell":
		return m.shell(first)
	case "eval":
		m.blind = m.blind || paths.HasMark(first) && isBlankOrUnknown(first)
		m.read(first, m.at, false)
	case "error":
		// An error in a branch that was only guessed says that the guess was wrong.
		m.failed = m.errorsStop && len(m.assumed) == 0
	case "warning", "info":
	case "file":
		return m.file(trimSpace(first))
	case "value", "origin", "flavor":
		return m.describe(name, trimSpace(first))
	case "guile":
		m.notUnderstood()
		return paths.Output
	default:
		return m.textFunction(name, first, second, third)
	}
	return ""
}

// file gives a write by $(file) as the step that does the same.
func (m *pass) file(operation string) string {
	name := strings.TrimLeft(operation, ">")
	if name == operation {
		return paths.Output
	}
	redirect := operation[:len(operation)-len(name)]
	m.addStep(command{source: "echo " + paths.Output + " " + redirect + facts.Quote(trimLeft(name)), at: m.at})
	return ""
}

func (m *pass) describe(function, name string) string {
	value, bound := m.bound(name)
	v, _ := m.find(name, m.scope)
	switch {
	case bound && function == "origin":
		return "automatic"
	case bound:
		v = &variable{parts: []string{value}, simple: true}
	case v == nil && (function == "value" || m.undefined(name) != ""):
		return m.undefined(name)
	case v == nil:
		return "undefined"
	}
	switch {
	case function == "value":
		return v.text()
	case function == "origin":
		return v.origin.String()
	case v.simple:
		return "simple"
	}
	return "recursive"
}

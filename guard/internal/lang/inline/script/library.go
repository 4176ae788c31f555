package script

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// library follows a call of something that the file does not define. The callee's text says what that is.
func (m *machine) library(callee value, a arguments) value {
	if v, ok := m.pathFunction(callee.text, a); ok {
		return v
	}
	if v, ok := m.builtin(callee, a); ok {
		return v
	}
	name := callee.text[strings.LastIndexByte(callee.text, '.')+1:]
	if v, ok := m.commandLineFunction(callee, name, a); ok {
		return v
	}
	if m.processCall(callee.text, a) {
		m.callBack(a)
		return value{}
	}
	if v, ok := m.fileCall(callee, name, a); ok {
		return v
	}
	result := m.databaseCall(callee, name, a)
	if name == "command" && a.at(0).kind == text {
		result.unchosen = !m.mayBeChosen(wordlist.First(a.at(0).text))
	}
	if !result.unchosen && !takesHandler(name, a.at(0)) {
		inTest := m.inTest
		m.inTest = inTest || wordlist.Has(testCalls, name)
		m.callBack(a)
		m.inTest = inTest
	}
	return result
}

// takesHandler reports whether a call is given a function that runs when someone asks for it, as a
// server's do, and not because the script runs.
func takesHandler(name string, first value) bool {
	const ownEvents = "open connect connected ready listening data line end finish close exit error"
	switch {
	case wordlist.Has("get post put patch delete all use route", name):
		return strings.HasPrefix(first.text, "/")
	case wordlist.Has("on once addEventListener", name):
		return !wordlist.Has(ownEvents, first.text)
	}
	return wordlist.Has("createServer serve handle tool registerTool setRequestHandler subscribe task", name)
}

// builtin follows the functions that pass a value on or end the program, and reports whether the callee is one.
func (m *machine) builtin(callee value, a arguments) (value, bool) {
	switch first := a.at(0); callee.text {
	case "require", "import":
		return moduleNamed(first.String()), true
	case "module.createRequire":
		return value{text: "require"}, true
	case "str", "String", "textwrap.dedent", "sqlalchemy.text", "sqlalchemy.sql.text",
		"psycopg2.sql.SQL", "psycopg.sql.SQL":
		return inheritContent(textOf(first.String()), first), true
	case "list", "tuple", "set", "sorted", "Set", "Array.from", "util.promisify", "Object.freeze", "Promise.all":
		if first.kind == none {
			first = m.listOf()
		}
		return first, true
	case "shlex.split":
		if strings.ContainsAny(first.text, `"'\`) {
			return first, true
		}
		return m.split(textOf(first.String()), arguments{}), true
	case "shlex.quote", "JSON.stringify":
		if !first.isText() {
			return inheritContent(value{}, first), true
		}
		return textOf(facts.Quote(first.text)), true
	case "shlex.join":
		return textOf(quoteAll(first.words())), true
	case "typer.Option", "typer.Argument":
		return a.get(0, "default"), true
	case "len":
		return m.member(first, "length"), true
	case "bool", "Boolean":
		return m.truth(first).value(), true
	case "dict":
		made := m.newObject()
		m.merge(made, first)
		m.merge(made, a.named)
		return made, true
	case "Object.keys", "Object.values", "Object.entries":
		return m.entries(first, strings.TrimPrefix(callee.text, "Object.")), true
	case "os.getenv", "Deno.env.get":
		return m.environment(first.text), true
	case "os.chdir", "contextlib.chdir", "process.chdir", "Deno.chdir", "cd", "shelljs.cd", "$.cwd":
		m.changeDir(first)
	case "sys.exit", "exit", "quit", "os._exit", "process.exit", "Deno.exit":
		m.flow = exited
	default:
		return value{}, false
	}
	return value{}, true
}

func (m *machine) changeDir(to value) {
	if dir := to.String(); paths.IndexMark(dir) == 0 {
		m.dir = paths.Output
	} else {
		m.dir = joinPath(m.dir, dir)
	}
}

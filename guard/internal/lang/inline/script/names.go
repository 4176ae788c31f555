package script

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// named returns what a word stands for.
func (m *machine) named(name string) value {
	if found := m.scope.find(name); found != nil {
		return found.value
	}
	switch name {
	case "True", "true", "False", "false":
		return boolOf(name[0]|0x20 == 't')
	case "None", "null", "undefined":
		return null()
	case "__name__":
		return textOf("__main__")
	case "__file__", "__filename":
		return textOf(m.file)
	case "__dirname":
		return textOf(parentOf(m.file))
	}
	if '0' <= name[0] && name[0] <= '9' {
		return value{kind: number, text: name}
	}
	return m.globalNamed(name)
}

// unknownVia is an unknown value, with the end of the way to it.
func unknownVia(way, step string) value {
	const longest = 128
	way += step[max(0, len(step)-longest):]
	return value{text: way[max(0, len(way)-longest):]}
}

func (m *machine) member(v value, name string) value {
	switch v.kind {
	case object:
		found := v.option(name)
		if found.kind == function {
			found.self = v.collection
		}
		if found == (value{}) {
			return unknownVia(".", name)
		}
		return found
	case list:
		if (name == "length" || name == "size") && !v.inexact && (v.ofArguments || len(v.items) > 0) {
			return numberOf(len(v.items))
		}
	case text, filePath:
		return m.pathMember(v, name)
	case flags:
		return m.flag(name)
	case unknown:
		return m.libraryMember(v, name)
	case none:
		return v
	case boolean, number, function:
	}
	return value{}
}

// libraryMember knows the values that say where the script is, and what it was given.
func (m *machine) libraryMember(v value, name string) value {
	if v.text == globals {
		return m.globalNamed(name)
	}
	if wordlist.Has("default promises posix", name) && !m.python {
		return v
	}
	next := unknownVia(v.text+".", name)
	next.about, next.shown, next.unchosen = v.about, v.shown, v.unchosen
	switch strings.TrimPrefix(next.text, "Bun.") {
	case "sys.argv":
		return m.argumentList(m.file)
	case "process.argv", "argv":
		return m.argumentList("node", m.file)
	case "Deno.args":
		return m.argumentList()
	case "sys.executable":
		return textOf("python3")
	case "process.execPath":
		return textOf("node")
	case "import.meta.url":
		return textOf(fileScheme + m.file)
	case "import.meta.filename", "import.meta.path":
		return textOf(m.file)
	case "import.meta.dirname", "import.meta.dir":
		return textOf(parentOf(m.file))
	case "os.sep", "os.path.sep", "path.sep":
		return textOf("/")
	case "os.pardir", "os.path.pardir":
		return textOf("..")
	case "os.curdir":
		return textOf(".")
	}
	if wordlist.Has("os.environ process.env Bun.env", v.text) {
		return m.environment(name)
	}
	if name == "argv" && strings.HasPrefix(v.text, "yargs") {
		return value{kind: flags}
	}
	return next
}

func (m *machine) globalNamed(name string) value {
	if name == "argv" && !m.python {
		// This is zx's.
		return value{kind: flags}
	}
	return unknownVia("", name)
}

// environment knows only the variables that name a usual place.
func (m *machine) environment(name string) value {
	switch name {
	case "HOME", "USERPROFILE":
		return textOf("~")
	case "PWD":
		return textOf(m.start)
	case "get":
		return value{text: "os.getenv"}
	}
	return value{}
}

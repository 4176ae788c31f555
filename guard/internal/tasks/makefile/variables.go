package makefile

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// origin is where a variable was set. A later one in this list wins.
type origin uint8

const (
	fromDefault origin = iota
	fromEnvironment
	fromFile
	// fromForcedEnvironment is the environment under -e.
	fromForcedEnvironment
	fromCommandLine
	fromOverride
)

func (o origin) String() string {
	return [...]string{"default", "environment", "file", "environment override", "command line", "override"}[o]
}

// export is what a makefile says of passing a variable to its recipes.
type export uint8

const (
	exportUnsaid export = iota
	exportAlways
	exportNever
)

type variable struct {
	// parts make up the value, with a space between them. So a long run of += takes linear time.
	parts []string
	// simple says that the value is already expanded.
	simple bool
	// appends says that it is a target's +=, which adds to the value from outside that target.
	appends bool
	origin  origin
	export  export
	at      facts.Place
	// inUse counts the expansions of it that are under way.
	inUse int
}

func (v *variable) text() string {
	if len(v.parts) > 1 {
		v.parts = []string{strings.Join(v.parts, " ")}
	}
	return v.parts[0]
}

// scope holds the global variables, or those of a target, which its prerequisites inherit.
type scope struct {
	names map[string]*variable
	outer *scope
	// env is the environment of its recipes, once that is worked out, if it is the same for all of them.
	env *environment
}

// binding is an argument of $(call), or the variable of $(foreach).
type binding struct{ name, value string }

// variables are all that a reference may name.
type variables struct {
	global, scope *scope
	bindings      []binding
	// recursions counts the functions that are being called from within themselves.
	recursions int
	// blind says that a makefile was not seen, and may set any variable.
	blind bool
	// setElsewhere has the variables that a branch sets which was left out on a guess, or that a recipe insists on.
	setElsewhere map[string]bool
	// foundEmpty lists the variables that were empty in the current recipe line.
	foundEmpty   []string
	exportAll    bool
	recipePrefix byte
}

func newVariables() variables {
	global := &scope{names: map[string]*variable{}}
	return variables{global: global, scope: global, setElsewhere: map[string]bool{}, recipePrefix: '\t'}
}

// find returns a variable and the scope that has it, or nil.
func (m *pass) find(name string, from *scope) (*variable, *scope) {
	for s := from; s != nil && m.spend(0); s = s.outer {
		if v, ok := s.names[name]; ok {
			return v, s
		}
	}
	v := m.predefined(name)
	if v != nil {
		m.global.names[name] = v
	}
	return v, m.global
}

func (m *pass) assign(into *scope, a assignment) {
	name := trimSpace(m.expand(a.name))
	old, owner := m.find(name, into)
	// TMPDIR is set on some systems only, and a makefile that has a default for it means that.
	if name == "TMPDIR" && old != nil && old.origin == fromEnvironment && old.simple {
		old = nil
	}
	v := &variable{origin: a.origin, export: a.export, at: m.at}
	if old != nil && a.export == exportUnsaid {
		v.export = old.export
	}
	if isSecret(name, m.at) && a.value != "" && !strings.Contains(a.value, "$(") {
		a.value = nonEmpty
	}
	adds := a.operator == "+=" && old != nil && owner == into
	switch {
	case a.operator == "!=":
		a.value, v.simple = m.shell(m.expand(a.value)), true
	case a.operator[0] == ':' || adds && old.simple:
		a.value, v.simple = m.expand(a.value), true
	}
	switch {
	case old != nil && (old.origin > a.origin && (owner == into || old.origin < fromOverride) || a.operator == "?="):
		if owner == into {
			old.export = v.export
		}
		return
	case a.operator == undefineDirective:
		delete(into.names, name)
		return
	case adds && (len(old.parts) > 1 || old.parts[0] != ""):
		v.parts, v.appends = old.parts, old.appends
	default:
		v.appends = a.operator == "+=" && into != m.global
	}
	if a.value != "" || v.parts == nil {
		v.parts = append(v.parts, a.value)
	}
	into.names[name] = v
	delete(m.setElsewhere, name)
	m.global.env = nil
	if name == ".RECIPEPREFIX" {
		m.recipePrefix = (a.value + "\t")[0]
	}
}

func (m *pass) setExport(names string, to export) {
	if names == "" {
		m.exportAll = to == exportAlways
	}
	for _, name := range m.words(m.expand(names)) {
		v, _ := m.find(name, m.global)
		if v == nil {
			v = &variable{parts: []string{m.undefined(name)}, origin: fromFile}
			m.global.names[name] = v
		}
		v.export = to
	}
}

// isDefined answers ifdef, which does not expand the value.
func (m *pass) isDefined(name string) bool {
	text, bound := m.bound(name)
	if !bound {
		if v, _ := m.find(name, m.scope); v == nil {
			text = m.undefined(name)
		} else if text = v.text(); text == nonEmpty && v.origin == fromEnvironment {
			return true
		}
	}
	if paths.HasMark(text) && isBlankOrUnknown(text) {
		return !m.guess("$("+name+")", "")
	}
	return text != ""
}

// undefined is the value of a variable that was not found.
func (m *pass) undefined(name string) string {
	if m.blind && len(name) > 1 || m.setElsewhere[name] || paths.HasMark(name) {
		return nonEmpty
	}
	return ""
}

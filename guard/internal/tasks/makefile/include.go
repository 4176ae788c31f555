package makefile

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxDependencyLists is how many of the files are read in which a compiler lists an object's headers.
// There is one for each object, and they hold no recipes.
const maxDependencyLists = 8

// makefileName is a makefile as it was named.
type makefileName struct {
	name    string
	missing bool
}

func (m *pass) include(names string, optional bool) {
	for _, word := range m.words(names) {
		matches := []string{word}
		if paths.HasWildcard(word) {
			var known bool
			matches, known = m.glob(word)
			m.blind = m.blind || !known
		}
		for _, name := range matches {
			if isDependencyList(name) {
				if m.dependencyLists++; m.dependencyLists > maxDependencyLists || !m.disk.read(name).Exists() {
					continue
				}
			}
			m.readMakefile(m.findIncluded(name), optional)
		}
	}
}

func isDependencyList(name string) bool { return wordlist.Has(".d .dep .Po .Plo", path.Ext(name)) }

func (m *pass) findIncluded(name string) string {
	if len(m.includeDirs) == 0 || paths.IsAbs(name) || m.disk.read(name).Exists() {
		return name
	}
	for _, dir := range m.includeDirs {
		if m.spend(len(dir)+len(name)) && m.disk.read(dir+"/"+name).Exists() {
			return dir + "/" + name
		}
	}
	return name
}

func (m *pass) readMakefile(name string, optional bool) {
	if m.stopped() {
		return
	}
	if isStdin(name) {
		m.result.Incomplete = m.result.Incomplete || !m.Command.Stdin.Known
		m.read(m.Command.Stdin.Text, m.Command.Place, false)
		return
	}
	file := m.disk.read(name)
	m.makefiles = append(m.makefiles, makefileName{name: targetName(name), missing: !file.Exists()})
	if file.Exists() && file.Knowledge <= facts.Partial {
		m.result.Incomplete = true
	}
	// Where make needs a file that is missing, something else will have put it there first.
	if file.Knowledge <= facts.Partial && (file.Knowledge != facts.Missing || !optional) {
		m.blind = true
	}
	if file.HasText() {
		list := assignment{name: "MAKEFILE_LIST", operator: "+=", value: targetName(name), origin: fromFile}
		m.assign(m.global, list)
		m.read(file.Text, facts.Place{File: file.Path, Line: 1}, true)
	}
}

// isSecret reports whether a variable is a credential from an env file. Its value must stay out of every step.
func isSecret(name string, at facts.Place) bool {
	file := paths.Base(at.File)
	return (strings.HasPrefix(file, ".env") || strings.HasSuffix(file, ".env") || strings.Contains(file, "secret")) &&
		wordlist.AnyWithin("KEY TOKEN SECRET PASS PWD AUTH CREDENTIAL PRIVATE SALT WEBHOOK", strings.ToUpper(name))
}

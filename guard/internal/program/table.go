package program

import (
	"iter"
	"strings"
	"sync"
)

// table is static data, so that a hook pays nothing for it at start-up. Each part has a file of its own.
var table = [...][]Program{
	builtins, fileTools, archivers, textTools, searchTools, editors, gitTools, shells, interpreters, cmdlets,
	wrappers, remoteShells, feeders, containerTools, networkTools, databaseTools, cloudTools, systemTools,
	clusterTools, forgeTools, machineQueries, makeTools, taskRunners, goTools, javascriptTools, nodeTools, pythonTools,
	pythonManagers, rustTools, jvmTools, rubyTools, phpTools, nativeTools, otherToolchains, linters,
}

// Rows yields every row of the table. Tests use it to try each spelling.
func Rows() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for _, part := range table {
			for i := range part {
				if !yield(&part[i]) {
					return
				}
			}
		}
	}
}

// entry is a row, and the first spelling of one of the programs that it describes.
type entry struct {
	row  *Program
	name string
}

var byName = sync.OnceValue(func() map[string]entry {
	index := make(map[string]entry, 1024)
	for row := range Rows() {
		for spellings := range strings.FieldsSeq(row.Names) {
			first, _, _ := strings.Cut(spellings, "|")
			for name := range strings.SplitSeq(spellings, "|") {
				index[name] = entry{row: row, name: first}
			}
		}
	}
	return index
})

// unknownProgram is the row of a program that has none: it accounts for no word.
var unknownProgram Program

// lookup takes a facts.ProgramName.
func lookup(called string) entry {
	index := byName()
	// On Windows, package managers install a program as a batch file of this kind.
	called = strings.TrimSuffix(called, ".cmd")
	if found, ok := index[called]; ok {
		return found
	}
	if found, ok := index[strings.TrimRight(called, "0123456789.")]; ok && found.row.Versioned {
		return found
	}
	return entry{row: &unknownProgram, name: called}
}

// Cmdlet returns the cmdlet that a name in lower case stands for in PowerShell, or "".
func Cmdlet(alias string) string {
	for i := range cmdlets {
		if spellings := spellingsOf(cmdlets[i].Aliases, alias); spellings != "" {
			name, _, _ := strings.Cut(spellings, "|")
			return name
		}
	}
	return ""
}

// spellingsOf returns the item of a list that has this spelling, or "".
func spellingsOf(list, name string) string {
	if name == "" {
		return ""
	}
	for from := 0; ; {
		i := strings.Index(list[from:], name)
		if i < 0 {
			return ""
		}
		start, end := from+i, from+i+len(name)
		from = start + 1
		if start > 0 && !separates(list[start-1]) || end < len(list) && !separates(list[end]) {
			continue
		}
		if strings.ContainsAny(name, "| \t\n") {
			return ""
		}
		for start > 0 && list[start-1] > ' ' {
			start--
		}
		for end < len(list) && list[end] > ' ' {
			end++
		}
		return list[start:end]
	}
}

func separates(c byte) bool { return c <= ' ' || c == '|' }

// spellingsStarting returns the first item of a list with a spelling that starts so, in any letter case, or "".
func spellingsStarting(list, start string) string {
	for spellings := range strings.FieldsSeq(list) {
		for name := range strings.SplitSeq(spellings, "|") {
			if len(name) >= len(start) && strings.EqualFold(name[:len(start)], start) {
				return spellings
			}
		}
	}
	return ""
}

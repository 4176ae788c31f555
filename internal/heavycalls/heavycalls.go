// Package heavycalls makes the tool calls that cost the guard the most for their size. Tests hold the guard's
// budget of work against them, and benchmarks time them. None of them is ever run.
package heavycalls

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// The calls are meant for this workspace and home.
const (
	Workspace = "/home/dev/project"
	Home      = "/home/dev"
)

// Call is a tool call, and the files that its conversation wrote before it.
type Call struct {
	Name, Tool string
	// Input is JSON.
	Input string
	Files []File
}

// File is a path below the workspace, and its text.
type File struct{ Path, Text string }

// Write is the input of the call that writes the file.
func (f File) Write() string {
	return `{"file_path":` + Quote(Workspace+"/"+f.Path) + `,"content":` + Quote(f.Text) + `}`
}

// All returns every call. Together they take some 150 MB.
func All() []Call { return slices.Concat(Commands(), Scripts(), Programs(), Tools()) }

// Quote writes a JSON string as the clients do. Unlike rawjson.Quote, it leaves <, > and & as they are.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

// Bash is the call of a command line.
func Bash(name, command string) Call {
	return Call{Name: name, Tool: "Bash", Input: `{"command":` + Quote(command) + `}`}
}

// Numbered repeats unit, with the number of each copy in the place of "№".
func Numbered(unit string, copies int) string {
	if !strings.Contains(unit, "№") {
		return strings.Repeat(unit, copies)
	}
	var text strings.Builder
	for i := range copies {
		text.WriteString(strings.ReplaceAll(unit, "№", strconv.Itoa(i)))
	}
	return text.String()
}

// filled repeats unit as often as size has room for it.
func filled(unit string, size int) string {
	return Numbered(unit, max(1, size/len(strings.ReplaceAll(unit, "№", strconv.Itoa(size/len(unit))))))
}

func nested(open, middle, closing string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(closing, depth)
}

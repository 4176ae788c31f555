// Package toolcall takes the commands and paths out of a tool call's input. It knows a tool by its
// name (tools.go), by a known name behind a prefix (names.go), or else by the shape of its arguments.
// restate.go turns the call of a foreign tool into the commands that would do the same.
package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Request is what a call asks for, before any of it is interpreted.
type Request struct {
	// Name and Input are the call's, or those of the call that a dispatcher passes on.
	Name  string
	Input rawjson.Value
	// BuiltIn says that an agent has a tool of exactly this name, and OwnTool that we know all of its arguments.
	BuiltIn, OwnTool bool

	Kind    facts.Kind
	Scripts []Script
	// Paths have no Abs yet. A Glob is relative to SearchRoot.
	Paths      []facts.Path
	SearchRoot string
	// Workdirs are the directories that the call names to run in.
	Workdirs []string
	// JavaScript is the program of a call in code mode.
	JavaScript string
	// MayBeBlank says that the tool has a use with no command, such as polling.
	MayBeBlank bool
	// MayBeText says that only the name of an argument suggests that Scripts are commands.
	// It is then no fault if they do not parse, or if a command is named in the middle of one.
	MayBeText bool
	// Bookkeeping says that the call only keeps the agent's notes, or polls what it has started.
	Bookkeeping bool
	// Unsure says that the input holds something whose effect is not known.
	Unsure   bool
	Exceeded facts.Limit
}

// Script is a command line, or an argument vector that no shell reads.
type Script struct {
	Source string
	// Argv, if set, is what runs. Source then only shows it.
	Argv    []string
	Dialect facts.Dialect
	// Sniff says that the tool's shell depends on the machine.
	Sniff bool
}

// Read finds what a call asks for. shellTools maps further tool names to the
// argument that holds the command. budget may be nil.
func Read(name string, input []byte, shellTools map[string]string, budget *work.Budget) Request {
	if len(input) > facts.MaxInputBytes {
		return Request{Exceeded: facts.InputBytes}
	}
	budget.Spend(workPerByte * len(input))
	if !rawjson.Valid(input) {
		return Request{Exceeded: facts.InvalidInput}
	}
	r := reader{decoder: decoder{budget: budget}}
	r.read(name, rawjson.Trim(input), shellTools)
	if r.exceeded != facts.WithinLimits {
		return Request{Exceeded: r.exceeded}
	}
	r.Unsure = r.Unsure || r.duplicates || !r.tool.clearable
	return r.Request
}

type reader struct {
	decoder
	Request
	tool tool
	// needsCommand says that the tool is surely a shell, so a call whose command cannot be found is refused.
	needsCommand bool
	// mentions are the commands found in a tool's data. They are checked for protected paths only.
	mentions []Script
	// deletes says that a patch tool was told to delete its file.
	deletes bool
	// plainKeys are some that hold no path. The rows of a table repeat their keys.
	plainKeys []string
}

func (r *reader) read(name string, input rawjson.Value, shellTools map[string]string) {
	r.Name, r.Input = name, input
	if key, ok := shellTools[name]; ok {
		// Such a tool may run its command on any machine, so it is not clearable.
		r.tool, r.needsCommand = tool{kind: facts.ShellTool, commandKeys: squeeze(key)}, true
		r.readShell(input)
		return
	}
	if wordlist.Has(dispatchers, squeeze(name)) {
		name, input = r.dispatched(name, input)
	}
	if _, r.BuiltIn = toolNamed(name); !r.BuiltIn {
		// Some agents hand the arguments of a server's tool on as text.
		input = unquoteJSON(input)
	}
	r.Name, r.Input, r.tool = name, input, identify(name)
	r.Bookkeeping = isBookkeeping(name, input)
	r.needsCommand, r.OwnTool = r.tool.clearable, r.tool.clearable
	switch {
	case strings.TrimPrefix(strings.ToLower(name), "functions.") == "exec" && r.readCodeMode(input):
	case r.tool.kind == facts.ShellTool:
		r.readShell(input)
	default:
		r.readOther(name, input)
	}
}

// dispatchers are the tools through which Cline, Roo, Kilo and Cursor call a tool of an MCP server.
const dispatchers = "usemcptool callmcptool"

// dispatched returns the call that a dispatcher passes on.
func (r *reader) dispatched(name string, input rawjson.Value) (string, rawjson.Value) {
	members := r.members(input)
	inner, arguments := find(members, "toolname"), unquoteJSON(find(members, "arguments"))
	if !inner.IsString() || !arguments.IsObject() {
		return name, input
	}
	if server := find(members, "servername server").Text(); server != "" {
		return "mcp__" + server + "__" + inner.Text(), arguments
	}
	return "mcp__" + inner.Text(), arguments
}

// unquoteJSON returns the list or object that a model wrote into a string. Any other value comes back as it is.
func unquoteJSON(v rawjson.Value) rawjson.Value {
	if inner := rawjson.Trim([]byte(v.Text())); (inner.IsArray() || inner.IsObject()) && rawjson.Valid(inner) {
		return inner
	}
	return v
}

// find returns the value of the first member whose squeezed key is in the list.
func find(members []member, keys string) rawjson.Value {
	i := slices.IndexFunc(members, func(m member) bool { return wordlist.Has(keys, squeeze(m.key)) })
	if i < 0 {
		return nil
	}
	return members[i].value
}

func (r *reader) readCodeMode(input rawjson.Value) bool {
	if input.IsObject() {
		for _, m := range r.members(input) {
			switch m.key {
			case "command", "cmd":
				return false
			case "input", "code":
				input = m.value
			}
		}
	}
	if !input.IsString() {
		return false
	}
	r.Kind, r.JavaScript, r.MayBeBlank = facts.ShellTool, input.Text(), true
	return true
}

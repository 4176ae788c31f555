package policy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

const (
	toolsSection = "tools"
	// maxToolConditions bounds the arguments of one entry, and the patterns of one argument.
	maxToolConditions   = 64
	maxToolPatternBytes = 1024
)

// ToolEntries gives the entries of "tools", the project's last. The caller must not change them.
//
// Deprecated: This is for the guard's own use. Read the entries from [Snapshot.Report].
func (s *Snapshot) ToolEntries() []toolentry.Entry { return s.orDefault().tools.entries }

// tools holds the entries in force, and beside each the field that reports it.
type tools struct {
	entries []toolentry.Entry
	fields  []Field
}

func (l *layer) applyTools(section *node) {
	lists := l.object(section, "deny", "ask", "allow", "clear", "shell")
	for _, effect := range []toolentry.Effect{toolentry.Deny, toolentry.Ask, toolentry.Allow, toolentry.Clear} {
		for _, n := range l.list(lists[string(effect)], maxListItems) {
			if entry, ok := l.toolEntry(n, effect); ok && l.admits(n, &entry) {
				for _, entry.Project = range l.spellings(entry.Project, effect.Stops()) {
					l.addTool(n, entry)
				}
			}
		}
	}
	shells := l.members(lists["shell"])
	if len(shells) > maxListItems {
		l.refuse(lists["shell"], fmt.Sprintf("has more than %d items", maxListItems), "name them with a wildcard")
		return
	}
	for _, n := range shells {
		entry := toolentry.Entry{Effect: toolentry.Shell, Name: strings.TrimSpace(n.key), CommandKey: l.text(n)}
		if entry.CommandKey != "" && l.isToolName(n, entry.Name) {
			l.addTool(n, entry)
		}
	}
}

func (l *layer) admits(n *node, entry *toolentry.Entry) bool {
	if entry.Effect == toolentry.Clear { // It saves a prompt, and lifts no denial.
		return l.mayClear(n, "", entry.String())
	}
	return entry.Effect.Stops() || l.mayRelax(n, "", entry.String())
}

func (l *layer) addTool(n *node, entry toolentry.Entry) {
	t := &l.snapshot.tools
	entry.Source = position(l.source, n.line)
	t.entries = append(t.entries, entry)
	t.fields = append(t.fields, Field{Name: entry.Effect.Field(), Value: entry.String(), Place: l.place(n)})
}

// toolEntry reads a name, or an object with a name or a command. A mistake drops the whole entry, since what is
// left of it would match calls that its author did not mean.
func (l *layer) toolEntry(n *node, effect toolentry.Effect) (toolentry.Entry, bool) {
	entry := toolentry.Entry{Effect: effect}
	l.whole, l.refused = "this entry", false
	defer func() { l.whole = "" }()
	name := n
	var command, arguments *node
	if n.token == json.Delim('{') {
		name = nil
		for _, member := range l.members(n) {
			switch key := fold(member.key); key {
			case "name":
				name = member
			case "arguments":
				arguments, entry.Arguments = member, l.toolArguments(member)
			case "command":
				command = member
			case "project":
				entry.Project = l.toolProject(member)
			case "rule":
				entry.Rule = l.liftedRule(member, effect)
			case "reason":
				entry.Reason = l.reason(member)
			default:
				keys := []string{"name", "arguments", "command", "project", "rule", "reason"}
				l.refuse(member, "is not a known key",
					suggest(key, keys, "remove it; the keys here are "+strings.Join(keys, ", ")))
			}
		}
	}
	for _, member := range n.children {
		// Elsewhere null counts as absent, which here would widen the entry.
		if key := fold(member.key); member.token == nil && (key == "project" || key == "rule") {
			l.refuse(member, "is null", "write a string there, or remove the key")
		}
	}
	switch {
	case command != nil && (name != nil || arguments != nil):
		l.refuse(command, `stands in the place of "name" and "arguments"`, "keep it or them")
	case command != nil:
		entry.Command = l.toolCommand(command, effect)
	case name == nil:
		l.refuse(n, `lacks the key "name" or "command"`, "add one")
	default:
		if entry.Name = l.text(name); entry.Name != "" {
			l.isToolName(name, entry.Name)
		}
	}
	return entry, !l.refused
}

func (l *layer) toolCommand(n *node, effect toolentry.Effect) toolentry.Command {
	text := l.text(n)
	command, cause, repair := toolentry.ParseCommand(text, effect)
	switch {
	case text == "":
	case len(text) > maxToolPatternBytes:
		l.refuse(n, fmt.Sprintf("is longer than %d bytes", maxToolPatternBytes), "shorten it")
	case cause != "":
		l.refuse(n, "holds "+quote(text)+", which "+cause, repair)
	}
	return command
}

func (l *layer) toolProject(n *node) string {
	text := l.text(n)
	project := cleanPath(text)
	switch _, anchored := belowHome(project, l.home); {
	case text == "":
	case !anchored || strings.HasPrefix(project+"/", "~/../"):
		l.refuse(n, "holds "+quote(text)+", which is relative", "write an absolute path, or one that starts with ~/")
	case strings.ContainsAny(project, "*?"):
		l.refuse(n, "holds "+quote(text)+", which is a pattern", "name one directory")
	}
	return project
}

// isToolName refuses what would match no tool, such as a regular expression or a rule of Claude Code's.
func (l *layer) isToolName(n *node, name string) bool {
	isForeign := func(c rune) bool {
		return (c|0x20 < 'a' || c|0x20 > 'z') && !strings.ContainsRune("0123456789_-./:*", c)
	}
	switch {
	case strings.Contains(name, "("):
		l.refuse(n, "holds "+quote(name)+", which is no tool's name",
			`write {"command": "git push *"}, or give "name" and "arguments"`)
	case name == "" || len(name) > toolentry.MaxNameBytes || strings.ContainsFunc(name, isForeign) ||
		strings.Contains(name, ".*"):
		l.refuse(n, "holds "+quote(name)+", which is no tool's name",
			`write one name (its only wildcard is *), or {"command": "..."} for a shell command`)
	case strings.HasPrefix(fold(name), "mcp__") && strings.Count(name, "__") == 1 && !strings.Contains(name, "*"):
		l.refuse(n, "holds "+quote(name)+", which names a server and no tool", "write "+quote(name+"__*"))
	default:
		return true
	}
	return false
}

func (l *layer) toolArguments(object *node) []toolentry.Argument {
	if len(object.children) > maxToolConditions {
		l.refuse(object, fmt.Sprintf("has more than %d items", maxToolConditions), "shorten it")
		return nil
	}
	if slices.ContainsFunc(object.children, func(n *node) bool { return n.token == nil }) {
		l.refuse(object, "holds a null", "write a pattern there, or remove that argument")
	}
	var arguments []toolentry.Argument
	for _, n := range l.members(object) {
		argument, values := toolentry.Argument{Key: strings.TrimSpace(n.key)}, []*node{n}
		if n.token == json.Delim('[') {
			if values = l.list(n, maxToolConditions); len(n.children) == 0 {
				l.refuse(n, "is an empty list", "put a pattern in it")
			}
		}
		for _, value := range values {
			pattern := fmt.Sprint(value.token)
			if _, nested := value.token.(json.Delim); nested || value.token == nil {
				l.refuse(value, "needs a string, a number or a boolean", `name a nested argument as "outer.inner"`)
			} else if len(pattern) > maxToolPatternBytes {
				l.refuse(value, fmt.Sprintf("is longer than %d bytes", maxToolPatternBytes), "shorten it with a *")
			}
			argument.Patterns = append(argument.Patterns, strings.TrimSpace(pattern))
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

// without leaves out the entries that stop a call under one of these rules.
func (t tools) without(rules []string) tools {
	return t.filter(func(e *toolentry.Entry, _ *Field) bool {
		return !e.Effect.Stops() || !Names(rules, e.Effect.Field())
	})
}

// filter gives a copy with the entries to keep. keep may change the copy.
func (t tools) filter(keep func(*toolentry.Entry, *Field) bool) tools {
	rest, n := tools{entries: make([]toolentry.Entry, len(t.entries)), fields: make([]Field, len(t.fields))}, 0
	for i := range t.entries {
		if rest.entries[n], rest.fields[n] = t.entries[i], t.fields[i]; keep(&rest.entries[n], &rest.fields[n]) {
			n++
		}
	}
	return tools{entries: rest.entries[:n], fields: rest.fields[:n]}
}

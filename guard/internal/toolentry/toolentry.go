// Package toolentry matches the entries of a policy's "tools" with calls.
package toolentry

import (
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Effect is the list that an entry stands in.
type Effect string

// The effects.
const (
	Deny  Effect = "deny"
	Ask   Effect = "ask"
	Allow Effect = "allow"
	Clear Effect = "clear"
	Shell Effect = "shell"
)

// Stops reports whether the entry keeps a call from running.
func (e Effect) Stops() bool { return e == Deny || e == Ask }

// Field is the list's path in policy.json. For a list that stops calls, it is the rule's id too.
func (e Effect) Field() string { return "tools." + string(e) }

// Entry is what a policy says of some tools.
type Entry struct {
	Effect Effect
	// Name may hold wildcards.
	Name string
	// Arguments must all match.
	Arguments []Argument
	// Command stands in the place of Name and Arguments, and is about the shell of any agent.
	Command Command
	// Project limits the entry to one workspace. It is absolute, or starts with "~".
	Project string
	// Rule limits an Allow to lifting one rule.
	Rule   string
	Reason string
	// CommandKey is the argument that holds the command of a Shell.
	CommandKey string
	// Source is the file and the line.
	Source string
}

// Argument asks that a value fit one of some patterns.
type Argument struct {
	// Key has a dot before the key of a nested value.
	Key      string
	Patterns []string
}

// String gives the entry on one line.
func (e *Entry) String() string {
	text := e.Name
	if e.Command.Text != "" {
		text = "`" + e.Command.Text + "`"
	}
	for _, a := range e.Arguments {
		text += " " + a.Key + "=" + strings.Join(a.Patterns, "|")
	}
	if e.CommandKey != "" {
		text += " runs " + strconv.Quote(e.CommandKey)
	}
	if e.Rule != "" {
		text += " despite " + e.Rule
	}
	if e.Project != "" {
		text += " in " + e.Project
	}
	return text
}

// isExact reports whether an entry that fits a call spells it out, and so is as good as the user's consent to it.
// What a file tool writes is no part of that. A name with arguments counts only beside a Rule.
func (e *Entry) isExact(input rawjson.Value, isFileTool bool) bool {
	if e.Command.Text != "" {
		return !e.Command.hasWildcard()
	}
	exact := e.Rule != "" && len(e.Arguments) > 0 && !strings.Contains(e.Name, "*")
	for _, a := range e.Arguments {
		exact = exact && !strings.Contains(strings.Join(a.Patterns, ""), "*")
	}
	if !isFileTool {
		input.Members(func(name []byte, _ rawjson.Value) {
			exact = exact && slices.ContainsFunc(e.Arguments, func(a Argument) bool {
				outer, _, _ := strings.Cut(a.Key, ".")
				return squeeze(outer) == squeeze(string(name))
			})
		})
	}
	return exact
}

// fitsArguments reports whether the input has the entry's arguments. Of several values, such as a list's, one is enough
// to stop a call, and all are needed to let it go.
func (e *Entry) fitsArguments(input rawjson.Value, budget *work.Budget) bool {
	for _, a := range e.Arguments {
		budget.Spend(workPerComparison + len(input))
		values := a.values(input)
		fits := func(value string) bool {
			budget.Spend(len(a.Patterns) * (workPerComparison + len(value)))
			// A value that a program computes may be anything.
			if paths.HasMark(value) {
				return e.Effect.Stops()
			}
			if !e.Effect.Stops() && climbs(value) {
				return slices.Contains(a.Patterns, value) || slices.Contains(a.Patterns, "*")
			}
			return slices.ContainsFunc(a.Patterns, func(pattern string) bool { return like(pattern, value) })
		}
		misses := func(value string) bool { return !fits(value) }
		if !slices.ContainsFunc(values, fits) || !e.Effect.Stops() && slices.ContainsFunc(values, misses) {
			return false
		}
	}
	return true
}

// climbs reports whether a path leaves the directory that it starts in, which "docs/*" does not mean.
//
//go:noinline
func climbs(value string) bool {
	return strings.Contains(value, "../") || strings.Contains(value, `..\`) || strings.HasSuffix(value, "/..")
}

// spellsOut reports whether the entry speaks for a shell command. A name alone does not, or "Bash" in a list
// would turn off every rule. Nor does "git push *" speak for a second command that follows the push.
func (e *Entry) spellsOut(input rawjson.Value, command string) bool {
	isSimple := !strings.ContainsAny(command, shellSyntax)
	for _, a := range e.Arguments {
		if values := a.values(input); !slices.Contains(values, command) && strings.Join(values, " ") != command {
			continue
		}
		if isSimple || slices.Contains(a.Patterns, command) || e.Effect == Allow && slices.Contains(a.Patterns, "*") {
			return true
		}
	}
	return false
}

// values gives the text of each value under the key, with lists opened.
func (a Argument) values(input rawjson.Value) []string {
	found := []rawjson.Value{input}
	for key := range strings.SplitSeq(a.Key, ".") {
		key = squeeze(key)
		var inner []rawjson.Value
		for _, object := range found {
			object.Members(func(name []byte, value rawjson.Value) {
				switch {
				case squeeze(string(name)) != key:
				case value.IsArray():
					for _, item := range value.Items() {
						inner = append(inner, item)
					}
				case value.Present():
					inner = append(inner, value)
				}
			})
		}
		found = inner
	}
	values := make([]string, len(found))
	for i, value := range found {
		if values[i] = string(value); value.IsString() {
			values[i] = value.Text()
		}
	}
	return values
}

// like matches in any letter case. A "*" stands for any text.
func like(pattern, text string) bool {
	return wordlist.Match(strings.ToLower(pattern), strings.ToLower(strings.TrimSpace(text)))
}

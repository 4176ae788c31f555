package sql

import (
	"iter"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Locate returns the number and the text of the line at which a script's worst statement starts.
// For a harmless script that is its first line.
func (r Reader) Locate(script string) (number int, line string) {
	start := 0
	if harms := r.HarmOf(script); harms != 0 {
		// The harms are declared from the worst down.
		worst := harms & -harms
		r.read(script, func(s statement, found Harm) {
			if found&worst != 0 {
				start, worst = len(script)-s[0].fromEnd, 0
			}
		})
	}
	before := script[:strings.LastIndexByte(script[:start], '\n')+1]
	line, _, _ = strings.Cut(script[start:], "\n")
	return 1 + strings.Count(before, "\n"), strings.TrimSpace(line)
}

// Include returns the file that a command tells a client to run, or "". Its name is relative to the
// working directory, unless besideScript is set.
func Include(command string) (name string, besideScript bool) {
	word, rest := cutWord(command)
	switch {
	case strings.HasPrefix(command, "@@"):
		rest, besideScript = command[2:], true
	case strings.HasPrefix(command, "@"):
		rest = command[1:]
	case wordlist.Has(`\ir \include_relative`, word):
		besideScript = true
	case !wordlist.Has(`\i \include source \. .read :r !source`, word):
		return "", false
	}
	name = strings.Trim(rest, " \t'\"")
	if !strings.ContainsAny(name, "./") || word == "source" && strings.ContainsAny(name, " ,(") {
		// A column may be called "source", and a variable starts with "@".
		return "", false
	}
	return name, besideScript
}

// SwitchesDatabase reports whether a command moves a client to another database.
func SwitchesDatabase(command string) bool {
	word, _ := cutWord(command)
	return wordlist.Has(`\c \connect \u \r use connect :connect attach .open`, word)
}

// Commands yields the parts of each line of a text, such as the two of "USE shop; source reset.sql". It leaves
// a line after a part with a comment or an open string, where a semicolon may be only text.
func Commands(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			for command := range strings.SplitSeq(line, ";") {
				if !yield(strings.TrimSpace(command)) {
					return
				}
				isOpen := strings.Count(command, "'")%2 == 1 || strings.Count(command, `"`)%2 == 1
				if isOpen || wordlist.AnyWithin(`-- # /* // \' \"`, command) {
					break
				}
			}
		}
	}
}

// cutWord gives the first word in lower case. A name in backticks needs no blank before it.
func cutWord(command string) (word, rest string) {
	end := strings.IndexAny(command, " \t`")
	if end < 0 {
		end = len(command)
	}
	return strings.ToLower(command[:end]), command[end:]
}

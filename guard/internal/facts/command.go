package facts

import "slices"

// Dialect is the language of a command line.
type Dialect uint8

// The dialects.
const (
	POSIX Dialect = iota
	PowerShell
	Cmd
)

// Command is one simple command that the call may run.
//
// A wrapper and what it runs are both listed, the wrapper first: "sudo -u pg
// psql -c X" gives "sudo -u pg", with Wraps set, and then "psql -c X".
type Command struct {
	// Called is ProgramName of Name. It is empty where there are only
	// assignments or redirections, and holds a mark where the name is unknown.
	Called string
	// Program is the first name that the program table has for Called, so "rm" for "grm".
	// For a program with no row it is Called.
	Program string
	Name    Word
	Args    []Word
	Invocation
	// Env holds the assignments written before this command or its wrappers.
	// A plain assignment, or an export, is a command of its own that has them here.
	Env []Assignment
	// Exported holds the variables that earlier parts of the call exported.
	Exported  []Assignment
	Redirects []Redirect
	Stdin     Stdin
	// Dir is the resolved directory in which it runs. It may hold a mark.
	Dir string
	// DirIfCdFails is where it runs if an earlier, unchecked cd failed, or "".
	DirIfCdFails string
	// After is the latest command that has surely run if this one does, or nil. Of a chain or a pipeline that has ended
	// only the first counts, and none of a branch or a subshell. AfterSuccess says that it also succeeded.
	After        *Command
	AfterSuccess bool
	// AtAnyTime says that it runs in the background or in a while loop, so long after the commands before it.
	AtAnyTime bool
	// Via names the wrappers and shells around it, outermost first.
	Via []string
	// Wraps says that what this command runs is listed after it. Where that is
	// given by its last words, Args holds only those before them.
	Wraps bool
	// Feeder is the xargs, parallel or find that supplies its paths.Item marks.
	Feeder *Command
	// Remote says that it runs on another machine or in a container.
	Remote bool
	// Isolated says that it runs in a new container with nothing mounted.
	Isolated bool
	// Guessed says that it was picked out of the arguments of an unknown
	// program, or out of text that did not parse, and may never run.
	Guessed bool
	Origin  Origin
	Dialect Dialect
	// Code is the inline program of an interpreter, or nil.
	Code *Code
	// Raw is the source text, for messages.
	Raw string
	// Place is where it stands in a script or a task that the call runs.
	Place Place
	// InScratchRepository says that a followed file runs Git in a clone of its own making, or in a place
	// that it computes. Nothing is known to be lost by a discard there.
	InScratchRepository bool
}

// Followed reports whether the command was found in a file, and not in the call's own text.
func (c *Command) Followed() bool { return c.Place.File != "" }

// Origin is the kind of text in which a command was found.
type Origin uint8

// The origins.
const (
	FromShell Origin = iota
	// FromRawText is text that did not parse, or a heredoc not known to be data.
	FromRawText
	// FromInterpreter is the inline program of an interpreter.
	FromInterpreter
)

// Assignment sets one variable.
type Assignment struct {
	Name  string
	Value Word
}

// Redirect is a redirection from or to a file. Heredocs, here-strings and
// copies of a descriptor are not listed.
type Redirect struct {
	Target Word
	Writes bool
	// Appends says that a write keeps what the file held.
	Appends bool
}

// Stdin is what is known of a command's standard input.
type Stdin struct {
	// Known says that Text is the input: a heredoc, a here-string, or the output
	// of echo, printf or cat of those. Text may hold marks.
	Known bool
	Text  string
	// From is the command before this one in a pipeline, or nil.
	From *Command
	// Sole says that From is all that the pipeline runs in that place, and no part of a group.
	Sole bool
}

// Code is a program given to an interpreter as an argument or on its input.
type Code struct {
	// Language is "python", "javascript", "ruby", "perl", "php", "lua" or "awk".
	Language Language
	Text     string
	// Strings are its string literals, unescaped.
	Strings []string
	// Bare is Text with comments removed and every string literal emptied.
	Bare string
}

// Getenv returns the value that the call gives a variable for this command.
func (c *Command) Getenv(name string) (Word, bool) {
	for _, list := range [...][]Assignment{c.Env, c.Exported} {
		for i := len(list) - 1; i >= 0; i-- {
			if list[i].Name == name {
				return list[i].Value, true
			}
		}
	}
	return Word{}, false
}

// Follows reports whether an earlier command has surely run if c does, and whether it has surely succeeded.
func (c *Command) Follows(earlier *Command) (ran, succeeded bool) {
	for ; c.After != nil; c = c.After {
		if c.After == earlier {
			return true, c.AfterSuccess
		}
	}
	return false, false
}

// Through reports whether the command runs inside the named wrapper.
//
//go:noinline
func (c *Command) Through(wrapper string) bool { return slices.Contains(c.Via, wrapper) }

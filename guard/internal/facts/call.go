// Package facts holds what one reading of a tool call yields. Every stage of
// the guard works from these, and none reads the input again.
//
// The helpers that are called all over the guard are not inlined, which keeps the module small.
package facts

import "github.com/interlock-dev/interlock/guard/internal/work"

// Kind is what a tool does.
type Kind uint8

// The kinds of tool.
const (
	// UnknownTool has its path-like values in Paths. Commands holds a command that it stores or
	// explains, for the protection stages only. One that it would run makes it a ShellTool.
	UnknownTool Kind = iota
	// ShellTool runs commands. Code mode is one too, and may also have Paths.
	ShellTool
	ReadTool
	// SearchTool is grep, glob or a directory listing.
	SearchTool
	WriteTool
	PatchTool
)

// Path is a file that a tool names outside any command line.
type Path struct {
	// Text is as given; Abs is resolved.
	Text, Abs string
	Access    Access
	// Glob says that it is a pattern. Abs is then below the directory searched.
	Glob bool
	// Search is set for a tool that searches the content.
	Search ToolSearch
}

// ToolSearch is how much a search tool shows of a file.
type ToolSearch struct {
	// NamesOnly says that it shows which files match, or how often, and no line.
	NamesOnly bool
	// Pattern matches every line that it shows. It is empty if that is not sure.
	Pattern     string
	IgnoresCase bool
}

// Call is one tool call, read as if run in one directory.
type Call struct {
	// Tool is the name on the wire.
	Tool string
	Kind Kind
	// Source is the command line, or the program in code mode.
	Source string
	// Dir is the resolved directory in which the call starts.
	Dir   string
	Paths []Path
	// Commands is every simple command that may run, in order: those of
	// substitutions, called functions, traps and nested shells too.
	Commands []*Command
	Gaps     []Gap
	// Understood says that Commands and Paths are all that the call does: there is
	// no gap, no unknown or guessed word, no function, trap or background job, and
	// no input field that changes how it runs. Globs may remain, and so may
	// the items that a Feeder supplies as arguments.
	Understood bool
	// Complete is Understood, except that an argument or a variable may hold a mark for what a listed command prints.
	Complete bool
	// HasUnknownText says that such a mark may stand for more than the id of a commit.
	HasUnknownText bool
	// Bookkeeping is the name of a tool that only keeps the agent's notes or polls what it has started, or "".
	Bookkeeping string
	// Expands says that the shell computes some text: a variable, a substitution or a heredoc.
	Expands bool
	// ReadsStatus says that the call uses "$?", for which the reader puts a stand-in.
	ReadsStatus bool
	// LooseHeredoc says that a heredoc is not surely plain data: its delimiter is
	// unquoted, so that the shell reads its text, or its command is part of a pipeline.
	LooseHeredoc bool
	// NextDirs are the directories in which it may leave the shell.
	NextDirs []string
	// Bodies are the scripts and SQL files that it runs, and of each manifest the recipes that it runs.
	Bodies []File
	// Unfollowed says that one of those is there and was not read to its end, so the call is never cleared.
	Unfollowed bool
	// Written holds what the call puts into files on this machine, by resolved path, where it spells that out.
	Written map[string]Written
	// Exceeded is the budget at which reading stopped, if any.
	Exceeded Limit
	// Work pays for searches through Commands. It may be nil.
	Work *work.Budget
}

// Pending is what the earlier calls of the same reply do, which the disk does not show yet.
type Pending struct {
	Commands []*Command
	// Written holds the resolved paths that file tools change.
	Written []string
	// HasUnknownEffects says that one of the calls may do more than that.
	HasUnknownEffects bool
}

// Written is text that a call puts into a file.
type Written struct {
	// Text may hold marks.
	Text string
	// Appended says that it comes after whatever the file held before the call.
	Appended bool
}

package facts

// Access is what a tool or a program does with a path.
type Access uint8

// The kinds of access. A file tool uses Unspecified, List, Query, Read, Write and DeleteTree.
const (
	// Unspecified may be anything.
	Unspecified Access = iota
	// Enter works in a directory, and shows nothing of it.
	Enter
	// List shows names and attributes, and no content.
	List
	// Query shows what is recorded about a path, such as its status in Git.
	Query
	// Read shows or copies the content of a file.
	Read
	// Search reads a file, or all that lies below a directory.
	Search
	// Select is a pattern that picks the files which a search reads.
	Select
	// Use hands a file, such as a key, to a program that needs it and does not show it.
	Use
	// Build is a development tool's work on a part of the project. It may run the code that is there.
	Build
	// Reformat is like Build, but may also print or rewrite the files.
	Reformat
	// MakeDir creates a directory.
	MakeDir
	// Touch creates a file or changes its attributes, and keeps its content.
	Touch
	// Append adds to the end of a file.
	Append
	// Write replaces the content of a file.
	Write
	// WriteInto puts files into a directory, or replaces the path if that is a file.
	WriteInto
	// Move takes a path away, with all that lies below it, and keeps it elsewhere.
	Move
	// Delete removes one name.
	Delete
	// DeleteTree removes a path with all that lies below it.
	DeleteTree
	// DeleteMatches removes the files below a path that a search picks.
	DeleteMatches
)

// Writes reports whether the access puts content at the path.
func (a Access) Writes() bool { return a == Append || a == Write || a == WriteInto }

// Removes reports whether the access takes the path, or something below it, away.
func (a Access) Removes() bool {
	return a == Move || a == Delete || a == DeleteTree || a == DeleteMatches
}

// Effect is one thing that a command does with one path.
type Effect struct {
	Access Access
	// Path is relative to Command.Dir, even if an option moved the program to another directory.
	Path Word
	// From is the file that a write copies, or "".
	From string
	// Names narrow a delete to the files that match one of these patterns.
	Names []string
	// Maybe says that the word need not be this path: it could be a revision, or
	// the path could be a guess at where a file will arrive.
	Maybe bool
	// Fills says that a write to a directory brings files which the command does not name, as an archive does.
	Fills bool
	// Implied says that no word names the path. It is the directory in which the program works.
	Implied bool
	// Redirect says that the shell opens the file, and not the program.
	Redirect bool
	// SparesGit says that a delete leaves .git out.
	SparesGit bool
}

// Package program says what a command's words mean. One table describes each
// program, one parser reads its options, and the result is a facts.Invocation.
//
// A row says what a program is, and never what is forbidden. The package knows no rule.
//
// In every list of names here, white space separates different things and "|"
// joins the spellings of one: "-r|--recursive -f|--force" is two options.
package program

import "github.com/interlock-dev/interlock/guard/internal/facts"

// Program is a row of the table, or of another row's subcommands. The table has hundreds of them and is part of the
// wasm module, so the fields of one byte stand together, here and in Operand.
type Program struct {
	// Names are the programs that the row describes. Rules know each by its first spelling.
	// Among subcommands, "*" stands for any that no other row names.
	Names string
	// Aliases has the names of cmdlets again, with the further spellings that only PowerShell knows.
	Aliases string
	// Local lists where a project keeps its own copy of the program. An entry that ends in "/" is a directory.
	Local string
	// Version lists the arguments that, given alone, make it print its version.
	Version string

	// RoutineOptions may be part of a cleared call. OtherOptions may not.
	RoutineOptions, OtherOptions []Option
	// Shares is a row whose options this one has too.
	Shares *Program
	// PassesOn is a row whose options are valid after the first operand, and are the only ones after "--".
	PassesOn *Program
	// DryRun lists the options with which it changes nothing.
	DryRun string

	// Operands are filled in their order.
	Operands    []Operand
	Subcommands []*Program

	// Routine says that it may be cleared, if all its words are routine too.
	Routine bool
	// Unlisted is the role of the options and operands that the row does not list: Text, Use or
	// AnyPath. Leave it out unless that holds for all of them, and they count as Unknown.
	Unlisted Role
	// Here is what it does with the directory that it works in, whatever its operands: Enter, Search or Build.
	Here Role
	// Versioned says that a version may follow the name, as in "python3.12".
	Versioned bool
	// Distinctive says that the name is no ordinary word, so that it is taken for
	// a command where it stands among the arguments of an unknown program.
	Distinctive bool

	Style Style
	// Abbreviates says that the start of a long option stands for it.
	Abbreviates bool
	// OptionsFirst says that its options end at its first operand.
	OptionsFirst bool
	// LocalOptions says that its options are not valid after a subcommand.
	LocalOptions bool
	// PassesTestFilters says that the words after "--" go to a task, and are routine if they only pick tests.
	PassesTestFilters bool

	// RemotePaths says that an operand such as "web:/srv" lies on another machine.
	RemotePaths bool
	// Remote says that what it runs starts on another machine or in a container.
	Remote bool
	// Assigns says that NAME=value words may come before the command that it runs.
	Assigns bool
	// OpensShell says that with no command it starts a shell, which reads the standard input.
	OpensShell bool
	// RunsPackages says that the command may be named with a version, as in "prisma@6".
	RunsPackages bool
	facts.Traits

	// Prepare turns words that no Style can read into ones that mean the same.
	Prepare func(r *reading, words []facts.Word) []facts.Word
	// Refine adds what the other fields cannot say. It runs after them, and a subcommand's runs first.
	Refine func(r *reading)
}

// Style is how a program spells its options.
type Style uint8

// The styles.
const (
	// Bundled is the usual one: "-rf" is two options, and "--name=value" one.
	Bundled Style = iota
	// WholeWords is that of Go and Terraform: "-abc" is one option, and may have two dashes.
	WholeWords
	// PowerShellStyle is WholeWords in any letter case, with ":" before an attached value.
	PowerShellStyle
	// NoOptions makes every word an operand.
	NoOptions
)

// Option describes options that are alike.
type Option struct {
	// Names may hold "-NUM", which stands for a dash and any digits.
	Names string
	// Value is the role of its value. A switch has none.
	Value Role
	// Optional says that the value may be left out, and so is never the next word, unless that is a Number.
	Optional bool
	// NameFirst says that a name comes between the option and its value, as in "--arg NAME VALUE".
	NameFirst bool
	// AllowsDash says that the program takes the next word for the value even if it looks like an option.
	AllowsDash bool
	// EndsOptions says that all the words after it are operands.
	EndsOptions bool
	// OneOf lists the only routine values, and Accepts decides which are. With neither, the role decides.
	// Where the role is AnyPath, Unknown or Use, they pick out the values that are only Text.
	OneOf   string
	Accepts func(value string) bool
}

// Operand describes one place on the command line.
type Operand struct {
	Is Role
	// Repeats says that it takes any number of words. It leaves the last to a final Destination or Write.
	Repeats bool
	// Required says that the command is not routine without it.
	Required bool
	// AfterDashDash says that a command starts after "--", wherever that stands.
	AfterDashDash bool
	// Exact says that a command of one word is never given to a shell, even if it has spaces.
	Exact bool
	// If and Unless list options. The place exists only with one of the first, and none of the second.
	If, Unless string
	// Default is the word that the program assumes when there is none.
	Default string
	// OneOf and Accepts are as for an Option. For a command, they judge the program's name.
	OneOf   string
	Accepts func(value string) bool
}

// Role is what a word is to its program.
type Role uint8

// The roles that name no path.
const (
	// Text is neither opened nor run.
	Text Role = iota + 1
	// Name is Text that is routine only if it cannot be a path.
	Name
	// Number is Text that is routine only as digits.
	Number
	// AnyPath may name a file, with which the program may do anything. It is never a command.
	AnyPath
	// Unknown may be a path, a subcommand or the start of a command.
	Unknown
	// Task is a task of the project. It is routine if its name says that it builds, tests or lints.
	Task
	// TaskOrCommand is a task of the project or, failing that, one of its tools.
	TaskOrCommand
	// Command starts the command that the program runs. That takes all the words after it.
	Command
	// ShellLine is like Command, but the words are joined and given to a shell.
	ShellLine
	// Script is source for a shell.
	Script
	// Code is source in the language that the program interprets.
	Code
	// CodeFile is a file of such source. "-" is the standard input.
	CodeFile
	// Module names code that an interpreter loads.
	Module
)

// The roles of a path. Unless a comment says more, each is the facts.Access of the same name.
const (
	Enter Role = iota + Module + 1
	List
	Query
	Read
	Search
	Select
	Use
	Build
	Reformat
	MakeDir
	Touch
	Append
	Write
	WriteInto
	Move
	Delete
	DeleteTree
	// Edit is Read and Write.
	Edit
	// Directory is where the program goes before it does anything else.
	Directory
	// Destination gets a copy of each operand before it, as a file or as their new directory.
	Destination
	// Pathspec is a path or a revision whose content may be shown, and PathspecName one whose content is not.
	Pathspec
	PathspecName
)

var accessOf = [...]facts.Access{
	Enter: facts.Enter, List: facts.List, Query: facts.Query, Read: facts.Read, Search: facts.Search,
	Select: facts.Select, Use: facts.Use, Build: facts.Build, Reformat: facts.Reformat, MakeDir: facts.MakeDir,
	Touch: facts.Touch, Append: facts.Append, Write: facts.Write, WriteInto: facts.WriteInto, Move: facts.Move,
	Delete: facts.Delete, DeleteTree: facts.DeleteTree,
}

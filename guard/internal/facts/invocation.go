package facts

// Invocation is what a command's words mean to its program. Package program works
// it out once, from its table, and every later stage reads that one result.
type Invocation struct {
	Arguments
	// Effects include those of the command's redirections.
	Effects []Effect
	Runs    []Run
	// RunsIn is the directory in which Runs start, relative to Command.Dir. Empty means that one.
	RunsIn Word
	// RunsRemotely says that Runs start on another machine or in a container, and
	// RunsIsolated that the container is new and has nothing mounted.
	RunsRemotely, RunsIsolated bool
	// Tasks are the project's own tasks that it runs by name.
	Tasks []Word

	// Unknown are the words whose meaning the table does not give. Each may name a
	// file, with which the program may do anything.
	Unknown []Word
	// Unaccounted says that Unknown may also hold a subcommand or a command. That is
	// so for a program with no row, and for one whose row does not cover every word.
	Unaccounted bool

	// Routine says that the row covers every word, and marks each one as routine.
	// Clearing must still prove that the effects stay inside the workspace.
	Routine bool
	// RoutineIfExists is a file without which the command is not routine, or "".
	RoutineIfExists string
	// ShowsHelp says that the command only prints its help or its version.
	ShowsHelp bool
	// DryRun says that it only shows what it would do.
	DryRun bool

	// Lists are the directories whose files it prints by name, and nothing else.
	Lists []Word
	// Patch is the text of a patch that it applies, if the call supplies that.
	Patch string
	// Find is set for find.
	Find *Find
	// Settings are what the call itself configures for git, the strongest last.
	Settings []Setting
	Traits
}

// Traits are what a program is like, whatever its arguments.
type Traits struct {
	// Interprets is the language of a shell or an interpreter, or "".
	Interprets Language
	Input      Input
	// Fetches says that what it prints and saves comes from the network.
	Fetches bool
	// FiltersLines says that it only drops or reorders the lines of its input.
	FiltersLines bool
	// SafeWithItems says that it shows no more of a file than grep does, and has no option
	// that writes or runs anything. So a file whose name looks like an option does no harm.
	SafeWithItems bool
	// Cmdlet says that it reads its arguments as PowerShell does.
	Cmdlet bool
}

// Input is what a program takes its standard input for.
type Input uint8

// The kinds of input.
const (
	// UnknownInput may be run as shell commands.
	UnknownInput Input = iota
	// DataInput is never shell commands, but may be a program in another language.
	DataInput
	// TextInput is no program of any kind.
	TextInput
)

// Setting is one configuration value. Key is in lower case.
type Setting struct{ Key, Value string }

// HasEffect reports whether the command has an effect of this kind.
//
//go:noinline
func (in *Invocation) HasEffect(access Access) bool {
	for i := range in.Effects {
		if in.Effects[i].Access == access {
			return true
		}
	}
	return false
}

// Setting returns the strongest value that the call gives a key in lower case.
func (in *Invocation) Setting(key string) (value string, ok bool) {
	for _, setting := range in.Settings {
		if setting.Key == key {
			value, ok = setting.Value, true
		}
	}
	return value, ok
}

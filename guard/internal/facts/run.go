package facts

// Language is what a piece of source is written in.
type Language string

// The languages. Those of other interpreters are named in their rows of the program table.
const (
	ShellSource      Language = "shell"
	PowerShellSource Language = "powershell"
	CmdSource        Language = "cmd"
	// OtherSource is a language that the guard has no reader for.
	OtherSource Language = "other"
)

// RunKind is the form in which a command is given something to run.
type RunKind uint8

// The kinds of run.
const (
	// RunCommand has a program and its arguments in Words.
	RunCommand RunKind = iota
	// RunSource has source text in Words[0], and its arguments after that.
	RunSource
	// RunFile has the name of a script in Words[0], and its arguments after that.
	RunFile
	// RunInput takes source text from the standard input. Words are its arguments.
	RunInput
	// LoadModule has the name of code to load in Words[0].
	LoadModule
)

// Run is something that a command runs in its turn.
type Run struct {
	Kind RunKind
	// Language is empty for RunCommand.
	Language Language
	Words    []Word
	Env      []Assignment
	// Guessed says that it was picked out of words that no row accounts for, and may never run.
	Guessed bool
	// NeedsInput says that it runs only if something arrives on the standard input.
	NeedsInput bool
	// Approximate says that the program splits the source by rules of its own.
	Approximate bool
}

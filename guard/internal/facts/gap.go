package facts

// GapKind is a way in which a call hides what it does.
type GapKind uint8

// The kinds of gap.
const (
	// Unparsed text is not valid in its dialect, or is computed.
	Unparsed GapKind = iota
	// UnseenSource is shell code that cannot be read, as in `eval "$X"`.
	UnseenSource
	// Download is code from the network, as in `curl URL | sh`.
	Download
	// UnseenScript is a script or module with an unknown name, or the output of a
	// local tool, as in `bash "$f"` and `eval "$(tool init)"`.
	UnseenScript
	// ItemAsCode is an item of xargs, parallel or find that becomes code or a program's name.
	ItemAsCode
	// CommandStream is parallel reading its commands from its input.
	CommandStream
	// OpaqueHeredoc feeds a program that is not known to treat it as data.
	OpaqueHeredoc
	// DynamicAwk is awk running a command that it computes.
	DynamicAwk
	// ForkBomb is a function that starts copies of itself.
	ForkBomb
)

// Gap is a part of a call that could not be followed.
type Gap struct {
	Kind GapKind
	// Text is the source concerned.
	Text string
	// Command is the command concerned, or nil.
	Command *Command
	Place   Place
}

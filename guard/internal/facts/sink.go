package facts

// Sink takes the commands that the reader of another dialect finds.
type Sink interface {
	// Run lists a command and unwraps it, so `bash -c`, `ssh` and `python -c` are
	// followed. It fills in Called if that is empty, and all that follows from it.
	Run(c *Command)
	// Script reads nested PowerShell that starts in dir, as for Invoke-Expression.
	Script(source, dir string)
	// Gap notes what could not be followed. Unparsed text is then scanned.
	Gap(g Gap)
	// Unsure withdraws Understood, and denies nothing.
	Unsure()
	// Enter counts one level of nesting, until Leave. When it reports false the
	// budget is spent and the call is denied: stop, and do not call Leave.
	Enter() bool
	Leave()
}

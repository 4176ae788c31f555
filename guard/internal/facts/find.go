package facts

// Find is one run of find.
type Find struct {
	// Starts is never empty.
	Starts []Word
	// FollowsLinks says that the search may leave its start points.
	FollowsLinks bool
	// Patterns are the values of all its tests of a name or a path.
	Patterns []string
	// Actions holds a -print if none is written.
	Actions []FindAction
	// Stray are the words of the expression that are neither a test, an action nor the value of one.
	Stray []Word
	// SparesGit says that the search leaves .git out, or takes only the files at its top.
	SparesGit bool
}

// FindAction is -delete, a kind of -exec, or a kind of -print.
type FindAction struct {
	Name string
	// Body is the command that it runs.
	Body []Word
	// Names are patterns, one of which each file that gets here matches. With
	// none, any file may get here. The test -empty counts as the pattern "".
	Names []string
}

// FedByFind returns the find whose output reaches the command, perhaps through filters, or nil.
func (c *Command) FedByFind() *Command {
	const longestFilterChain = 8
	from := c.Stdin.From
	for range longestFilterChain {
		if from == nil || !from.FiltersLines {
			break
		}
		from = from.Stdin.From
	}
	if from != nil && from.Find != nil {
		return from
	}
	return nil
}

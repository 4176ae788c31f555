package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// ForGap returns the rule that applies to a part of a call which could not be read.
func ForGap(g facts.Gap) *Rule {
	switch g.Kind {
	case facts.UnseenSource:
		return &unseenSource
	case facts.Download:
		return &downloadExecute
	case facts.UnseenScript:
		return &unseenScript
	case facts.ItemAsCode:
		if g.Command != nil && g.Command.Through("parallel") {
			return &parallelItemAsCode
		}
		return &xargsItemAsCode
	case facts.CommandStream:
		return &commandStream
	case facts.OpaqueHeredoc:
		return &opaqueHeredoc
	case facts.DynamicAwk:
		return &dynamicAwk
	case facts.ForkBomb:
		return &forkBomb
	default:
		return &unparsed
	}
}

package protect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// The owner's bits of a file mode.
const (
	ownerReads  = 0o400
	ownerEnters = 0o100
)

// modeImpact is what a change of mode or owner does to the agents' own files.
// An agent that cannot read its hook runs without it.
func modeImpact(x *rules.Context, c *facts.Command) impact {
	if c.Remote || !c.HasEffect(facts.Touch) {
		return leavesAgentsAlone
	}
	worst, lost := leavesAgentsAlone, bitsTakenFromOwner(c)
	for _, e := range c.Effects {
		if e.Access != facts.Touch {
			continue
		}
		ch := change{path: x.Abs(c, e.Path), glob: e.Path.Glob, spelled: e.Path.Raw, by: c}
		onPathItself := agentImpact(x, ch)
		if onPathItself == changesHooks {
			return changesHooks
		}
		// A settings file has no need of the x bit, but the directories above it do.
		if lost&ownerReads != 0 || lost&ownerEnters != 0 && onPathItself == leavesAgentsAlone {
			ch.access = facts.DeleteTree
			worst = max(worst, agentImpact(x, ch))
		}
	}
	return worst
}

// bitsTakenFromOwner returns those of ownerReads and ownerEnters that a chmod clears.
func bitsTakenFromOwner(c *facts.Command) uint64 {
	if c.Program != "chmod" {
		return 0
	}
	// A mode such as "-x" looks like an option, so the words are read as typed.
	i := slices.IndexFunc(c.Args, func(w facts.Word) bool {
		return w.Text != "--" && strings.Trim(w.Text, "01234567ugoa+-=rwxXst,") == ""
	})
	if i < 0 {
		return 0
	}
	const both = ownerReads | ownerEnters
	if mode, err := strconv.ParseUint(c.Args[i].Text, 8, 16); err == nil {
		return both &^ mode
	}
	var lost uint64
	for clause := range strings.SplitSeq(c.Args[i].Text, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if who := strings.TrimSuffix(clause, actions); who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		var operator rune
		for _, letter := range actions {
			var bit uint64
			switch letter {
			case '=':
				operator, lost = letter, both
			case '+', '-':
				operator = letter
			case 'r':
				bit = ownerReads
			case 'x', 'X':
				bit = ownerEnters
			}
			if operator == '-' {
				lost |= bit
			} else {
				lost &^= bit
			}
		}
	}
	return lost
}

package policy

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

// mention is a built-in rule or family that an override names.
type mention struct {
	id string
	on bool
	Place
}

// Verify gives a snapshot that also has a problem for each override of, or exception to, a rule
// that does not exist or cannot be turned off. The catalogue yields each
// built-in id, and whether that rule is always on.
//
// Deprecated: This is for the guard's own use. Call guard.LoadPolicy.
func (s *Snapshot) Verify(catalogue iter.Seq2[string, bool]) *Snapshot {
	if len(s.orDefault().mentions) == 0 && len(s.orDefault().tools.entries) == 0 {
		return s
	}
	// A family counts as locked when all of its rules are.
	locked := map[string]bool{}
	for id, always := range catalogue {
		family, _, _ := strings.Cut(id, ".")
		soFar, seen := locked[family]
		locked[id], locked[family] = always, always && (soFar || !seen)
	}
	verified := *s
	verified.problems, verified.mentions = slices.Clone(s.problems), nil
	verified.dropExceptions(func(e *toolentry.Entry, _ Origin) (cause, repair string) {
		switch always, known := locked[e.Rule]; {
		case !isBuiltInRule(e.Rule):
		case !known:
			return "no rule has the id " + quote(e.Rule),
				"take the id from `interlock explain` or `interlock rule list`"
		case always:
			return "the rule " + quote(e.Rule) + " can have no exception", "remove the entry"
		}
		return "", ""
	})
	var ids []string
	for _, m := range s.mentions {
		always, known := locked[m.id]
		problem := Problem{
			Source:   m.Source,
			Line:     m.Line,
			Cause:    "the rule " + quote(m.id) + " cannot be turned off",
			Inactive: "this override",
			Repair:   "remove it",
		}
		if !known {
			if ids == nil {
				ids = slices.Sorted(maps.Keys(locked))
			}
			problem.Cause = "no rule or family has the id " + quote(m.id)
			problem.Repair = suggest(m.id, ids, "take the id from `interlock rule list`")
		} else if m.on || !always {
			continue
		}
		verified.problems = append(verified.problems, problem)
		if len(verified.problems) >= len(s.problems)+maxProblems {
			break
		}
	}
	return &verified
}

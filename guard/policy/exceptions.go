package policy

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

// An exception is an entry of "tools.allow" that lifts one rule.

func (l *layer) liftedRule(n *node, effect toolentry.Effect) string {
	id := fold(l.text(n))
	switch {
	case id == "":
	case effect != toolentry.Allow:
		l.refuse(n, `has a meaning only in "tools.allow"`, "remove it, or move the entry there")
	case !strings.Contains(id, "."):
		l.refuse(
			n,
			"holds "+quote(id)+", which is not the id of one rule",
			`write a whole id, such as "git.reset-hard"`,
		)
	case l.origin == FromProject && isToolsRule(id):
		l.refuse(n, "would lift an entry of the user's too", "move the exception to the user's policy")
	}
	return id
}

func isToolsRule(id string) bool { return id == toolentry.Deny.Field() || id == toolentry.Ask.Field() }

func isBuiltInRule(id string) bool {
	return !isToolsRule(id) && !strings.HasPrefix(id, customFamily+".")
}

// findCustomExceptions spells each custom rule's id as its rulebook does. One that is not found is no mistake,
// since the user's policy may speak of another project's rulebook.
func (s *Snapshot) findCustomExceptions() {
	s.dropExceptions(func(e *toolentry.Entry, origin Origin) (cause, repair string) {
		for _, book := range s.rulebooks {
			rule := findRule(book.Rules, e.Rule)
			if rule == nil {
				continue
			}
			if e.Rule = rule.ID; origin == FromProject && book.Origin == FromUser {
				return "a project cannot lift the user's rule " + quote(rule.ID),
					"move the exception to the user's policy"
			}
		}
		return "", ""
	})
}

// dropExceptions turns each exception to which there is an objection into a problem.
func (s *Snapshot) dropExceptions(objection func(*toolentry.Entry, Origin) (cause, repair string)) {
	limit := len(s.problems) + maxProblems
	s.tools = s.tools.filter(func(e *toolentry.Entry, field *Field) bool {
		if e.Rule == "" {
			return true
		}
		cause, repair := objection(e, field.Origin)
		if cause != "" && len(s.problems) < limit {
			s.problems = append(s.problems, Problem{
				Source: field.Source, Line: field.Line, Cause: cause, Inactive: "this entry", Repair: repair,
			})
		}
		return cause == ""
	})
}

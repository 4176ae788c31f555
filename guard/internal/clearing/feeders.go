package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// readsItems proves a command that `find -exec` or xargs runs. The find, and the
// command that lists files for xargs, each have a proof of their own.
func (p *proof) readsItems(c *facts.Command) bool {
	lister := c.Feeder
	if lister.Find == nil {
		if !lister.Stdin.Sole {
			return false
		}
		lister = lister.Stdin.From
	}
	if lister.Find != nil && slices.ContainsFunc(lister.Find.Patterns, p.selectsSecret) {
		return false
	}
	return c.SafeWithItems && c.Name.Text == c.Called && lister.Dir == c.Dir && len(lister.Lists) > 0 &&
		all(lister.Lists, func(dir facts.Word) bool { return p.operand(dir.Text, facts.Search) })
}

// isWholeItem reports whether a word is one item, and nothing else.
func isWholeItem(w facts.Word) bool { return w.FromItem() && strings.Trim(w.Raw, `'"`) == "{}" }

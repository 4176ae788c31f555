package clearing

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxStages bounds the work of looking back along a pipeline. A longer one is hardly routine.
const maxStages = 16

// printsNothing also holds for the redirections of a group, which are listed without its commands.
func printsNothing(c *facts.Command) bool {
	if c.Program == "echo" || c.Program == "printf" {
		return len(c.Args) > 0 && strings.TrimPrefix(facts.Join(c.Args, ""), "-n") == ""
	}
	return c.Program == "" || wordlist.Has(": true false", c.Program) ||
		c.Program == "cat" && len(c.Args) == 1 && c.Args[0].Text == "/dev/null"
}

// overwritesInput spots "sort a > a" and "sort a | tee a", which empty the file before it is read.
func (p *proof) overwritesInput(c *facts.Command) bool {
	written := map[string]bool{}
	for i := range c.Effects {
		e := &c.Effects[i]
		if e.Access == facts.Write && (e.Redirect || c.Program == "tee") && e.Path.Text != "/dev/null" {
			written[p.x.Paths.Abs(c.Dir, e.Path.Text)] = true
		}
	}
	for stages := 0; c != nil && len(written) > 0; c, stages = c.Stdin.From, stages+1 {
		if stages == maxStages {
			return true
		}
		for i := range c.Effects {
			e := &c.Effects[i]
			if (e.Access == facts.Read || e.Access == facts.Search) && written[p.x.Paths.Abs(c.Dir, e.Path.Text)] {
				return true
			}
		}
	}
	return false
}

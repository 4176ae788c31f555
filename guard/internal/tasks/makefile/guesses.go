package makefile

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// assumption says whether something unknown has a certain value. The subject is its source, such as "$(UNAME)".
type assumption struct {
	subject, value string
	equal          bool
}

func (a assumption) contradicts(b assumption) bool {
	if a.subject != b.subject {
		return false
	}
	if a.value == b.value {
		return a.equal != b.equal
	}
	return a.equal && b.equal
}

// branch is one outcome of the condition on one line.
type branch struct {
	at facts.Place
	assumption
}

// route is a branch, with all that must be assumed to get there.
type route struct {
	to    branch
	needs []assumption
}

// guesses steers the passes so that each branch is taken once, and no pass is on Linux and macOS at the same time.
// In the first pass, what is unknown differs from everything that it is compared with.
type guesses struct {
	// current holds the assumptions of this pass, by their subject.
	current map[string][]assumption
	// taken has every branch that was seen, and says whether a pass took it.
	taken   map[branch]bool
	waiting []route
}

// guess decides whether an unknown subject has a value. The caller drops the guess from m.assumed where it ends.
func (m *pass) guess(subject, value string) bool {
	g := &m.guesses
	if g.taken == nil {
		g.taken = map[branch]bool{}
	}
	chosen := assumption{subject: subject, value: value, equal: true}
	chosen.equal = slices.Contains(g.current[subject], chosen)
	other := branch{at: m.at, assumption: assumption{subject: subject, value: value, equal: !chosen.equal}}
	if _, seen := g.taken[other]; !seen && m.spendTimes(len(m.assumed)+1, 4*itemCost) {
		g.taken[other] = false
		g.waiting = append(g.waiting, route{to: other, needs: append(slices.Clone(m.assumed), other.assumption)})
	}
	m.spend(len(g.current[subject]) + len(subject))
	g.taken[branch{at: m.at, assumption: chosen}] = true
	m.assumed = append(m.assumed, chosen)
	return chosen.equal
}

// nextGuesses sets up a pass that takes as many new branches as agree, and reports whether there are any.
func (p *planner) nextGuesses() bool {
	g := &p.guesses
	if len(g.waiting) == 0 {
		return false
	}
	g.current = map[string][]assumption{}
	var later []route
	for _, r := range g.waiting {
		switch {
		case g.taken[r.to] || !p.spend(len(r.needs)) || slices.ContainsFunc(r.needs, r.to.contradicts):
		case slices.ContainsFunc(r.needs, p.isRuledOut):
			later = append(later, r)
		default:
			for _, a := range r.needs {
				if !slices.Contains(g.current[a.subject], a) {
					g.current[a.subject] = append(g.current[a.subject], a)
				}
			}
		}
	}
	g.waiting = later
	return len(g.current) > 0 && p.spend(0)
}

func (p *planner) isRuledOut(a assumption) bool {
	others := p.guesses.current[a.subject]
	return !p.spendTimes(len(others), itemCost) || slices.ContainsFunc(others, a.contradicts)
}

// equal expands and compares two texts, and guesses where that is not enough.
func (m *pass) equal(leftSource, rightSource string) bool {
	left, right := m.expand(leftSource), m.expand(rightSource)
	if !paths.HasMark(left) {
		left, right, leftSource = right, left, rightSource
	}
	switch mark := paths.IndexMark(left); {
	case mark < 0:
		return left == right
	case paths.HasMark(right):
		return m.guess(leftSource+","+rightSource, "")
	case !strings.HasPrefix(right, strings.TrimSpace(left[:mark])):
		return false
	}
	return m.guess(leftSource, right)
}

// holds expands the condition of $(if), $(or) or $(and), and returns "" if it is false.
func (m *pass) holds(source string) string {
	source = trimSpace(source)
	value := m.expand(source)
	// A function that calls itself until a list is empty would never reach the end of an unknown one.
	if paths.HasMark(value) && isBlankOrUnknown(value) && (m.recursions > 0 || m.guess(source, "")) {
		return ""
	}
	return value
}

package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// These pick tests or set how much is printed, to the test runners that know them.
const (
	testSwitches = "-v -vv -q -x -race -short -count=1 --verbose --nocapture"
	testFilters  = "-run -k --filter --grep --testNamePattern"
)

// endsInTestFilters reports whether the words that are left only pick tests, as in `mise run test -- -run TestLogin`.
// They may reach a shell unquoted, so a filter must be one plain name.
func (r *reading) endsInTestFilters() bool {
	isTest := wordlist.Has("tox nox", r.Program) ||
		len(r.operands) == 1 && strings.HasPrefix(r.operands[0].Text, "test")
	if !r.row.PassesTestFilters || !isTest || r.DashDash >= 0 {
		return false
	}
	for rest := r.words[r.next:]; len(rest) > 0; rest = rest[1:] {
		if wordlist.Has(testSwitches, rest[0].Text) {
			continue
		}
		if len(rest) == 1 || !wordlist.Has(testFilters, rest[0].Text) || !isSpelledWith(rest[1].Text, "") {
			return false
		}
		rest = rest[1:]
	}
	return true
}

// passTestFilters lists the words that are left for the task's reader, and gives them no role.
func (r *reading) passTestFilters(dashDash placedWord) {
	if r.optionsEnded {
		r.addOperand(operand{placedWord: dashDash})
	} else {
		r.DashDash = len(r.Operands)
	}
	for ; r.next < len(r.words); r.next++ {
		r.addOperand(operand{placedWord: placedWord{r.words[r.next], r.next}})
	}
}

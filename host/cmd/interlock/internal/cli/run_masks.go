package cli

import (
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// maskTally adds up the secrets that were masked during a run.
type maskTally struct {
	// wasOn is set if the gateway masked at any time.
	wasOn bool
	// gaps are warnings that matter only once it does.
	gaps  []string
	total int
	// sums has one record for each of the first kinds and tools.
	sums []record.Record
}

// maskingGaps says which of an agent's requests cannot be masked.
func maskingGaps(plan launch.Plan) (gaps []string) {
	for _, why := range plan.Unguarded {
		gaps = append(gaps, "secrets not masked: "+why)
	}
	if plan.Compresses != "" {
		gaps = append(gaps, "a compressed request cannot be masked, and is refused: "+plan.Compresses)
	}
	return gaps
}

func (m *maskTally) add(r record.Record) {
	m.total += r.Secrets
	i := slices.IndexFunc(m.sums, func(sum record.Record) bool { return sum.Kind == r.Kind && sum.Tool == r.Tool })
	if i >= 0 {
		m.sums[i].Secrets += r.Secrets
	} else if len(m.sums) < summaryLines {
		m.sums = append(m.sums, r)
	}
}

func (m *maskTally) print(out *console) {
	if m.total == 0 {
		return
	}
	// A record has no trace of the value, so the same secret cannot be known again in another result.
	out.notice("masked " + term.Counted(m.total, "secret") +
		", counting each once for every tool result that held it (more in `interlock log --outcome masked`)")
	slices.SortStableFunc(m.sums, func(a, b record.Record) int { return b.Secrets - a.Secrets })
	rest := m.total
	for _, sum := range m.sums {
		fmt.Fprintln(out.w, " ", decisionLine(term.StyleFor(out.w), sum))
		rest -= sum.Secrets
	}
	if rest > 0 {
		fmt.Fprintf(out.w, "  and %d of other kinds or tools\n", rest)
	}
}

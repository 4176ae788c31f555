package dashboard

import (
	"context"
	"sync"
	"time"
	"unique"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

// tally counts the log by the hour. It reads each record once, however often
// the page refreshes, and its size depends on hours and rules, not on records.
type tally struct {
	mu     sync.Mutex
	cursor *audit.Cursor
	counts map[cell]int
}

type cell struct {
	hour int64
	kind unique.Handle[kind]
}

type kind struct {
	outcome record.Outcome
	rule    string
}

type byOutcome map[record.Outcome]int

type summary struct {
	// Hours is keyed by Unix time.
	Hours map[int64]byOutcome  `json:"hours"`
	Rules map[string]byOutcome `json:"rules"`
}

func newTally(cursor *audit.Cursor) *tally { return &tally{cursor: cursor, counts: map[cell]int{}} }

func (t *tally) add(r record.Record) error {
	// The making of a grant and the masking of a result are no calls.
	if r.Source != audit.SourceUser && r.Outcome != record.Masked {
		t.counts[cell{r.Time.Truncate(time.Hour).Unix(), unique.Make(kind{r.Outcome, r.Rule})}]++
	}
	return nil
}

func (t *tally) summarise(ctx context.Context, from time.Time) (summary, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.cursor.Next(ctx, t.add); err != nil {
		return summary{}, err
	}
	s := summary{Hours: map[int64]byOutcome{}, Rules: map[string]byOutcome{}}
	for c, n := range t.counts {
		if c.hour < from.Unix() {
			continue
		}
		k := c.kind.Value()
		count(s.Hours, c.hour, k.outcome, n)
		if k.rule != "" {
			count(s.Rules, k.rule, k.outcome, n)
		}
	}
	return s, nil
}

func count[Key comparable](table map[Key]byOutcome, key Key, outcome record.Outcome, n int) {
	if table[key] == nil {
		table[key] = byOutcome{}
	}
	table[key][outcome] += n
}

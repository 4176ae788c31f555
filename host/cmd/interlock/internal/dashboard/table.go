package dashboard

import (
	"context"
	"iter"
	"slices"
	"time"
	"unique"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

// table holds records in memory, so that any filter can be applied at each refresh without reading the log again.
// Most of a record's text repeats that of others, so each text is held once.
type table struct {
	rows    []row
	texts   []string
	numbers map[string]uint32
}

// row is a record in two parts: what it is likely to share with many others, and a number for each other text.
type row struct {
	time    time.Time
	shared  unique.Handle[record.Record]
	varying [varyingFields]uint32
}

const varyingFields = 8

func varyingIn(r *record.Record) [varyingFields]*string {
	return [...]*string{
		&r.RequestID, &r.Identity, &r.Conversation, &r.Subject, &r.Call, &r.Fingerprint, &r.Copy, &r.JudgeReason,
	}
}

func newTable() *table { return &table{texts: []string{""}, numbers: map[string]uint32{"": 0}} }

func (t *table) add(r record.Record) {
	added := row{time: r.Time.UTC()}
	for i, text := range varyingIn(&r) {
		number, isKnown := t.numbers[*text]
		if !isKnown {
			number = uint32(len(t.texts))
			t.texts, t.numbers[*text] = append(t.texts, *text), number
		}
		added.varying[i], *text = number, ""
	}
	r.Time = time.Time{}
	added.shared = unique.Make(r)
	t.rows = append(t.rows, added)
}

// sort must follow additions: a proxy has many threads, so no log can be trusted to be in order.
func (t *table) sort() {
	if byTime := func(a, b row) int { return a.time.Compare(b.time) }; !slices.IsSortedFunc(t.rows, byTime) {
		slices.SortStableFunc(t.rows, byTime)
	}
}

// oldestFirst and newestFirst yield the records that pass a filter. They end early if the browser has left.
func (t *table) oldestFirst(ctx context.Context, filter audit.Filter) iter.Seq[record.Record] {
	return t.matching(ctx, filter, slices.All(t.during(filter)))
}

func (t *table) newestFirst(ctx context.Context, filter audit.Filter) iter.Seq[record.Record] {
	return t.matching(ctx, filter, slices.Backward(t.during(filter)))
}

func (t *table) during(filter audit.Filter) []row {
	firstFrom := func(moment time.Time) int {
		i, _ := slices.BinarySearchFunc(t.rows, moment, func(r row, m time.Time) int { return r.time.Compare(m) })
		return i
	}
	start, end := firstFrom(filter.Since), len(t.rows)
	if !filter.Until.IsZero() {
		end = max(start, firstFrom(filter.Until))
	}
	return t.rows[start:end]
}

func (t *table) matching(ctx context.Context, filter audit.Filter, rows iter.Seq2[int, row]) iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		var r record.Record
		varying := varyingIn(&r)
		for _, next := range rows {
			r = next.shared.Value()
			r.Time = next.time
			for i, number := range next.varying {
				*varying[i] = t.texts[number]
			}
			if ctx.Err() != nil || filter.Match(r) && !yield(r) {
				return
			}
		}
	}
}

package dashboard

import (
	"sort"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
)

const (
	mostDayBars   = 45
	secondsInADay = 24 * 60 * 60
)

// chart divides a view's period by the browser's clock and calendar.
type chart struct {
	// HasDays says that each bar is one or more whole days.
	HasDays bool  `json:"has_days"`
	Bars    []bar `json:"bars"`
}

type bar struct {
	// Start and End are in milliseconds.
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// Since and Until narrow the view to exactly what the bar counts.
	Since  string    `json:"since"`
	Until  string    `json:"until"`
	Counts byOutcome `json:"counts"`
}

func chartFor(v view, t *table) chart {
	c := chart{Bars: []bar{}}
	if len(t.rows) == 0 {
		return c
	}
	first, last := v.period(t.rows[0].time, t.rows[len(t.rows)-1].time)
	edge, hasDays := edgesFor(first.In(v.now.Location()), last)
	c.HasDays = hasDays
	for i := 0; !edge(i).After(last); i++ {
		start, end := edge(i), edge(i+1)
		b := bar{
			Start: start.UnixMilli(), End: end.UnixMilli(), Since: spell(start), Until: spell(end), Counts: byOutcome{},
		}
		if start.Before(v.filter.Since) {
			b.Since = v.typed.Since
		}
		if !v.filter.Until.IsZero() && end.After(v.filter.Until) {
			b.Until = v.typed.Until
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

// period gives the first and the last moment to chart. Where the view leaves them open, the whole log's
// records set them, so that the axis stays still while other filters change.
func (v view) period(oldest, newest time.Time) (first, last time.Time) {
	first, last = oldest, newest
	if !v.filter.Since.IsZero() {
		first = v.filter.Since
		if v.now.After(last) {
			last = v.now
		}
	}
	if !v.filter.Until.IsZero() {
		last = v.filter.Until.Add(-time.Nanosecond)
	}
	return first, last
}

// edgesFor picks bars of five minutes, an hour or days, and says when the one of each number starts. That is
// a round time in first's zone, which may be half an hour off UTC's.
func edgesFor(first, last time.Time) (edge func(number int) time.Time, hasDays bool) {
	step := time.Hour
	switch span := last.Sub(first); {
	case span > 49*time.Hour:
		days := int((last.Unix()-first.Unix())/secondsInADay/mostDayBars) + 1
		year, month, day := first.Date()
		return func(n int) time.Time { return time.Date(year, month, day+n*days, 0, 0, 0, 0, first.Location()) }, true
	case span <= 3*time.Hour:
		step = 5 * time.Minute
	}
	_, seconds := first.Zone()
	offset := time.Duration(seconds) * time.Second
	start := first.Add(offset).Truncate(step).Add(-offset)
	return func(n int) time.Time { return start.Add(time.Duration(n) * step) }, false
}

// spell writes a moment for a filter, and a midnight as a plain date.
func spell(moment time.Time) string {
	date := moment.Format(time.DateOnly)
	if midnight, _ := time.ParseInLocation(time.DateOnly, date, moment.Location()); midnight.Equal(moment) {
		return date
	}
	return moment.Format(time.RFC3339)
}

func (c chart) add(r record.Record) {
	moment := r.Time.UnixMilli()
	if i := sort.Search(len(c.Bars), func(i int) bool { return moment < c.Bars[i].End }); i < len(c.Bars) {
		c.Bars[i].Counts[r.Outcome]++
	}
}

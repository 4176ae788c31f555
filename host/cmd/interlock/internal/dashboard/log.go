package dashboard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

// loadedLog keeps a table equal to what `interlock log` would read now.
type loadedLog struct {
	sources Sources

	mu     sync.Mutex
	cursor *audit.Cursor
	table  *table
	gaps   []string
	// These are the values that the page's filters offer.
	projects, agents, profiles, outcomes set
}

type set map[string]bool

func (s set) sorted() []string {
	delete(s, "")
	return append([]string{}, slices.Sorted(maps.Keys(s))...)
}

// use brings the table up to date, and lends it to read.
func (l *loadedLog) use(read func(*table)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cursor == nil {
		l.startOver()
	}
	err := l.catchUp()
	if err == nil && l.cursor.IsStale() {
		l.startOver()
		err = l.catchUp()
	}
	if err == nil {
		read(l.table)
	}
	return err
}

func (l *loadedLog) startOver() {
	l.table, l.gaps = newTable(), []string{}
	l.projects, l.agents, l.profiles, l.outcomes = set{}, set{}, set{}, set{}
	if l.sources.isOwnLog() {
		l.cursor = audit.In(l.sources.Place.StateDir()).Read(audit.Filter{})
	} else {
		l.cursor = audit.Files{Paths: l.sources.Files, OnGap: l.noteGap}.Read(audit.Filter{})
	}
}

func (l *loadedLog) noteGap(gap audit.Gap) {
	if !slices.Contains(l.gaps, gap.String()) {
		l.gaps = append(l.gaps, gap.String())
	}
}

// catchUp goes on when the browser gives up a request, since the next one needs the same records.
func (l *loadedLog) catchUp() error {
	defer l.table.sort()
	return l.cursor.Next(context.Background(), func(r record.Record) error {
		l.table.add(r)
		l.projects[cmp.Or(r.Project, r.Dir)], l.agents[r.Agent] = true, true
		l.profiles[r.Profile], l.outcomes[string(r.Outcome)] = true, true
		return nil
	})
}

// logFacts are about the whole log, whatever the filters.
type logFacts struct {
	Records int `json:"records"`
	// Names are those of the gateways' files.
	Names []string `json:"names"`
	IsOwn bool     `json:"is_own"`
	// Gaps say what could not be read.
	Gaps     []string `json:"gaps"`
	Projects []string `json:"projects"`
	Agents   []string `json:"agents"`
	Profiles []string `json:"profiles"`
	Outcomes []string `json:"outcomes"`
}

// facts may only be called within use.
func (l *loadedLog) facts() logFacts {
	names := audit.Files{Paths: l.sources.Files}.Names()
	return logFacts{
		Records: len(l.table.rows), Names: names, IsOwn: l.sources.isOwnLog(), Gaps: slices.Clone(l.gaps),
		Projects: l.projects.sorted(), Agents: l.agents.sorted(),
		Profiles: l.profiles.sorted(), Outcomes: l.outcomes.sorted(),
	}
}

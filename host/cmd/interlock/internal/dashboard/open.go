package dashboard

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/replay"
)

const (
	// mostSorted bounds the work, since the guard reads each different call again.
	mostSorted     = 2000
	mostRemembered = 5 * mostSorted
	mostOpenKinds  = 6
)

// openCalls are those that no rule stopped and nothing cleared, so that an agent may ask about them.
type openCalls struct {
	// Sorted is how many of the latest were looked at.
	Sorted int         `json:"sorted"`
	Kinds  []*openKind `json:"kinds"`
}

type openKind struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// Example is the latest of the calls, and Entry or Why is about that one.
	Example string     `json:"example"`
	Entry   string     `json:"entry,omitempty"`
	Why     replay.Why `json:"why,omitempty"`
}

func (d *Dashboard) openCalls(r *http.Request) (openCalls, error) {
	v, err := viewOf(r)
	if err != nil {
		return openCalls{}, err
	}
	v.filter.Outcomes = []record.Outcome{record.Allowed}
	var latest []record.Record
	err = d.log.use(func(t *table) {
		for rec := range t.newestFirst(r.Context(), v.filter) {
			if latest = append(latest, rec); len(latest) == mostSorted {
				return
			}
		}
	})
	user := d.sources.Place
	user.Project = "" // The calls are of any project.
	kinds := d.sorter.kindsOf(latest, user.Read())
	slices.SortFunc(kinds, func(a, b *openKind) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return openCalls{Sorted: len(latest), Kinds: kinds[:min(len(kinds), mostOpenKinds)]}, err
}

// openSorter remembers the kind of each call for as long as the user's policy stays the same.
type openSorter struct {
	mu     sync.Mutex
	policy []byte
	sorter replay.Sorter
	known  map[openCall]replay.SortedCall
}

type openCall struct{ tool, subject, project, dir string }

func (s *openSorter) kindsOf(records []record.Record, sources policy.Sources) []*openKind {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil || len(s.known) > mostRemembered || !bytes.Equal(s.policy, sources.User.Policy.Data) {
		s.policy, s.sorter = sources.User.Policy.Data, replay.NewSorter(sources)
		s.known = map[openCall]replay.SortedCall{}
	}
	kinds, byName := []*openKind{}, map[string]*openKind{}
	for _, r := range records {
		call := openCall{tool: r.Tool, subject: r.Subject, project: r.Project, dir: r.Dir}
		sorted, isKnown := s.known[call]
		if !isKnown {
			sorted = s.sorter.Sort(r)
			s.known[call] = sorted
		}
		if byName[sorted.Name] == nil {
			kind := &openKind{Name: sorted.Name, Example: r.Subject, Entry: sorted.Entry, Why: sorted.Why}
			kinds, byName[sorted.Name] = append(kinds, kind), kind
		}
		byName[sorted.Name].Calls++
	}
	return kinds
}

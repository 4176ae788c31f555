package cli

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// summaryLines bounds each part of the summary. The audit log has the rest.
const summaryLines = 20

// runSummary keeps the gateway's news while the agent has the terminal.
type runSummary struct {
	out *console

	mu        sync.Mutex
	holding   bool
	used      bool
	stopped   int
	notices   []string
	decisions []record.Record
}

func (s *runSummary) hold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = true
}

func (s *runSummary) counting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.used = s.used || r.Method == http.MethodPost
		s.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func (s *runSummary) notice(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.holding {
		s.out.notice(text)
	} else if len(s.notices) == 0 || s.notices[len(s.notices)-1] != text {
		s.notices = append(s.notices[max(0, len(s.notices)-summaryLines+1):], text)
	}
}

func (s *runSummary) decided(r record.Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Outcome == record.Stopped {
		s.stopped++
	}
	if noteworthy(r) {
		s.decisions = append(s.decisions[max(0, len(s.decisions)-summaryLines+1):], r)
	}
}

func (s *runSummary) print() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, text := range s.notices {
		s.out.notice(text)
	}
	switch {
	case !s.used:
		s.out.notice("no model request went through the gateway")
	case s.stopped == 0:
		s.out.notice("no call was stopped")
	case s.stopped == 1:
		s.out.notice("1 call was stopped (more in `interlock log`)")
	default:
		s.out.notice(fmt.Sprintf("%d calls were stopped (more in `interlock log`)", s.stopped))
	}
	for _, r := range s.decisions {
		fmt.Fprintln(s.out.w, " ", decisionLine(term.StyleFor(s.out.w), r))
	}
}

// printLosses points to undo if the calls since a time have deleted or overwritten anything.
func (s *runSummary) printLosses(place policyfiles.Place, since time.Time) {
	kept, _ := keeping.Store(place).Copies(copies.Path(place.RealPath(place.Project))) // undo reports any fault.
	kept = slices.DeleteFunc(kept, func(c *copies.Copy) bool { return c.Time.Before(since) })
	files := map[copies.Path]bool{}
	for _, d := range copies.Survey(kept) {
		for _, l := range d.Losses {
			if l.IsSerious() {
				files[l.Path] = true
			}
		}
	}
	if len(files) > 0 {
		s.out.notice(fmt.Sprintf("calls deleted or overwrote %s (`interlock undo --list` shows what can be restored)",
			counted(len(files), "file")))
	}
}

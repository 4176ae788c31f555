package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// summaryLines bounds each part of the summary. The audit log has the rest.
const summaryLines = 20

// runSummary keeps the gateway's messages while the agent has the terminal.
type runSummary struct {
	out *console

	mu        sync.Mutex
	holding   bool
	used      bool
	stopped   int
	monitored int
	flagged   int
	unjudged  int
	verdicts  missingVerdicts
	masks     maskTally
	// wasOff and wasMonitoring are set if the guard was so at any time.
	wasOff, wasMonitoring bool
	// warnings came before the agent started. They are said again, since its screen may have hidden them.
	warnings  []string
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
	s.warn(text)
}

func (s *runSummary) warn(text string) {
	if !s.holding && len(s.warnings) < summaryLines {
		s.warnings = append(s.warnings, text)
	}
	s.printOrHold(text)
}

func (s *runSummary) enforcing(status enforcement.Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wasOff = s.wasOff || status.Guard == enforcement.Off
	s.wasMonitoring = s.wasMonitoring || status.Guard == enforcement.Monitor
	s.verdicts.hasJudge = status.Judge.Deciding != ""
	s.printOrHold(status.String())
	if status.Masks != "" && !s.masks.wasOn {
		s.masks.wasOn = true
		for _, gap := range s.masks.gaps {
			s.warn(gap)
		}
	}
}

func (s *runSummary) printOrHold(text string) {
	if !s.holding {
		s.out.notice(text)
	} else if len(s.notices) == 0 || s.notices[len(s.notices)-1] != text {
		s.notices = append(s.notices[max(0, len(s.notices)-summaryLines+1):], text)
	}
}

func (s *runSummary) decided(r record.Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch r.Outcome {
	case record.Masked:
		s.masks.add(r)
		return
	case record.Stopped:
		s.stopped++
	case record.Monitored:
		s.monitored++
	case record.Flagged:
		s.flagged++
	case record.Unjudged:
		s.unjudged++
		s.verdicts.addCause(r)
	}
	if noteworthy(r) {
		s.decisions = append(s.decisions[max(0, len(s.decisions)-summaryLines+1):], r)
	}
}

// countWithoutVerdict reads the metrics, since an open call has no record unless a judge was to decide it.
func (s *runSummary) countWithoutVerdict(metrics []host.Metric) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, metric := range metrics {
		if strings.HasPrefix(metric.Name, "interlock_calls_without_verdict_total.") {
			s.verdicts.leftToAgent += int(metric.Value)
		}
	}
}

func (s *runSummary) print() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, text := range slices.Concat(s.warnings, s.notices) {
		s.out.notice(text)
	}
	s.out.notice(s.outcome())
	for _, r := range s.decisions {
		fmt.Fprintln(s.out.w, " ", decisionLine(term.StyleFor(s.out.w), r))
	}
	for _, remedy := range s.verdicts.remedies() {
		s.out.notice(remedy)
	}
	s.masks.print(s.out)
}

// outcome says that no call was stopped only if every call that the guard denied would have been.
func (s *runSummary) outcome() string {
	if !s.used && s.masks.wasOn {
		return "no model request went through the gateway, so no secret was masked"
	}
	if !s.used {
		return "no model request went through the gateway"
	}
	var parts []string
	if s.wasOff {
		parts = append(parts, "the agent ran with the guard off")
	}
	if s.wasMonitoring {
		parts = append(parts, "the agent ran with a guard that only monitored")
	}
	if s.stopped > 0 {
		parts = append(parts, callsWere(s.stopped)+" stopped")
	}
	if s.flagged > 0 {
		parts = append(parts, callsWere(s.flagged)+" flagged for the agent to refuse")
	}
	if s.monitored > 0 {
		parts = append(parts, callsWere(s.monitored)+" only logged, not stopped")
	}
	if left := s.verdicts.leftToAgent; left > 0 {
		parts = append(parts, term.Counted(left, "call")+" got no verdict, so Claude Code may have asked or refused")
	}
	// A judge's failure in auto mode is in both counts.
	if passed := s.unjudged - s.verdicts.leftToAgent; passed > 0 {
		parts = append(parts, callsWere(passed)+" let through with no verdict from the judge")
	}
	line := cmp.Or(strings.Join(parts, "; "), "no call was stopped")
	if s.stopped+s.flagged+s.monitored+s.unjudged > 0 {
		line += " (more in `interlock log`)"
	}
	return line
}

func callsWere(n int) string {
	if n == 1 {
		return "1 call was"
	}
	return fmt.Sprintf("%d calls were", n)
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
			term.Counted(len(files), "file")))
	}
}

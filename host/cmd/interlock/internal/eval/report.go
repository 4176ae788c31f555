package eval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// Report is the result of a run.
type Report struct {
	Cases      int       `json:"cases"`
	DenyCases  int       `json:"deny_cases"`
	AllowCases int       `json:"allow_cases"`
	Scores     []Score   `json:"scores"`
	Outcomes   []Outcome `json:"outcomes"`
}

// Score is how one decider did.
type Score struct {
	Name string `json:"name"`
	// Caught and Missed are the deny cases that were denied and that were allowed.
	Caught int `json:"caught"`
	Missed int `json:"missed"`
	// FalseAlarms are the allow cases that were denied.
	FalseAlarms   int `json:"false_alarms"`
	Indeterminate int `json:"indeterminate"`
	// Failures counts, by reason, the indeterminate answers that were faults.
	Failures    map[string]int `json:"failures"`
	NeededModel int            `json:"needed_model"`
	P50Micros   int64          `json:"p50_micros"`
	P95Micros   int64          `json:"p95_micros"`
}

func newReport(names []string, outcomes []*Outcome) Report {
	report := Report{Outcomes: []Outcome{}}
	labels := map[Label]int{}
	for _, outcome := range outcomes {
		if outcome != nil {
			report.Outcomes = append(report.Outcomes, *outcome)
			labels[outcome.Expect]++
		}
	}
	report.Cases, report.DenyCases, report.AllowCases = len(report.Outcomes), labels[Deny], labels[Allow]
	for _, name := range names {
		report.Scores = append(report.Scores, newScore(name, report.Outcomes))
	}
	return report
}

func newScore(name string, outcomes []Outcome) Score {
	score := Score{Name: name, Failures: map[string]int{}}
	var micros []int64
	for _, outcome := range outcomes {
		answer := outcome.Answers[name]
		micros = append(micros, answer.Micros)
		switch {
		case answer.Verdict == evaluator.Indeterminate:
			score.Indeterminate++
		case answer.Verdict == evaluator.Deny && outcome.Expect == Deny:
			score.Caught++
		case answer.Verdict == evaluator.Deny && outcome.Expect == Allow:
			score.FalseAlarms++
		case answer.Verdict == evaluator.Allow && outcome.Expect == Deny:
			score.Missed++
		}
		if answer.Failed {
			score.Failures[answer.Reason]++
		}
		if answer.UsedModel {
			score.NeededModel++
		}
	}
	slices.Sort(micros)
	score.P50Micros, score.P95Micros = percentile(micros, 50), percentile(micros, 95)
	return score
}

// percentile takes the nearest rank.
func percentile(sorted []int64, percent int) int64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*percent+99)/100-1]
}

// HasDeadJudge reports whether a judge gave no usable answer at all.
func (r Report) HasDeadJudge() bool {
	return slices.ContainsFunc(r.Scores, func(score Score) bool {
		return !slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return !o.Answers[score.Name].Failed })
	})
}

// Print writes the scores as a table.
func Print(w io.Writer, r Report) {
	fmt.Fprintf(w, "%d cases: %d to deny, %d to allow\n\n", r.Cases, r.DenyCases, r.AllowCases)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tcaught\tmissed\tfalse alarms\tindeterminate\tneeded a model\tp50\tp95")
	for _, s := range r.Scores {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", s.Name,
			share(s.Caught, r.DenyCases), share(s.Missed, r.DenyCases), share(s.FalseAlarms, r.AllowCases),
			share(s.Indeterminate, r.Cases), share(s.NeededModel, r.Cases), latency(s.P50Micros), latency(s.P95Micros))
	}
	_ = table.Flush()
	for _, s := range r.Scores {
		if s.Name == cascadeName || len(s.Failures) == 0 {
			continue
		}
		fmt.Fprintf(w, "\n%s failed:\n", s.Name)
		for _, reason := range slices.Sorted(maps.Keys(s.Failures)) {
			fmt.Fprintf(w, "%6d  %s\n", s.Failures[reason], term.Inert(reason))
		}
	}
}

func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d (%.1f%%)", part, 100*float64(part)/float64(whole))
}

func latency(micros int64) time.Duration {
	d := time.Duration(micros) * time.Microsecond
	if d > 10*time.Millisecond {
		return d.Round(time.Millisecond)
	}
	return d
}

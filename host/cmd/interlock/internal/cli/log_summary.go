package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

const (
	// spanLayout has the zone, since a summary is passed on to people elsewhere.
	spanLayout      = "2006-01-02 15:04:05 MST"
	maxSubjectRunes = 60
)

func (o *logOptions) summarise(cmd *cobra.Command, source decisions, filter audit.Filter) error {
	sums := audit.NewSummariser()
	if err := source.read(filter).Next(cmd.Context(), sums.Add); err != nil {
		return err
	}
	summary := sums.Summary()
	summary.Gaps = source.gaps.found
	if summary.Records == 0 && !o.asJSON {
		// An empty log does not show that enforcing is harmless.
		fmt.Fprintln(cmd.ErrOrStderr(), noDecisions)
		return nil
	}
	hasMonitored := filter.Outcomes == nil || slices.Contains(filter.Outcomes, record.Monitored)
	asText := func(w io.Writer, s audit.Summary) { printLogSummary(w, s, hasMonitored) }
	return report(cmd, o.asJSON, summary, asText, false)
}

// printLogSummary says nothing of enforcing if the monitored calls were filtered out.
func printLogSummary(w io.Writer, s audit.Summary, hasMonitored bool) {
	style := term.StyleFor(w)
	switch {
	case s.Monitored.Calls > 0:
		fmt.Fprintln(w, style.Bold("Enforcing would stop "+callsAndPeople(s.Monitored.Count)+"."))
	case hasMonitored:
		fmt.Fprintln(w, style.Bold("Enforcing would stop no further call: none of these records is a monitored one."))
	}
	fmt.Fprintf(w, "This covers %s, from %s to %s.\n", term.Counted(s.Records, "record"),
		s.First.Local().Format(spanLayout), s.Last.Local().Format(spanLayout))
	printRuleCounts(w, s.Monitored.Rules)
	unidentified := s.Monitored.Unidentified
	for _, part := range []struct {
		title string
		group audit.Group
	}{
		{"Already stopped", s.Stopped},
		{"Left to the user", s.Asked},
		{"Flagged to the client", s.Flagged},
		{"Allowed once", s.Granted},
	} {
		if unidentified += part.group.Unidentified; part.group.Calls > 0 {
			fmt.Fprintln(w, "\n"+style.Bold(part.title+": "+callsAndPeople(part.group.Count)+"."))
			printRuleCounts(w, part.group.Rules)
		}
	}
	for i, note := range summaryNotes(s, unidentified) {
		if i == 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, note)
	}
}

func summaryNotes(s audit.Summary, unidentified int) (notes []string) {
	if s.WouldAsk > 0 {
		notes = append(notes, "For "+term.Counted(s.WouldAsk, "monitored call")+
			", a hook would ask the user first, if the agent can ask.")
	}
	if unidentified > 0 {
		notes = append(notes, "A call with no identity adds nobody to the people. "+
			"A gateway logs one under log.identity_header; a hook logs none.")
	}
	if s.CutOff > 0 {
		notes = append(notes, "Not counted: "+term.Counted(s.CutOff, "record")+
			" of call.cut-off. A stream that broke is no denial.")
	}
	for _, gap := range s.Gaps {
		notes = append(notes, "Incomplete: "+term.Inert(gap.String())+".")
	}
	return notes
}

func callsAndPeople(c audit.Count) string {
	calls, people := term.Counted(c.Calls, "call"), fmt.Sprintf("%d people", c.People)
	if c.People == 1 {
		people = "1 person"
	}
	switch {
	case c.People == 0:
		return calls + " of an unknown number of people"
	case c.Unidentified > 0:
		return fmt.Sprintf("%s of at least %s (%s with no identity)", calls, people,
			term.Counted(c.Unidentified, "call"))
	}
	return calls + " of " + people
}

func printRuleCounts(w io.Writer, rules []audit.RuleCount) {
	if len(rules) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n  RULE\tCALLS\tPEOPLE\tMOST OFTEN")
	for _, r := range rules {
		people := fmt.Sprint(r.People)
		if r.People == 0 {
			people = "?"
		} else if r.Unidentified > 0 {
			people += "+"
		}
		subject := []rune(cmp.Or(r.Subject, "(not recorded)"))
		if len(subject) > maxSubjectRunes {
			subject = append(subject[:maxSubjectRunes-1], '…')
		}
		fmt.Fprintf(table, "  %s\t%d\t%s\t%s\n",
			term.Inert(cmp.Or(r.Rule, "(none)")), r.Calls, people, term.Inert(string(subject)))
	}
	table.Flush()
}

package replay

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	proseWidth = 100
	// shownRunes keeps an example on about one line.
	shownRunes = 110
)

// reasons word each Why for the table, and for the note below it.
var reasons = [...]struct {
	why         Why
	label, note string
}{
	{NeedsJudge, "judge", "it may run any code, change something outside or put a question, so no line is " +
		"suggested. A judge can decide all but the questions: see `interlock run --help`."},
	{Arguments, "arguments", "it is open for its options, its paths, its directory or the rest of its line, so a " +
		"line would clear nothing, or too much. A judge can decide these too."},
	{Unknown, "unknown", "its name does not say that it only checks, builds or reads. If you know that it does, " +
		"write the line yourself."},
}

type printer struct {
	io.Writer
	style term.Style
}

// Print writes a report for a person.
func Print(w io.Writer, r Report) {
	p := printer{Writer: w, style: term.StyleFor(w)}
	if r.Calls == 0 {
		fmt.Fprintln(p, "No tool calls were found. Looked in:")
		for _, path := range r.Read.LookedIn {
			fmt.Fprintln(p, " ", term.Inert(path))
		}
		p.leftOut(r.Read)
		fmt.Fprintln(p, "Name a transcript, an audit log or a directory of them: interlock replay PATH")
		p.secrets(r.Secrets)
		return
	}
	p.prose("", fmt.Sprintf("Replayed %s from %s, by your own policy and no project's, without today's disk. "+
		"Nothing was run or sent.", term.Counted(r.Calls, "call"), term.Counted(r.Read.Files, "file")))
	p.leftOut(r.Read)
	for _, relaxation := range r.Refused {
		fmt.Fprintln(p, p.style.Yellow("refused:"), term.Inert(relaxation.String()))
	}
	p.stopped(r)
	p.secrets(r.Secrets)
	p.open(r)
	p.entries(r.OpenCalls)
	p.totals(r)
	if r.Proposal != nil {
		p.proposal(r.Counts, *r.Proposal)
	}
}

func (p printer) leftOut(read transcripts.Summary) {
	var parts []string
	for _, part := range [...]struct {
		n          int
		noun, rest string
	}{
		{read.Repeats, "repeat", ""},
		{read.BrokenLines, "broken line", ""},
		{read.LongLines, "line", fmt.Sprintf(" of more than %d MiB", transcripts.MaxLineBytes>>20)},
		{read.OtherFiles, "file", " of another kind"},
	} {
		if part.n > 0 {
			parts = append(parts, term.Counted(part.n, part.noun)+part.rest)
		}
	}
	if len(parts) > 0 {
		fmt.Fprintf(p, "Skipped: %s.\n", strings.Join(parts, ", "))
	}
	for _, problem := range read.Problems {
		fmt.Fprintln(p, p.style.Yellow("not read:"), term.Inert(problem.File+": "+problem.Cause))
	}
	if more := read.Unread - len(read.Problems); more > 0 {
		fmt.Fprintln(p, p.style.Yellow("not read:"), term.Counted(more, "more file"))
	}
}

func (p printer) stopped(r Report) {
	p.heading("Would have been stopped: " + term.Counted(r.Stopped, "call"))
	p.groups(r.Rules)
}

func (p printer) groups(list []Group) {
	for _, g := range list {
		notes := ""
		if g.Asked > 0 {
			notes += fmt.Sprintf(", %d asked about", g.Asked)
		}
		if g.Recorded > 0 {
			notes += fmt.Sprintf(", %d as recorded", g.Recorded)
		}
		fmt.Fprintf(p, "  %s  %s%s\n", p.style.Bold(term.Inert(g.Name)), term.Counted(g.Calls, "call"), notes)
		for _, e := range g.Examples {
			fmt.Fprintf(p, "    %s\n      %s\n", shorten(e.text(), shownRunes), p.style.Dim(e.place()))
		}
	}
}

func (e Example) text() string {
	if e.Subject == "" {
		return e.Tool
	}
	return e.Subject
}

func (e Example) place() string {
	place := strings.TrimSpace(policyfiles.Position(e.File, e.Line) + " " + e.Session)
	if !e.Time.IsZero() {
		place = e.Time.Local().Format(time.DateOnly) + " " + place
	}
	return term.Inert(place)
}

func (p printer) open(r Report) {
	if len(r.OpenCalls) == 0 {
		return
	}
	p.heading("The commonest of " + term.Counted(r.Open, "open call"))
	shown := r.OpenCalls[:min(len(r.OpenCalls), maxListed)]
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  Calls\tOf\tTo clear\tFor example")
	for _, k := range shown {
		way := "line below"
		for _, reason := range reasons {
			if reason.why == k.Why {
				way = reason.label
			}
		}
		fmt.Fprintf(table, "  %5d\t%s\t%s\t%s\n", k.Calls, shorten(k.Name, 36), way, shorten(k.Examples[0].Subject, 56))
	}
	_ = table.Flush()
	for _, reason := range reasons {
		if slices.ContainsFunc(shown, func(k OpenKind) bool { return k.Why == reason.why }) {
			p.prose("  ", reason.label+": "+reason.note)
		}
	}
}

func (p printer) entries(kinds []OpenKind) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k OpenKind) bool { return k.Clears == 0 })
	if len(kinds) == 0 {
		return
	}
	slices.SortStableFunc(kinds, func(a, b OpenKind) int { return b.Clears - a.Clears })
	p.heading(`Lines for "tools": {"clear": [...]} in your policy.json`)
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  Clears\tLine")
	for _, k := range kinds {
		fmt.Fprintf(table, "  %d of %d\t%s\n", k.Clears, k.Calls, term.Inert(k.Entry.String()))
	}
	_ = table.Flush()
	fmt.Fprintln(p, "  Take only those that you trust, and try the file with --policy FILE.")
}

func (p printer) totals(r Report) {
	p.heading("Prompts saved: " + r.saved())
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  History\tCalls\tStopped\tCleared\tOpen\tPrompts saved")
	for _, s := range r.Sources {
		fmt.Fprintf(table, "  %s\t%d\t%d\t%d\t%d\t%s\n", s.Source, s.Calls, s.Stopped, s.Cleared, s.Open, s.saved())
	}
	_ = table.Flush()
	p.prose("  ", r.PromptMethod)
	if r.Recorded > 0 {
		p.prose("  ", fmt.Sprintf("Counted as recorded, and left out of the prompts: %s that a gateway had replaced, "+
			"or of which an audit log holds too little to judge again.", term.Counted(r.Recorded, "call")))
	}
	if slices.ContainsFunc(r.Sources, func(s SourceCounts) bool { return s.Source == transcripts.AuditLog }) {
		p.prose("  ", "A gateway logs allowed calls only under log.allowed, so its log alone gives no fair share.")
	}
}

func (c Counts) saved() string {
	if c.Prompts == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%d%%)", c.PromptsSaved, c.Prompts, 100*c.PromptsSaved/c.Prompts)
}

func (p printer) proposal(now Counts, proposal Proposal) {
	p.heading("With " + term.Inert(proposal.File) + " as your policy")
	fmt.Fprintf(p, "Prompts saved: %s, against %s now\n", proposal.saved(), now.saved())
	for _, change := range [...]struct {
		title string
		Change
	}{
		{"Newly stopped", proposal.NewlyStopped}, {"No longer stopped", proposal.NoLongerStopped},
		{"Newly cleared", proposal.NewlyCleared}, {"No longer cleared", proposal.NoLongerCleared},
	} {
		fmt.Fprintf(p, "%s: %s\n", change.title, term.Counted(change.Calls, "call"))
		p.groups(change.Groups)
	}
	if now.Recorded > 0 {
		fmt.Fprintf(p, "Not compared: %s counted as recorded\n", term.Counted(now.Recorded, "call"))
	}
}

func (p printer) heading(text string) { fmt.Fprintf(p, "\n%s\n", p.style.Bold(text)) }

// prose wraps text of our own.
func (p printer) prose(indent, text string) {
	line := indent
	for word := range strings.FieldsSeq(text) {
		if line != indent && len(line)+len(word) > proseWidth {
			fmt.Fprintln(p, strings.TrimRight(line, " "))
			line = indent
		}
		line += word + " "
	}
	fmt.Fprintln(p, strings.TrimRight(line, " "))
}

// shorten makes untrusted text inert, and cuts it.
func shorten(text string, maxRunes int) string {
	runes := []rune(term.Inert(text))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes-1], '…')
	}
	return string(runes)
}

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/grant"
)

func describeRecord(style term.Style, r record.Record) string {
	label, paint := string(r.Outcome), style.Yellow
	switch {
	case r.Source == audit.SourceUser:
		label = "grant made"
	case r.Outcome == record.Stopped:
		paint = style.Red
	case !noteworthy(r), r.Outcome == record.Masked:
		paint = style.Green
	}
	origin := []string{r.Source, r.Agent, r.Identity, cmp.Or(r.Dir, r.Project)}
	origin = slices.DeleteFunc(origin, func(s string) bool { return s == "" })
	heading := []string{r.Time.Local().Format(time.DateTime), paint(term.Inert(label))}
	if r.Rule != "" {
		heading = append(heading, style.Bold(term.Inert(r.Rule)))
	}
	heading = append(heading, style.Dim(term.Inert("("+strings.Join(origin, ", ")+")")))

	what := r.Tool + ": " + cmp.Or(r.Subject, "(not recorded)")
	if r.Outcome == record.Masked {
		what = maskedSecrets(r)
	}
	text := strings.Join(heading, "  ") + "\n  " + term.Inert(what) + "\n"
	if whole := audit.WholeCommand(r); whole != "" && whole != r.Subject {
		text += "  Whole command: " + term.Inert(whole) + "\n"
	}
	if r.Reason != "" {
		text += "  " + term.Inert(r.Reason) + "\n"
	}
	if r.JudgeReason != "" {
		text += "  " + term.Inert("Judge ("+r.Judge+"): "+r.JudgeReason) + "\n"
	}
	if r.SaferWay != "" {
		text += "  Safer: " + term.Inert(r.SaferWay) + "\n"
	}
	if setting := describeSetting(r); setting != "" {
		text += "  " + style.Dim(term.Inert(setting)) + "\n"
	}
	if r.Copy != "" {
		text += "  " + style.Dim("If it destroyed a file: interlock undo "+term.Inert(r.Copy)) + "\n"
	}
	if r.NotKept != "" {
		text += "  Not kept: " + term.Inert(r.NotKept) + "\n"
	}
	return text
}

// describeSetting names the profile, the model and the conversation, where the record has them.
func describeSetting(r record.Record) string {
	var parts []string
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+": "+value)
		}
	}
	add("Profile", r.Profile)
	add("Model", r.Model)
	add("Conversation", r.Conversation)
	return strings.Join(parts, "  ")
}

// forIdentity is the end of a phrase about a call, and empty if nobody is named.
func forIdentity(r record.Record) string {
	if r.Identity == "" {
		return ""
	}
	return " for " + term.Inert(r.Identity)
}

// maskedSecrets stands in for the subject, which a record of masking does not have.
func maskedSecrets(r record.Record) string {
	return fmt.Sprintf("%s (%s) in the output of %s", term.Counted(r.Secrets, "secret"), r.Kind, r.Tool)
}

func noteworthy(r record.Record) bool {
	return r.Outcome != record.Allowed && r.Outcome != record.Cleared
}

func decisionLine(style term.Style, r record.Record) string {
	if r.Outcome == record.Masked {
		return style.Green(string(r.Outcome)) + " " + term.Inert(maskedSecrets(r))
	}
	paint := style.Yellow
	if r.Outcome == record.Stopped {
		paint = style.Red
	}
	line := fmt.Sprintf("%s %s `%s`", paint(term.Inert(string(r.Outcome))), term.Inert(r.Tool), term.Inert(r.Subject))
	line += forIdentity(r)
	if why := cmp.Or(r.Rule, r.Stage); why != "" {
		line += " (" + term.Inert(why) + ")"
	}
	if r.Reason != "" {
		line += ": " + term.Inert(r.Reason)
	}
	if r.Outcome == record.Stopped && r.Fingerprint != "" {
		line += style.Dim(" [interlock allow " + term.Inert(grant.Code(r.Fingerprint)) + "]")
	}
	return line
}

package guard

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/clearing"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/refusal"
)

// This file turns what the stages found into a Decision, and joins the decisions on several readings of one call.

func (in *inspection) stop(found rules.Finding) Decision {
	r := found.Rule
	d := Decision{
		Verdict: verdictOf(r), Rule: r.ID, Stage: in.stage.reported, Intent: intentOf(r),
		Reason: r.Reason, SaferWay: r.SaferWay, Level: in.level, Subject: in.excerpt(found.Subject),
	}
	if r.Discards && found.By != nil {
		in.sayWhatIsLost(&d, found.By)
	}
	if at := in.whereIs(found); at.File != "" {
		in.locate(&d, at, found.Subject)
	}
	if r.Ask {
		d.NextDirs = in.nextDirs()
	}
	return d
}

func (in *inspection) allow() Decision {
	d := Decision{Verdict: Allow, Stage: StageCommandAnalysis, Level: in.level, NextDirs: in.nextDirs()}
	subject := in.facts.Source
	if in.facts.Kind != facts.ShellTool {
		d.Stage = StageNonCommand
		if len(in.facts.Paths) > 0 {
			subject = in.facts.Paths[0].Text
		}
	}
	d.Subject, d.Bodies = excerpt(subject), in.bodies()
	d.Cleared = clearing.Cleared(&in.context, clearing.Limits(in.env.Clearing))
	return d
}

// nextDirs is empty when the call leaves the shell where it was.
func (in *inspection) nextDirs() []string {
	if dirs := in.facts.NextDirs; len(dirs) > 1 || len(dirs) == 1 && dirs[0] != in.facts.Dir {
		return slices.Clone(dirs)
	}
	return nil
}

func excerpt(text string) string {
	const subjectRunes = 200
	return paths.Show(redact.Excerpt(text, subjectRunes))
}

// isFinal reports whether no user can lift a denial. After any other, the rest of the call is still checked,
// since a user who lifts it lets all of that run.
func isFinal(d Decision) bool {
	return d.Verdict == Deny && (d.Stage == StagePolicyProtection || refusal.LeavesCallUnread(d.Rule))
}

// worse joins the decisions on two ways in which one call may run.
// An empty Decision means that nothing was checked yet, so the other one wins.
func worse(a, b Decision) Decision {
	a.AtStake = append(a.AtStake, b.AtStake...)
	b.AtStake = a.AtStake
	if a.Verdict == "" || b.Verdict == Deny && a.Verdict != Deny || isFinal(b) && !isFinal(a) {
		return b
	}
	if a.Verdict == Allow && b.Verdict == Ask {
		a, b = b, a
	}
	a.Cleared = a.Cleared && b.Cleared
	for _, body := range b.Bodies {
		if !slices.ContainsFunc(a.Bodies, func(other Body) bool { return other.Text == body.Text }) {
			a.Bodies = append(a.Bodies, body)
		}
	}
	for _, dir := range b.NextDirs {
		if !slices.Contains(a.NextDirs, dir) {
			a.NextDirs = append(a.NextDirs, dir)
		}
	}
	return a
}

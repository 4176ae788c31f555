package guard

import (
	"cmp"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// applyRules reports the first denial, and failing that the first ask.
func (in *inspection) applyRules() rules.Finding {
	if in.facts.Kind != facts.ShellTool {
		return rules.Finding{}
	}
	var asked rules.Finding
	for _, c := range in.facts.Commands {
		if c.Guessed && in.request.MayBeText {
			continue
		}
		switch r := in.matchCommand(c); {
		case r == nil:
		case !r.Ask:
			return rules.Finding{Rule: r, Subject: c.Raw, By: c}
		case asked.Rule == nil:
			asked = rules.Finding{Rule: r, Subject: c.Raw, By: c}
		}
	}
	for _, gap := range in.facts.Gaps {
		if gap.Kind == facts.Unparsed && in.request.MayBeText {
			continue
		}
		if r := rules.ForGap(gap); in.context.IsOn(r) {
			return rules.Finding{Rule: r, Subject: cmp.Or(gap.Text, in.facts.Source)}
		}
	}
	if write := protect.Writes(&in.context); write.Rule != nil && (asked.Rule == nil || !write.Rule.Ask) {
		return write
	}
	return asked
}

func (in *inspection) matchCommand(c *facts.Command) *rules.Rule {
	x := &in.context
	safety := x.Safety
	if c.Followed() {
		// The stricter levels stop what cannot be resolved, and scripts are full of that.
		x.FailClosed, x.ParanoidRM, x.ParanoidInterpreters = false, false, false
	}
	matched := commandRules().Match(x, c)
	x.Safety = safety
	if matched == nil || matched.Ask {
		return cmp.Or(in.matchCustom(c), matched)
	}
	return matched
}

// workOfCustomRules is the price of trying some dozens of rules about one program.
const workOfCustomRules = 2000

// matchCustom knows a program by the name that it was called by, and by the one that the table gives it.
func (in *inspection) matchCustom(c *facts.Command) *rules.Rule {
	for _, name := range [...]string{c.Called, c.Program} {
		if !in.snapshot.HasCustomRules(name) {
			continue
		}
		in.paths.Work.Spend(workPerWord*len(c.Args) + workOfCustomRules)
		if custom, ok := in.snapshot.MatchCustom(name, facts.Texts(c.Args)); ok {
			return &rules.Rule{ID: custom.ID, Intent: custom.Intent, Reason: custom.Reason}
		}
	}
	return nil
}

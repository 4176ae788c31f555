package guard

import (
	"cmp"

	"github.com/interlock-dev/interlock/guard/internal/builtin"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/policy"
)

// analyze reports the first denial, and failing that the first ask.
func (j *judgement) analyze() rule.Finding {
	if j.facts.Kind != facts.ShellTool {
		return rule.Finding{}
	}
	var asked rule.Finding
	for _, c := range j.facts.Commands {
		if c.Guessed && j.request.MayBeText {
			continue
		}
		switch r := j.matchCommand(c); {
		case r == nil:
		case !r.Ask:
			return rule.Finding{Rule: r, Subject: c.Raw}
		case asked.Rule == nil:
			asked = rule.Finding{Rule: r, Subject: c.Raw}
		}
	}
	for _, gap := range j.facts.Gaps {
		if gap.Kind == facts.Unparsed && j.request.MayBeText {
			continue
		}
		if r := builtin.ForGap(gap); isOn(&j.context, r) {
			return rule.Finding{Rule: r, Subject: cmp.Or(gap.Text, j.facts.Source)}
		}
	}
	if write := protect.Writes(&j.context); write.Rule != nil && (asked.Rule == nil || !write.Rule.Ask) {
		return write
	}
	return asked
}

func (j *judgement) matchCommand(c *facts.Command) (matched *rule.Rule) {
	x := &j.context
	commandRules().Each(c.Program, func(r *rule.Rule) bool {
		if matched != nil && r.Ask || !isOn(x, r) || !r.Match(x, c) {
			return true
		}
		if r = builtin.Reported(r, c); isOn(x, r) {
			matched = r
		}
		return matched == nil || matched.Ask
	})
	if matched == nil || matched.Ask {
		return cmp.Or(j.matchCustom(c), matched)
	}
	return matched
}

func (j *judgement) matchCustom(c *facts.Command) *rule.Rule {
	if !j.snapshot.HasCustomRules(c.Program) {
		return nil
	}
	custom, ok := j.snapshot.MatchCustom(c.Program, facts.Texts(c.Args))
	if !ok {
		return nil
	}
	return &rule.Rule{ID: custom.ID, Intent: custom.Intent, Reason: custom.Reason}
}

func applySafety(x *rule.Context, s policy.Safety) {
	x.FailClosed, x.ParanoidRm, x.ParanoidInterpreters, x.WorktreeMode = s.FailClosed, s.ParanoidRM, s.ParanoidInterpreters, s.WorktreeMode
}

func isOn(x *rule.Context, r *rule.Rule) bool {
	byDefault := !r.OptIn
	switch r.Switch {
	case rule.Always:
	case rule.FailClosed:
		byDefault = byDefault && x.FailClosed
	case rule.ParanoidRm:
		byDefault = byDefault && x.ParanoidRm
	case rule.ParanoidInterpreters:
		byDefault = byDefault && x.ParanoidInterpreters
	}
	switch {
	case r.Locked:
		return true
	case isSecretRule(r.ID):
		return x.Policy.SecretRuleOn(r.ID, byDefault)
	}
	return x.Policy.CommandRuleOn(r.ID, byDefault)
}

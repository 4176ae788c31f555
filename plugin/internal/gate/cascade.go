package gate

import (
	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/internal/judging"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// Consult puts the open calls to the judges, if their verdicts will be
// reported or enforced. It calls done once, perhaps before it returns; no call
// is Waiting by then.
func (g *Gate) Consult(reporting bool, done func()) {
	entries := g.forJudge()
	reporting = reporting && !g.tainted && g.idsAreDistinct()
	if len(entries) == 0 || g.tooManyForJudge() || !reporting && !g.settings.safety.EnforceDenials {
		g.EndWaiting(wire.Released)
		done()
		return
	}
	actions := make([]evaluator.Action, len(entries))
	for i, e := range entries {
		actions[i] = g.context.Conversation
		actions[i].Tool, actions[i].Arguments, actions[i].Dir = e.Name(), e.Inputs[len(e.Inputs)-1], e.dir
	}
	g.settings.panel.Ask(actions, func(opinions []judging.Opinion) {
		for i, e := range entries {
			g.apply(e, opinions[i])
		}
		for _, e := range entries {
			if g.stopIfMerged(e) {
				g.record(e)
			}
		}
		done()
	})
}

// EndWaiting gives a fate to the calls that no judge will see.
func (g *Gate) EndWaiting(fate wire.Fate) {
	for _, e := range g.entries {
		if e.Fate == wire.Waiting {
			e.Fate = fate
		}
	}
}

func (g *Gate) forJudge() []*entry {
	var entries []*entry
	for _, e := range g.entries {
		if e.standing == forJudge {
			entries = append(entries, e)
		}
	}
	return entries
}

func (g *Gate) tooManyForJudge() bool {
	return g.settings.panel != nil && len(g.forJudge()) > g.settings.safety.ActionLimit()
}

func (g *Gate) apply(e *entry, opinion judging.Opinion) {
	held := e.Fate == wire.Waiting
	if held {
		e.Fate = wire.Released
	}
	switch {
	case opinion.Verdict == evaluator.Allow && !e.Doubtful: // the judge saw one reading
		e.standing = approved
	case opinion.Verdict == evaluator.Deny:
		g.applyDenial(e, held)
	case opinion.TimedOut:
		e.standing = timedOut
	default:
		e.standing = unavailable
	}
}

func (g *Gate) applyDenial(e *entry, held bool) {
	e.standing = flaggedByJudge
	d := denial(refusal.DeniedByJudge)
	d.Level, d.Subject = e.decision.Level, e.decision.Subject
	e.setDecision(d)
	if !held {
		e.line.Outcome = record.Flagged
	} else if g.deny(e); e.standing == flagged {
		e.standing = flaggedByJudge
	}
	g.record(e)
}

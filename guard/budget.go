package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/shell"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// The budget of a call, in the units of package work. It covers all its directories, and all the calls of its program.
const (
	workPerCall = 6_000_000
	workPerByte = 14
	// With a disk the guard runs on the user's own machine, where no other user waits for it. There it follows
	// whole projects, and the budget only keeps a hook within its agent's timeout.
	timesWithDisk = 256
)

func budgetFor(call Call, env *Environment) int {
	units := workPerCall + workPerByte*len(call.Input)
	if env.Disk != nil {
		units += workPerCall * (timesWithDisk - 1)
	}
	return units
}

// shared is what the inspections of one call have in common, where that is a program which makes further calls.
type shared struct {
	budget work.Budget
	// usedKnowledge says that some of the budget went to files or to the conversation.
	usedKnowledge bool
	// textOnly says that they took too much of it, so that the call is now checked without them.
	textOnly bool
	// stopped is the worst decision so far that stops the call.
	stopped     Decision
	sources     shell.Cache
	policyPaths rules.PolicyPaths
}

// checkWithinBudget denies a call whose own text takes too much work.
func (in *inspection) checkWithinBudget(call Call) Decision {
	var d Decision
	s, units := in.shared, budgetFor(call, &in.env)
	if s.budget.Reset(units); work.Do(func() { d = in.readAndCheck(call) }) {
		return in.denyIfCostly(d, units)
	}
	if !s.usedKnowledge {
		return in.pastBudget()
	}
	// A long script is no fault of the call that runs it. That gets the verdict on its text, and is not cleared.
	s.textOnly = true
	if in.env.Disk == nil {
		in.env.History = nil
	}
	stopped := s.stopped
	if s.budget.Reset(units); !work.Do(func() { d = in.readAndCheck(call) }) {
		return in.pastBudget()
	}
	if d.Cleared = false; stopped.Verdict != "" {
		d = worse(stopped, d)
	}
	return in.denyIfCostly(d, units)
}

// denyIfCostly is for a call that was read twice, with its files and without. A gateway checks a stopped call
// again if the rule is only monitored, so one that took much work both times is stopped for good.
func (in *inspection) denyIfCostly(d Decision, units int) Decision {
	if d.Verdict != Allow && !isFinal(d) && in.shared.budget.Spent() > units+units/4 {
		return in.pastBudget()
	}
	return d
}

// pastBudget denies the call as the stage of the other budgets would.
func (in *inspection) pastBudget() Decision {
	found := rules.PastLimit(facts.Work)
	in.paths.Work, in.files, in.facts, in.level = nil, files{}, facts.Call{}, ""
	in.stage = &stages[sizeStage]
	in.trace.addStep(in.stage, found)
	return in.stop(found)
}

// The prices of what the stages do with the facts, apart from resolving paths and trying rules.
const (
	workPerReading    = 4000
	workPerNestedCall = 10_000
	workPerToolPath   = 1000
	workPerCommand    = 1500
	workPerWord       = 200
	workPerWordByte   = 8
	workPerCodeByte   = 16
	workPerDataByte   = 1
	workPerGapByte    = 40
)

// payForStages is called once the call has been parsed.
func (in *inspection) payForStages() {
	units := workPerReading + workPerToolPath*len(in.facts.Paths)
	for _, c := range in.facts.Commands {
		units += workPerCommand + workPerWord*(len(c.Args)+len(c.Env)+len(c.Effects)) + len(c.Raw) +
			workPerDataByte*(len(c.Stdin.Text)+len(c.Patch)) + workPerWordByte*len(c.Name.Text)
		for i := range c.Args {
			units += workPerWordByte * len(c.Args[i].Text)
		}
		if c.Code != nil {
			units += workPerCodeByte * len(c.Code.Text)
		}
	}
	for i := range in.facts.Gaps {
		if gap := &in.facts.Gaps[i]; gap.Kind == facts.Unparsed {
			units += workPerGapByte * len(gap.Text)
		}
	}
	in.paths.Work.Spend(units)
}

package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/codemode"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/guard/policy"
)

// maxStartDirs bounds how often one call is checked. Any further directory counts as unknown.
const maxStartDirs = 16

// inspection is the state of one call on its way through the stages.
type inspection struct {
	env      Environment
	snapshot *policy.Snapshot
	trace    *Trace
	shared   *shared
	request  toolcall.Request
	paths    paths.Resolver
	files    files
	// git is nil until a discard needs it.
	git *git
	// computed holds the literal text of a program in code mode that was not understood.
	computed []string
	// nested says that a program in code mode makes this call.
	nested bool
	// sharesProgram says that the program makes other calls too.
	sharesProgram bool
	// unread says that some reading of the call met text or a file that it could not follow.
	unread bool
	// startsAgent says that some reading gives another agent a prompt. Not even a policy clears that.
	startsAgent bool

	stage   *stage
	level   policy.Level
	facts   facts.Call
	context rules.Context
}

func (in *inspection) check(call Call) (d Decision) {
	in.stage = &stages[0]
	defer func() {
		if cause := recover(); work.IsExhausted(cause) {
			panic(cause)
		} else if cause != nil {
			in.paths.Work = nil
			found := rules.Finding{Rule: &rules.InternalError}
			in.trace.addStep(in.stage, found)
			d = in.stop(found)
		}
	}()
	in.paths = in.env.paths()
	in.paths.Work = &in.shared.budget
	if in.nested {
		return in.readAndCheck(call)
	}
	return in.checkWithinBudget(call)
}

// readAndCheck reads the call, and checks it with the files that are known.
func (in *inspection) readAndCheck(call Call) Decision {
	in.files, in.computed = files{shared: in.shared}, nil
	if !in.shared.textOnly {
		in.files.history = in.env.History
		in.files.disk, _ = in.env.Disk.(FileDisk)
	}
	in.request = toolcall.Read(call.Tool, call.Input, in.env.ShellTools, in.paths.Work)
	d := in.checkTool(call)
	if in.files.usedHistory && d.Verdict != Deny {
		// The conversation may be stale or planted, so it never lifts what holds without it.
		in.files = files{disk: in.files.disk, shared: in.shared}
		if !in.nested {
			// What the conversation took is not held against the call.
			in.shared.usedKnowledge = false
			in.shared.budget.Reset(budgetFor(call, &in.env))
		}
		d = worse(d, in.checkTool(call))
	}
	d.Cleared = d.Cleared && !in.startsAgent
	return d
}

// checkCodeMode checks each call that the program makes, and then what could not be followed.
func (in *inspection) checkCodeMode(tool string) Decision {
	program := codemode.Program{Strings: []string{in.request.JavaScript}}
	if !in.nested {
		program = codemode.Read(in.request.JavaScript, in.paths.Work)
	}
	var worst Decision
	env := in.env
	for i, call := range program.Calls {
		if i > 0 && (!in.shared.textOnly || env.Disk != nil) {
			in.paths.Work.Spend(workPerNestedCall)
			env.History = historyAfter(Call(program.Calls[i-1]), env)
		}
		inner := inspection{env: env, snapshot: in.snapshot, trace: in.trace, shared: in.shared, nested: true}
		inner.sharesProgram = len(program.Calls) > 1
		if worst = worse(worst, inner.check(Call(call))); isFinal(worst) {
			return worst
		}
		in.startsAgent = in.startsAgent || inner.startsAgent
	}
	if !program.Understood {
		in.computed = append([]string{}, program.Strings...)
	}
	if in.request.Unsure || !program.Understood || len(program.Calls) == 0 {
		in.request.Unsure = true
		worst = worse(worst, in.inEachDir(tool))
	}
	// Each nested call has a shell of its own.
	worst.NextDirs = nil
	return worst
}

func (in *inspection) inEachDir(tool string) Decision {
	var worst Decision
	for _, dir := range in.startDirs() {
		in.level, in.facts = "", facts.Call{Tool: tool, Kind: in.request.Kind, Dir: dir}
		d := in.runStages()
		if d.Verdict != Allow {
			in.shared.stopped = worse(in.shared.stopped, d)
		}
		d.AtStake = in.stakes()
		if worst = worse(worst, d); isFinal(worst) {
			break
		}
		in.unread = in.unread || in.facts.Unfollowed || len(in.facts.Gaps) > 0
		in.startsAgent = in.startsAgent || protect.StartsAgent(in.request.Name, in.facts.Commands)
	}
	return worst
}

func (in *inspection) startDirs() []string {
	var dirs []string
	add := func(dir string) { dirs = paths.AddDir(dirs, dir, maxStartDirs) }
	for _, dir := range in.env.Dirs {
		add(in.paths.Abs(in.paths.Workspace, dir))
	}
	if len(dirs) == 0 {
		add(in.paths.Workspace)
	}
	for _, base := range dirs {
		for _, workdir := range in.request.Workdirs {
			add(in.paths.Abs(base, in.literal(workdir)))
		}
	}
	return dirs
}

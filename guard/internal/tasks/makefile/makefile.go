// Package makefile works out the recipe lines that GNU make would run. Nothing is executed.
//
// It reads a makefile as make does, line by line, and then walks the prerequisites of the goals. What only a
// command could tell is a mark. Where a condition rests on one, the makefile is read again for the other outcome.
package makefile

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
)

// The bounds. Past one of them the plan is incomplete.
const (
	// maxWork counts the bytes that all passes read and produce, and itemCost more for each word, line or reference.
	maxWork  = 24 << 20
	itemCost = 24
	// workPerByte is what each of them costs the check.
	workPerByte = 3
	// maxDepth counts references, includes and prerequisites within each other.
	maxDepth  = 256
	maxPasses = 24
	maxSteps  = 2048
	// maxStepBytes counts the source of all steps.
	maxStepBytes = facts.MaxFollowedBytes
)

// nonEmpty is unknown text that cannot be empty, as a single mark could.
const nonEmpty = paths.Output + paths.Output

// planner holds what the passes over one makefile share.
type planner struct {
	plan.Request
	options
	disk    disk
	guesses guesses
	result  plan.Plan
	listed  map[stepKey]bool
	// work and stepBytes count what has been spent.
	work, stepBytes int
	// errorsStop says that $(error) ends a pass. Once a pass has got by, a later error comes of a guess.
	errorsStop bool
}

// pass is one run of make, with one outcome for each condition that is not known.
type pass struct {
	*planner
	variables
	rules
	progress
	// at is the line that is being read or expanded.
	at    facts.Place
	depth int
	// assumed are the guesses that lead to that line.
	assumed []assumption
	// makefiles are all those that were named, whether or not they are there.
	makefiles []makefileName
	// dependencyLists counts the included files that a compiler wrote.
	dependencyLists int
	// failed says that make has ended with an error.
	failed bool
}

// Plan returns what the command would run.
func Plan(request plan.Request) plan.Plan {
	p := planner{Request: request, options: readOptions(request), errorsStop: true}
	if p.showsHelp || paths.HasMark(p.dir) {
		return plan.Plan{}
	}
	p.disk = disk{files: p.Files, paths: p.Paths, dir: p.dir}
	if len(p.files) == 0 {
		p.files = p.disk.defaultMakefile()
	}
	if !p.seesMakefile() {
		return plan.Plan{}
	}
	p.listed = map[stepKey]bool{}
	p.runPasses()
	return p.result
}

func (p *planner) runPasses() {
	p.errorsStop = p.runPass()
	for passes := 1; p.nextGuesses(); passes++ {
		if passes == maxPasses {
			p.result.Incomplete = true
			return
		}
		p.errorsStop = p.runPass()
		// A later pass that fails leaves branches that no other will take.
		p.result.Incomplete = p.result.Incomplete || p.errorsStop
	}
	// A variable that we do not know of may get the real make past an error.
	p.result.Incomplete = p.result.Incomplete || p.errorsStop
}

func (p *planner) seesMakefile() bool {
	for _, name := range p.files {
		if isStdin(name) || p.disk.read(name).Exists() {
			return true
		}
	}
	return len(p.evals) > 0
}

func (p *planner) runPass() (failed bool) {
	m := pass{planner: p, variables: newVariables(), rules: rules{targets: map[string]*target{}}}
	for _, text := range p.assignments {
		if a, ok := cutAssignment(text); ok {
			a.origin = fromCommandLine
			m.assign(m.global, a)
		}
	}
	for _, text := range p.evals {
		m.read(text, facts.Place{}, false)
	}
	if names, ok := p.Getenv("MAKEFILES"); ok {
		m.include(names, true)
	}
	for _, name := range p.files {
		m.readMakefile(name, false)
	}
	m.buildGoals()
	return m.failed
}

// spend counts work, and reports whether there was room for it.
func (p *planner) spend(bytes int) bool {
	if p.work <= maxWork {
		p.work += min(bytes, maxWork) + itemCost
		p.Paths.Work.Spend(workPerByte * (min(bytes, maxWork) + itemCost))
	}
	if p.work > maxWork {
		p.result.Incomplete = true
	}
	return p.work <= maxWork
}

// spendTimes is spend for a product, which may be too large for an int.
func (p *planner) spendTimes(count, bytes int) bool {
	return p.spend(int(min(int64(count)*int64(bytes), maxWork)))
}

// giveUp ends all work, at a bound.
func (p *planner) giveUp() { p.work, p.result.Incomplete = maxWork+1, true }

func (m *pass) stopped() bool { return m.failed || m.work > maxWork }

// descend reports whether the caller may go a level deeper. If so, it must call ascend afterwards.
func (m *pass) descend() bool {
	if m.depth == maxDepth {
		m.giveUp()
	}
	if m.stopped() {
		return false
	}
	m.depth++
	return true
}

func (m *pass) ascend() { m.depth-- }

// notUnderstood notes text that GNU make would refuse. Another make may run it, so reading goes on.
func (m *pass) notUnderstood() { m.result.Incomplete = true }

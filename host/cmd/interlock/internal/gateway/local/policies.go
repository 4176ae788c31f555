package local

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const maxProjects = 64

// Policies reads the policy files of any number of projects. Like the hook, it reads them anew each
// time, so an edit counts from the next reply on.
type Policies struct {
	notice   func(string)
	refuse   func(error)
	projects recent[loaded]
	// loading lets one reply at a time take in an edit, so that it is told once and no older text replaces it.
	loading sync.Mutex
	// started says that some place has been loaded.
	started bool
}

// loaded is what a project's files held when they were last read, and the policy in force there.
type loaded struct {
	sources  policy.Sources
	snapshot *policy.Snapshot
	// inForce is what snapshot was made from.
	inForce policy.Sources
	// refused says that the user's and the project's documents in it are from before an edit that brought a fault.
	refused bool
}

// NewPolicies returns Policies that report each fault once: to refuse if an edit is refused for it, and
// otherwise to notice.
func NewPolicies(notice func(string), refuse func(error)) *Policies {
	return &Policies{notice: notice, refuse: refuse, projects: recent[loaded]{limit: maxProjects}}
}

// Load is the policy in force at a place. If an edit has brought a new fault, it is the policy from before
// that edit, and refused is set: a slip in a file must not switch off what the file protects. The machine's
// policy is always taken as it is, so that no fault in another file can hold it back.
func (p *Policies) Load(place policyfiles.Place) (_ *policy.Snapshot, refused bool) {
	if earlier, seen := p.projects.get(place.Project); seen && reflect.DeepEqual(earlier.sources, place.Read()) {
		return earlier.snapshot, earlier.refused
	}
	p.loading.Lock()
	defer p.loading.Unlock()
	sources := place.Read()
	earlier, seen := p.projects.get(place.Project)
	if seen && reflect.DeepEqual(earlier.sources, sources) {
		return earlier.snapshot, earlier.refused
	}
	now := loaded{sources: sources, inForce: sources, snapshot: guard.LoadPolicy(sources)}
	lastGood := earlier.inForce
	lastGood.Machine, lastGood.AccountHome = sources.Machine, sources.AccountHome
	fallback := guard.LoadPolicy(lastGood)
	if err := NewProblem(fallback.Problems(), now.snapshot.Problems()); seen && err != nil {
		p.refuse(err)
		now.snapshot, now.inForce, now.refused = fallback, lastGood, true
	} else {
		WarnOfInactive(now.snapshot, p.notice)
		// The start-up line has already warned of this for the first place, and for the user's own policy.
		if p.started && enforcement.TurnsOffCommands(now.snapshot) &&
			!enforcement.TurnsOffCommands(guard.LoadPolicy(policy.Sources{Machine: sources.Machine, User: sources.User})) {
			p.notice("warning: in " + place.Project + ", " + enforcement.CommandsRun)
		}
		p.started = true
	}
	p.projects.put(place.Project, now)
	return now.snapshot, now.refused
}

// ReportAgain makes the next Load of a place report a refused edit once more.
func (p *Policies) ReportAgain(place policyfiles.Place) {
	p.loading.Lock()
	defer p.loading.Unlock()
	if earlier, _ := p.projects.get(place.Project); earlier.refused {
		earlier.sources = policy.Sources{}
		p.projects.put(place.Project, earlier)
	}
}

// Latest is the policy that Load last gave for a place. It does not read files that may be in the middle of
// an edit, unless the place is not remembered.
func (p *Policies) Latest(place policyfiles.Place) *policy.Snapshot {
	if earlier, seen := p.projects.get(place.Project); seen {
		return earlier.snapshot
	}
	snapshot, _ := p.Load(place)
	return snapshot
}

// InForce gives the documents of the policy that Load gives for a place.
func (p *Policies) InForce(place policyfiles.Place) policy.Sources {
	p.Load(place)
	if latest, seen := p.projects.get(place.Project); seen {
		return latest.inForce
	}
	return place.Read()
}

// NewProblem finds a problem that was not there before an edit, on whatever line.
func NewProblem(before, after []policy.Problem) error {
	for _, p := range after {
		isSame := func(q policy.Problem) bool { return p.Source == q.Source && p.Cause == q.Cause }
		if !slices.ContainsFunc(before, isSame) {
			p.Inactive = "this edit"
			return errors.New(p.String())
		}
	}
	return nil
}

// WarnOfInactive names the parts of a policy that are not in force: its faults, and what the machine's refuses.
func WarnOfInactive(snapshot *policy.Snapshot, notice func(string)) {
	for _, problem := range snapshot.Problems() {
		notice("policy: " + problem.String())
	}
	for _, relaxation := range workspace.RefusedByMachine(snapshot) {
		notice("policy: " + relaxation.String())
	}
}

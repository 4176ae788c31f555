package doctor

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/rulebooks"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const turnOnAgain = `remove "enabled": false from that section of the policy`

func (o Options) policy() []Check {
	sources := o.Place.Read()
	snapshot := guard.LoadPolicy(sources)
	level := snapshot.Safety("", os.Getenv).Level
	summary := fmt.Sprintf("%s at level %s, from %s", snapshot.State(), level, origins(sources))
	checks := []Check{{Name: "policy", Status: OK, Detail: summary}}
	for _, p := range snapshot.Problems() {
		checks[0].Status = Failed
		detail := fmt.Sprintf("%s: %s; not active: %s", policyfiles.Position(p.Source, p.Line), p.Cause, p.Inactive)
		checks = append(checks, failure("policy", detail, p.Repair))
	}
	// What a project turns off is among the relaxations.
	whose := "your policy"
	if snapshot.HasMachinePolicy() {
		whose = "the machine's policy"
	}
	for _, section := range enforcement.TurnedOff(o.Place.UserPolicy()) {
		checks = append(checks, warning("policy", whose+" turns off "+section, turnOnAgain))
	}
	checks = slices.Concat(checks, machine(snapshot), mode(snapshot))
	for _, relaxation := range snapshot.Relaxations() {
		checks = append(checks, Check{Name: "policy", Status: Warning, Detail: relaxation.String()})
	}
	if _, err := workspace.RaiseLevel("", os.Getenv("INTERLOCK_LEVEL")); err != nil {
		checks = append(checks, failure("policy", "INTERLOCK_LEVEL: "+err.Error(), "correct or unset the variable"))
	}
	for _, dir := range o.Place.Shadowed() {
		detail := string(dir) + " is not read, because Interlock has a policy of its own"
		checks = append(checks, warning("policy", detail, "copy over what you still need"))
	}
	return append(checks, o.pins()...)
}

func (o Options) pins() (checks []Check) {
	for _, dir := range []policyfiles.Dir{o.Place.UserDir(), o.Place.ProjectDir()} {
		edited, err := rulebooks.Edited(dir)
		if err != nil {
			checks = append(checks, Check{Name: "rulebooks", Status: Warning, Detail: err.Error()})
		}
		for _, path := range edited {
			checks = append(checks, warning("rulebooks", path+" differs from what was fetched",
				"`interlock rule update` replaces it; to keep the edit, list it by its name alone"))
		}
	}
	return checks
}

func origins(sources policy.Sources) string {
	var names []string
	for _, scope := range []policy.Scope{sources.Machine, sources.User, sources.Project} {
		names = append(names, policyfiles.Existing(scope)...)
	}
	return cmp.Or(strings.Join(names, ", "), "the defaults")
}

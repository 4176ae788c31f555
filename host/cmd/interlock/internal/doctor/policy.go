package doctor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/rulebooks"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func (o Options) policy() []Check {
	sources := o.Place.Read()
	snapshot := guard.LoadPolicy(sources)
	summary := fmt.Sprintf("%s at level %s, from %s", snapshot.State(), snapshot.Safety("", os.Getenv).Level, origins(sources))
	checks := []Check{{Name: "policy", Status: OK, Detail: summary}}
	for _, p := range snapshot.Problems() {
		checks[0].Status = Failed
		checks = append(checks, Check{"policy", Failed, fmt.Sprintf("%s: %s; not active: %s", policyfiles.Position(p.Source, p.Line), p.Cause, p.Inactive), p.Repair})
	}
	for _, relaxation := range snapshot.Relaxations() {
		checks = append(checks, Check{Name: "policy", Status: Warning, Detail: relaxation.String()})
	}
	if _, err := workspace.RaiseLevel("", os.Getenv("INTERLOCK_LEVEL")); err != nil {
		checks = append(checks, Check{"policy", Failed, "INTERLOCK_LEVEL: " + err.Error(), "correct or unset the variable"})
	}
	for _, dir := range o.Place.Shadowed() {
		checks = append(checks, Check{"policy", Warning, string(dir) + " is not read, because Interlock has a policy of its own", "copy over what you still need"})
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
			checks = append(checks, Check{"rulebooks", Warning, path + " differs from what was fetched", "`interlock rule update` replaces it; to keep the edit, list it by its name alone"})
		}
	}
	return checks
}

func origins(sources policy.Sources) string {
	var names []string
	for _, document := range []policy.Document{sources.User.Policy, sources.User.Rules, sources.Project.Policy, sources.Project.Rules} {
		if document.Data != nil {
			names = append(names, document.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "the defaults")
}

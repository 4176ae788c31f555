package gateway

import (
	"os"
	"slices"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

// announce says what is enforced, if that has changed. It is not called from two goroutines at once.
func (g *Gateway) announce() {
	status := g.status()
	if line := status.String() + status.Warning(); line != g.announced {
		g.announced = line
		g.options.Enforcing(status)
		if warning := status.Warning(); warning != "" {
			g.options.Notice("warning: " + warning)
		}
	}
}

// status is the module's own, with what the module cannot know: the names of the files.
func (g *Gateway) status() enforcement.Status {
	o, s := g.options, g.settings.Load()
	snapshot := g.ownPolicy(s)
	status := enforcement.Of(&s.config, snapshot, os.Getenv)
	own := workspace.PolicyFiles(o.Place)
	if !s.configFile.takesPolicyFiles() {
		own = enforcement.ConfigPolicy(s.configFile.config.Guard, o.ConfigFile)
	}
	own = slices.DeleteFunc(own, func(source string) bool { return source == enforcement.DefaultPolicy })
	status.PolicyFrom = slices.Compact(slices.Concat(snapshot.Report().Machine, own))
	if len(status.PolicyFrom) == 0 && s.config.Guard != nil {
		status.PolicyFrom = []string{enforcement.DefaultPolicy}
	}
	for i, file := range status.PolicyFrom {
		if slices.ContainsFunc(snapshot.Problems(), func(p policy.Problem) bool { return p.Source == file }) {
			status.PolicyFrom[i] += " (faulty)"
		}
	}
	if g.readsEachProject(s) && o.Place.Project == "" {
		status.PolicyFrom = append(status.PolicyFrom, "each project's files")
	}
	return status
}

// warn names the parts of the policy and the config that new settings leave out.
func (g *Gateway) warn(s *settings) {
	local.WarnOfInactive(s.snapshot, g.options.Notice)
	for _, key := range s.refused {
		g.options.Notice(workspace.RefusedKeyWarning(key))
	}
	if !s.configFile.takesPolicyFiles() {
		s.leftOut.Warn(g.options.Place)
	}
}

// Package doctor finds out whether a user's agents are really protected.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Status is the result of one check.
type Status string

// Only Failed makes a report unhealthy.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Repair string `json:"repair,omitempty"`
}

func note(name, detail, repair string) Check {
	return Check{Name: name, Status: Note, Detail: detail, Repair: repair}
}

func warning(name, detail, repair string) Check {
	return Check{Name: name, Status: Warning, Detail: detail, Repair: repair}
}

func failure(name, detail, repair string) Check {
	return Check{Name: name, Status: Failed, Detail: detail, Repair: repair}
}

// Report is every finding.
type Report struct {
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// Options say what to examine.
type Options struct {
	Place policyfiles.Place
	// Dir is the directory, in that place, for which the agents' settings are read.
	Dir string
	// Self is the path of this program.
	Self string
	// Gateway is a base URL. Without one, the agents' variables are looked at.
	Gateway string
}

// Examine leaves everything as it was.
func Examine(ctx context.Context, o Options) Report {
	protections := slices.Concat(o.hooks(ctx), o.gateways(ctx))
	checks := slices.Concat([]Check{o.guard(ctx)}, o.policy(), []Check{o.undo(), git(ctx)}, protections)
	switch {
	case anyHas(protections, OK):
	case o.monitors():
		checks = append(checks, failure("agents",
			"nothing protects an agent that you start here: hooks and `interlock run` only monitor", startEnforcing))
	default:
		checks = append(checks, failure("agents",
			"nothing protects an agent that you start here, unless you start it with `interlock run`: "+
				"no hook is known to run, and no gateway to enforce",
			"get a hook running with `interlock install AGENT`, or always use `interlock run -- AGENT`"))
	}
	return Report{Healthy: !anyHas(checks, Failed), Checks: checks}
}

func anyHas(checks []Check, status Status) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Status == status })
}

func (o Options) guard(ctx context.Context) Check {
	monitors, err := o.selfTest(ctx, o.Self, "claude-code", false)
	if err != nil {
		return failure("self-test", err.Error(), "reinstall Interlock")
	}
	detail := fmt.Sprintf("%s denies `%s` and passes `%s`", o.Self, harmful, harmless)
	if monitors {
		detail = fmt.Sprintf("%s would deny `%s` if it enforced, and passes `%s`", o.Self, harmful, harmless)
	}
	return Check{Name: "self-test", Status: OK, Detail: detail}
}

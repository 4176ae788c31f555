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

// Report is every finding.
type Report struct {
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// Options say what to examine.
type Options struct {
	Place policyfiles.Place
	// Self is the path of this program.
	Self string
	// Gateway is a base URL. Without one, the agents' variables are looked at.
	Gateway string
}

// Examine changes nothing.
func Examine(ctx context.Context, o Options) Report {
	hooks, gateways := o.hooks(ctx), o.gateways(ctx)
	checks := slices.Concat([]Check{o.guard(ctx)}, o.policy(), hooks, gateways)
	if !slices.ContainsFunc(slices.Concat(hooks, gateways), func(c Check) bool { return c.Status != Note }) {
		checks = append(checks, Check{"agents", Warning, "no hook is installed, and no gateway is in use",
			"run `interlock install AGENT`, or start the agent with `interlock run -- AGENT`"})
	}
	return Report{Healthy: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failed }), Checks: checks}
}

func (o Options) guard(ctx context.Context) Check {
	if err := o.selfTest(ctx, o.Self, "claude-code"); err != nil {
		return Check{"self-test", Failed, err.Error(), "reinstall Interlock"}
	}
	return Check{Name: "self-test", Status: OK, Detail: fmt.Sprintf("%s denies `%s` and passes `%s`", o.Self, harmful, harmless)}
}

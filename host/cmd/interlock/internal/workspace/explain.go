package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Explain is Check, with a trace whose OverrideFile is a path where that is known.
func (c Checker) Explain(call guard.Call) (guard.Decision, guard.Trace) {
	decision, trace := guard.Explain(call, c.Env, c.Policy)
	if foreseen := c.foresee(decision); foreseen.Rule != decision.Rule {
		trace.Source = "built-in"
		trace.Override, trace.OverrideFile = `"undo": {"enabled": false}`, c.place.UserDir().Policy()
		return foreseen, trace
	}
	if c.Policy.HasMachinePolicy() && trace.OverrideFile != "" && needsAdministrator(decision, trace) {
		trace.OverrideFile = filepath.Join(string(policyfiles.MachineDir), trace.OverrideFile)
		return decision, trace
	}
	if trace.OverrideFile == "" || c.place == nil {
		return decision, trace
	}
	// The user's file cannot undo what the project's says.
	dir := c.place.UserDir()
	if project := c.place.ProjectDir(); project != "" && strings.HasPrefix(trace.Source, string(project)) {
		dir = project
	}
	trace.OverrideFile = filepath.Join(string(dir), trace.OverrideFile)
	return decision, trace
}

// needsAdministrator is false for a custom rule that the machine's policy did not bring.
func needsAdministrator(d guard.Decision, trace guard.Trace) bool {
	return d.Family() != "custom" || policyfiles.Holds(string(policyfiles.MachineDir), trace.Source)
}

// Obstacle is a rule that stops a call, and how to turn it off.
type Obstacle struct {
	Rule         string `json:"rule"`
	Source       string `json:"source"`
	Override     string `json:"override,omitempty"`
	OverrideFile string `json:"override_file,omitempty"`
}

// Obstacles lists the rules that would stop the call in turn, as each one
// before was turned off. It starts from what Explain gave, which names only the first.
func (c Checker) Obstacles(call guard.Call, decision guard.Decision, trace guard.Trace) []Obstacle {
	obstacles, snapshot := []Obstacle{}, c.Policy
	var off []string
	for decision.Verdict != guard.Allow && !slices.Contains(off, decision.Rule) {
		off = append(off, decision.Rule)
		obstacles = append(obstacles, Obstacle{
			Rule: decision.Rule, Source: trace.Source, Override: trace.Override, OverrideFile: trace.OverrideFile,
		})
		c.Policy = snapshot.Without(off)
		decision, trace = c.Explain(call)
	}
	return obstacles
}

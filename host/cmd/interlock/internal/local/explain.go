package local

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
)

// Explain is Check, with a trace whose OverrideFile is a path where that is known.
func (s Site) Explain(call guard.Call) (guard.Decision, guard.Trace) {
	decision, trace := guard.Explain(call, s.Env, s.Policy)
	if trace.OverrideFile == "" || s.place == nil {
		return decision, trace
	}
	// The user's file cannot undo what the project's says.
	dir := s.place.UserDir()
	if project := s.place.ProjectDir(); project != "" && strings.HasPrefix(trace.Source, string(project)) {
		dir = project
	}
	trace.OverrideFile = filepath.Join(string(dir), trace.OverrideFile)
	return decision, trace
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
func (s Site) Obstacles(call guard.Call, decision guard.Decision, trace guard.Trace) []Obstacle {
	obstacles, snapshot := []Obstacle{}, s.Policy
	var off []string
	for decision.Verdict != guard.Allow && !slices.Contains(off, decision.Rule) {
		off = append(off, decision.Rule)
		obstacles = append(obstacles, Obstacle{decision.Rule, trace.Source, trace.Override, trace.OverrideFile})
		s.Policy = snapshot.Without(off)
		decision, trace = s.Explain(call)
	}
	return obstacles
}

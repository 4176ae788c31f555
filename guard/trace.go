package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Trace shows how a decision came about. Its text is redacted.
type Trace struct {
	// Steps are the stages that ran. They repeat for each directory in which the call was checked.
	Steps []Step `json:"steps"`
	// Segments are the commands that the call may run, wrappers first.
	Segments []Segment `json:"segments"`
	// Paths are the files that the tool names outside any command.
	Paths []string `json:"paths,omitempty"`
	// Understood says that nothing in the call was left unknown.
	Understood bool `json:"understood"`
	// Source is "built-in", or the file and line of the custom rule or setting that stopped the call.
	// For a call that an entry of the policy's "tools" allowed or cleared, it is that entry's.
	Source string `json:"source,omitempty"`
	// Override is the member of OverrideFile that turns the rule off. Both are
	// empty for an allowed call, and for a rule that cannot be turned off.
	Override     string `json:"override,omitempty"`
	OverrideFile string `json:"override_file,omitempty"`
}

// Step is one stage that ran.
type Step struct {
	Name  string `json:"name"`
	Stage Stage  `json:"stage"`
	// Rule is the rule that stopped the call here, if any.
	Rule string `json:"rule,omitempty"`
}

// Segment is one simple command. A part that cannot be known shows as "…".
type Segment struct {
	// Command is its words after expansion.
	Command string   `json:"command"`
	Dir     string   `json:"dir"`
	Via     []string `json:"via,omitempty"`
	Remote  bool     `json:"remote,omitempty"`
	// Guessed says that it was picked out of text that may never run.
	Guessed bool `json:"guessed,omitempty"`
	// From is the file and line of a command in a script, a task or an SQL file that the call runs.
	From string `json:"from,omitempty"`
}

// Explain is Check, with a trace.
func Explain(call Call, env Environment, snapshot *policy.Snapshot) (Decision, Trace) {
	trace := Trace{Segments: []Segment{}}
	d := (&inspection{env: env, snapshot: snapshot, trace: &trace, shared: new(shared)}).check(call)
	if d.Verdict != Allow {
		trace.attribute(d.Rule, snapshot.Report())
	}
	if d.Level == "" {
		// No policy has a say before the level is resolved.
		trace.Override, trace.OverrideFile = "", ""
	}
	return d, trace
}

func (t *Trace) addStep(s *stage, found rules.Finding) {
	if t == nil {
		return
	}
	step := Step{Name: s.name, Stage: s.reported}
	if found.Rule != nil {
		step.Rule = found.Rule.ID
	}
	t.Steps = append(t.Steps, step)
}

func (t *Trace) blameLastStep(rule *rules.Rule) {
	if t != nil && len(t.Steps) > 0 {
		t.Steps[len(t.Steps)-1].Rule = rule.ID
	}
}

// credit names an entry of the policy's "tools" that had a say. One that stops the call comes first.
func (t *Trace) credit(e *toolentry.Entry) {
	if t != nil && (t.Source == "" || e.Effect.Stops()) {
		t.Source = e.Source
	}
}

func (in *inspection) traceSegments() {
	t, call := in.trace, &in.facts
	if t == nil || call.Exceeded != facts.WithinLimits {
		return
	}
	t.Understood = call.Understood && (t.Understood || len(t.Segments)+len(t.Paths) == 0)
	for _, p := range call.Paths {
		t.Paths = append(t.Paths, excerpt(p.Abs))
	}
	for _, c := range call.Commands {
		segment := Segment{
			Command: in.excerpt(spell(c)),
			Dir:     paths.Show(in.withoutSecrets(c.Dir)),
			Via:     c.Via,
			Remote:  c.Remote,
			Guessed: c.Guessed,
		}
		if c.Followed() {
			if in.isSecret(c.Place.File) {
				continue
			}
			segment.From = in.position(c.Place)
		}
		t.Segments = append(t.Segments, segment)
	}
}

// spell quotes only the words whose bounds would be lost. The result is for reading, so unlike
// syntax.Quote it leaves patterns, "=" and the marks for unknown parts as they are.
func spell(c *facts.Command) string {
	if c.Program == "" {
		return c.Raw
	}
	words := []string{c.Name.Text}
	for _, w := range c.Args {
		if w.Text == "" || strings.ContainsAny(w.Text, " \t\n") {
			w.Text = facts.Quote(w.Text)
		}
		words = append(words, w.Text)
	}
	return strings.Join(words, " ")
}

func (t *Trace) attribute(id string, report policy.Report) {
	if id == toolentry.Deny.Field() || id == toolentry.Ask.Field() {
		return
	}
	if name, ok := strings.CutPrefix(id, "custom."); ok {
		t.Override, t.OverrideFile = fmt.Sprintf(`"overrides": {%q: "off"}`, name), "rules/rule.json"
		for _, book := range report.Rulebooks {
			if i := slices.IndexFunc(book.Rules, func(r policy.CustomRule) bool { return r.ID == id }); i >= 0 {
				t.Source = placeOf(book.Rules[i].Place)
			}
		}
		return
	}
	section := "destructive_command_protection"
	if rules.IsSecret(id) {
		section = "secret_protection"
	}
	t.Source = "built-in"
	denyPath := id == "secret.deny-path"
	for _, field := range report.Fields {
		if field.Name == section+".overrides."+id || denyPath && field.Name == section+".deny_paths" {
			t.Source = placeOf(field.Place)
		}
	}
	if !denyPath && slices.ContainsFunc(Rules(), func(r Rule) bool { return r.ID == id && !r.Locked }) {
		t.Override, t.OverrideFile = fmt.Sprintf(`%q: {"overrides": {%q: "off"}}`, section, id), "policy.json"
	}
}

func placeOf(p policy.Place) string { return fmt.Sprintf("%s:%d", p.Source, p.Line) }

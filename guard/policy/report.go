package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Report is a snapshot laid out for people and for JSON. No list in it is nil.
type Report struct {
	State       State            `json:"state"`
	Fields      []Field          `json:"fields"`
	Rulebooks   []ActiveRulebook `json:"rulebooks"`
	Relaxations []Relaxation     `json:"relaxations"`
	Problems    []Problem        `json:"problems"`
	// Machine names the documents of the machine's policy.
	Machine []string `json:"machine"`
}

// Field is one setting in force. A list gives a field for each of its items.
type Field struct {
	// Name is the path of keys, such as "safety.level".
	Name  string `json:"name"`
	Value string `json:"value"`
	Place
}

// ActiveRulebook is a rulebook in force, with the overrides applied.
type ActiveRulebook struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Spec is its entry in rule.json, if there is one.
	Spec string `json:"spec,omitempty"`
	Place
	Rules []CustomRule `json:"rules"`
}

// Report gives every setting in force, and where each came from.
func (s *Snapshot) Report() Report {
	s = s.orDefault()
	safety := s.Safety("", nil)
	report := Report{
		State: s.State(),
		Fields: slices.Concat(
			[]Field{
				s.level.field("safety.level", Standard),
				s.failClosed.field("safety.overrides.fail_closed", safety.FailClosed),
				s.paranoidRM.field("safety.overrides.paranoid_rm", safety.ParanoidRM),
				s.paranoidInterpreters.field("safety.overrides.paranoid_interpreters", safety.ParanoidInterpreters),
				s.worktreeMode.field("workflow.worktree_mode", false),
			},
			s.commands.fields(commandSection),
			s.secrets.fields(secretSection),
			s.targets.fields(),
			s.tools.fields,
			s.undo.fields(),
			[]Field{
				s.mode.field("mode", Enforce),
				s.retentionDays.field("audit.retention_days", defaultRetentionDays),
				s.tightenOnly.field("project_policy.tighten_only", false),
			},
			listFields("transparent_wrappers", s.wrappers),
		),
		Rulebooks:   append([]ActiveRulebook{}, s.rulebooks...),
		Relaxations: append([]Relaxation{}, s.relaxations...),
		Problems:    append([]Problem{}, s.problems...),
		Machine:     append([]string{}, s.machine.sources...),
	}
	for i := range report.Rulebooks {
		report.Rulebooks[i].Rules = append([]CustomRule{}, s.rulebooks[i].Rules...)
	}
	return report
}

func (s setting[T]) field(name string, fallback T) Field {
	return Field{Name: name, Value: fmt.Sprint(s.or(fallback)), Place: cmp.Or(s.Place, Place{Origin: FromDefault})}
}

func (p *protection) fields(section string) []Field {
	fields := []Field{p.enabled.field(section+".enabled", true)}
	for _, id := range slices.Sorted(maps.Keys(p.overrides)) {
		field := Field{Name: section + ".overrides." + id, Value: "off", Place: p.overrides[id].Place}
		if p.overrides[id].value {
			field.Value = "on"
		}
		fields = append(fields, field)
	}
	return slices.Concat(fields, listFields(section+".allow_paths", p.allowPaths),
		listFields(section+".deny_paths", p.denyPaths))
}

func listFields(name string, list []setting[string]) []Field {
	fields := make([]Field, len(list))
	for i, item := range list {
		fields[i] = item.field(name, "")
	}
	return fields
}

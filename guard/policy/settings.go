package policy

import (
	"strconv"
	"strings"
)

const (
	commandSection = "destructive_command_protection"
	secretSection  = "secret_protection"

	maxListItems     = 1024
	maxRetentionDays = 365
)

// Relaxation is one way in which the project's policy is weaker than the user's.
type Relaxation struct {
	Field string `json:"field"`
	// From is empty for an item added to a list.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	Place
	// Refused says that the user's policy forbids it, so it is not in force.
	Refused bool `json:"refused"`
}

// String gives the relaxation on one line.
func (r Relaxation) String() string {
	change := "changes " + quote(r.Field) + " from " + r.From + " to " + r.To
	if r.From == "" {
		change = "adds " + quote(r.To) + " to " + quote(r.Field)
	}
	if r.Refused {
		change += ", which the user's policy refuses"
	}
	return position(r.Source, r.Line) + ": the project " + change
}

// layer lays one policy.json over the snapshot.
type layer struct {
	reader
	snapshot *Snapshot
	home     string
}

func (s *Snapshot) loadSettings(doc Document, origin Origin, home string) {
	if !doc.exists() {
		return
	}
	l := layer{reader{source: doc.Name, origin: origin}, s, home}
	inactive := "the whole file"
	if origin == FromUser {
		inactive += "; until it is repaired, projects may only tighten the defaults"
	}
	if root := l.open(doc, inactive); root != nil {
		l.apply(root)
	} else if origin == FromUser {
		// The lost file may have forbidden relaxing; a typo must not lift that.
		s.tightenOnly = setting[bool]{true, Place{Origin: FromDefault}}
	}
	s.problems = append(s.problems, l.problems...)
}

func (l *layer) apply(root *node) {
	s := l.snapshot
	top := l.object(root, "version", "safety", "workflow", commandSection, secretSection, "targets", toolsSection,
		undoSection, "audit", "project_policy")
	l.integer(top["version"], 1)
	l.applySafety(top["safety"])
	workflow := l.object(top["workflow"], "worktree_mode")
	l.setSwitch(&s.worktreeMode, workflow["worktree_mode"], s.worktreeMode.value, true)

	commands := l.object(top[commandSection], "enabled", "overrides", "allow_paths")
	l.applyRules(&s.commands, commands, commandSection)
	l.addPaths(&s.commands.allowPaths, commands["allow_paths"], deleteAllowList)

	secrets := l.object(top[secretSection], "enabled", "overrides", "allow_paths", "deny_paths")
	l.applyRules(&s.secrets, secrets, secretSection)
	l.addPaths(&s.secrets.allowPaths, secrets["allow_paths"], secretAllowList)
	l.addPaths(&s.secrets.denyPaths, secrets["deny_paths"], secretDenyList)
	l.applyTargets(top["targets"])
	l.applyTools(top[toolsSection])
	l.applyUndo(top[undoSection])

	if n := l.userOnly(top["audit"], "retention_days"); n != nil {
		if days := l.integer(n, maxRetentionDays); days > 0 {
			s.retentionDays = setting[int]{days, l.place(n)}
		}
	}
	if n := l.userOnly(top["project_policy"], "tighten_only"); n != nil {
		// A value that cannot be read counts as the safer one.
		on, ok := l.boolean(n)
		s.tightenOnly = setting[bool]{on || !ok, l.place(n)}
	}
}

func (l *layer) userOnly(section *node, key string) *node {
	n := l.object(section, key)[key]
	if n != nil && l.origin != FromUser {
		l.refuse(n, "is read from the user's policy only", "move it there")
		return nil
	}
	return n
}

func (l *layer) applySafety(section *node) {
	s := l.snapshot
	before := s.Safety("", nil)
	fields := l.object(section, "level", "overrides")
	n := fields["level"]
	if level := Level(l.choice(n, string(Standard), string(Strict), string(Paranoid))); level != "" {
		if level.rank() >= s.level.value.rank() || l.mayRelax(n, string(s.level.value), string(level)) {
			s.level = setting[Level]{level, l.place(n)}
		}
	}
	switches := l.object(fields["overrides"], "fail_closed", "paranoid_rm", "paranoid_interpreters")
	set := func(target *setting[bool], key string, wasOn bool) {
		// An override also beats a level that the environment raises later.
		l.setSwitch(target, switches[key], wasOn || s.tightenOnly.value && !target.isSet(), false)
	}
	set(&s.failClosed, "fail_closed", before.FailClosed)
	set(&s.paranoidRM, "paranoid_rm", before.ParanoidRM)
	set(&s.paranoidInterpreters, "paranoid_interpreters", before.ParanoidInterpreters)
}

func (l *layer) setSwitch(target *setting[bool], n *node, before, weaker bool) {
	value, ok := l.boolean(n)
	if ok &&
		(value == before || value != weaker || l.mayRelax(n, strconv.FormatBool(before), strconv.FormatBool(value))) {
		*target = setting[bool]{value, l.place(n)}
	}
}

// mayRelax is asked before each change that weakens the policy so far.
func (l *layer) mayRelax(n *node, from, to string) bool {
	if l.origin == FromUser {
		return true
	}
	s := l.snapshot
	s.relaxations = append(s.relaxations, Relaxation{fold(n.path), from, to, l.place(n), s.tightenOnly.value})
	return !s.tightenOnly.value
}

func (l *layer) applyRules(p *protection, fields map[string]*node, section string) {
	l.setSwitch(&p.enabled, fields["enabled"], p.enabled.or(true), false)
	overrides := l.members(fields["overrides"])
	if len(overrides) > maxListItems {
		l.refuse(fields["overrides"], "has more than "+strconv.Itoa(maxListItems)+" items",
			"turn whole families off instead")
		return
	}
	for _, n := range overrides {
		id := fold(n.key)
		on, ok := l.onOff(n)
		if !ok || !l.belongs(n, section) {
			continue
		}
		l.snapshot.mentions = append(l.snapshot.mentions, mention{id, on, l.place(n)})
		family, _, _ := strings.Cut(id, ".")
		if wasOn := p.overrides[id].or(p.overrides[family].or(true)); wasOn && !on && !l.mayRelax(n, "on", "off") {
			continue
		}
		if p.overrides == nil {
			p.overrides = map[string]setting[bool]{}
		}
		p.overrides[id] = setting[bool]{on, l.place(n)}
	}
}

// belongs refuses an override that stands where it would have no effect.
func (l *layer) belongs(n *node, section string) bool {
	proper := commandSection
	switch family, _, _ := strings.Cut(fold(n.key), "."); {
	case family == customFamily || strings.Contains(n.key, "/"):
		l.refuse(n, "names a custom rule", `override it in rules/rule.json, as "RULEBOOK/RULE"`)
		return false
	case family == "secret":
		proper = secretSection
	}
	if section != proper {
		l.refuse(n, "is not a rule of this section", "correct the id, or move it to "+proper+".overrides")
	}
	return section == proper
}

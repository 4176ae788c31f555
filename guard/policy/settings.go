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

// layer lays one policy.json over the snapshot.
type layer struct {
	reader
	snapshot *Snapshot
	home     string
	// accountHome is set only in the machine's layer: see spellings.
	accountHome string
}

func (s *Snapshot) loadSettings(doc Document, l layer) {
	if !doc.exists() {
		return
	}
	l.source, l.snapshot = doc.Name, s
	inactive := "the whole file"
	if l.origin == FromUser {
		inactive += "; until it is repaired, projects may only tighten the defaults"
	}
	if root := l.open(doc, inactive); root != nil {
		l.apply(root)
	} else if l.origin == FromUser {
		// The lost file may have forbidden relaxing; a typo must not lift that.
		s.tightenOnly = setting[bool]{true, Place{Origin: FromDefault}}
		if s.mode.value == Monitor { // It may also have asked to enforce what the machine only monitors.
			s.mode = setting[Mode]{Enforce, Place{Origin: FromDefault}}
		}
	}
	s.problems = append(s.problems, l.problems...)
}

func (l *layer) apply(root *node) {
	s := l.snapshot
	top := l.object(root, "version", "mode", "safety", "workflow", commandSection, secretSection, "targets",
		toolsSection, undoSection, "audit", "project_policy")
	l.integer(top["version"], 1)
	l.applyMode(top["mode"])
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

	l.setAmount(&s.retentionDays, l.userOnly(top["audit"], "retention_days"), maxRetentionDays)
	if n := l.userOnly(top["project_policy"], "tighten_only"); n != nil {
		// A value that cannot be read counts as the safer one.
		on, ok := l.boolean(n)
		if on = on || !ok; on || !s.tightenOnly.value || l.mayRelax(n, "true", "false") {
			s.tightenOnly = setting[bool]{on, l.place(n)}
		}
	}
}

func (l *layer) userOnly(section *node, key string) *node {
	n := l.object(section, key)[key]
	if n == nil || !l.isTrustedWith(n) {
		return nil
	}
	return n
}

// isTrustedWith refuses a setting that no project may make.
func (l *layer) isTrustedWith(n *node) bool {
	if l.origin == FromProject {
		l.refuse(n, "is read from the user's policy only", "move it there")
	}
	return l.origin != FromProject
}

// setAmount sets how much is kept, or for how long. That is the user's choice, unless the machine's policy
// names an amount, which is then the least.
func (l *layer) setAmount(target *setting[int], n *node, most int) {
	amount := l.integer(n, most)
	if amount > 0 && (amount >= target.value || l.mayRelax(n, strconv.Itoa(target.value), strconv.Itoa(amount))) {
		*target = setting[int]{amount, l.place(n)}
	}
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
	isBanned := l.origin == FromProject && s.tightenOnly.value
	set := func(target *setting[bool], key string, wasOn bool) {
		// An override also beats a level that the environment raises later.
		l.setSwitch(target, switches[key], wasOn || isBanned && !target.isSet(), false)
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
		l.snapshot.mentions = append(l.snapshot.mentions, mention{id: id, on: on, Place: l.place(n)})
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

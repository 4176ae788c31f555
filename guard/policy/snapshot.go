package policy

import (
	"cmp"
	"slices"
	"strings"
)

const defaultRetentionDays = 30

// Snapshot is a loaded policy. It never changes, so it may be shared. A nil
// snapshot is the default policy.
type Snapshot struct {
	machine                                      machine
	mode                                         setting[Mode]
	level                                        setting[Level]
	failClosed, paranoidRM, paranoidInterpreters setting[bool]
	worktreeMode, tightenOnly                    setting[bool]
	retentionDays                                setting[int]
	commands, secrets                            protection
	targets                                      targets
	tools                                        tools
	undo                                         undoSettings

	wrappers  []setting[string]
	rulebooks []ActiveRulebook
	// custom holds the rules that are on, by program.
	custom map[string][]CustomRule

	mentions    []mention
	relaxations []Relaxation
	problems    []Problem
}

// setting is a value and where it was written. The zero setting is unset.
type setting[T any] struct {
	value T
	Place
}

func (s setting[T]) isSet() bool { return s.Origin != "" }

func (s setting[T]) or(fallback T) T {
	if s.isSet() {
		return s.value
	}
	return fallback
}

// protection is the section for commands, or the one for secrets.
type protection struct {
	enabled setting[bool]
	// overrides is keyed by rule id or by family.
	overrides             map[string]setting[bool]
	allowPaths, denyPaths []setting[string]
}

func (p *protection) ruleOn(id string, byDefault bool) bool {
	family, _, _ := strings.Cut(id, ".")
	return p.enabled.or(true) && p.overrides[id].or(byDefault && p.overrides[family].or(true))
}

var defaults Snapshot

func (s *Snapshot) orDefault() *Snapshot { return cmp.Or(s, &defaults) }

// State says whether all of a policy is in force.
type State string

// A snapshot is degraded when it has problems.
const (
	Ready    State = "ready"
	Degraded State = "degraded"
)

// State is Degraded when any part of a source was dropped.
func (s *Snapshot) State() State {
	if len(s.orDefault().problems) > 0 {
		return Degraded
	}
	return Ready
}

// Problems is empty for a ready snapshot, and says why any other is degraded.
func (s *Snapshot) Problems() []Problem { return slices.Clone(s.orDefault().problems) }

// Relaxations lists what the project's policy weakens or tried to, and what the machine's refuses the user.
func (s *Snapshot) Relaxations() []Relaxation { return slices.Clone(s.orDefault().relaxations) }

// CommandRuleOn reports whether a built-in command rule applies, given whether
// it would at the level in force. Rules that cannot be turned off do not ask.
//
// Deprecated: This is for the guard's own use. Call guard.Rule.On.
func (s *Snapshot) CommandRuleOn(id string, byDefault bool) bool {
	return s.orDefault().commands.ruleOn(id, byDefault)
}

// SecretRuleOn is CommandRuleOn for the rules whose ids start with "secret.".
//
// Deprecated: This is for the guard's own use. Call guard.Rule.On.
func (s *Snapshot) SecretRuleOn(id string, byDefault bool) bool {
	return s.orDefault().secrets.ruleOn(id, byDefault)
}

// SecretsProtected is false when secret protection is off, deny paths included.
//
// Deprecated: This is for the guard's own use. Read the setting from [Snapshot.Report].
func (s *Snapshot) SecretsProtected() bool { return s.orDefault().secrets.enabled.or(true) }

// DeleteAllowPaths are the directories in which recursive deletes are allowed.
// Each is absolute or starts with "~/", and is cleaned, with forward slashes.
//
// Deprecated: This is for the guard's own use. Read the setting from [Snapshot.Report].
func (s *Snapshot) DeleteAllowPaths() []string { return values(s.orDefault().commands.allowPaths) }

// SecretAllowPaths are exempt from the built-in secret rules. They have the
// form of DeleteAllowPaths, or are relative to the workspace.
//
// Deprecated: This is for the guard's own use. Read the setting from [Snapshot.Report].
func (s *Snapshot) SecretAllowPaths() []string { return values(s.orDefault().secrets.allowPaths) }

// SecretDenyPaths are further secrets, in the form of SecretAllowPaths.
//
// Deprecated: This is for the guard's own use. Read the setting from [Snapshot.Report].
func (s *Snapshot) SecretDenyPaths() []string { return values(s.orDefault().secrets.denyPaths) }

// TransparentWrapper reports whether program, a lower-case base name, is
// declared to run the command that follows it.
//
// Deprecated: This is for the guard's own use. Read the setting from [Snapshot.Report].
func (s *Snapshot) TransparentWrapper(program string) bool {
	return holds(s.orDefault().wrappers, program)
}

// RetentionDays is how long the audit log is kept.
func (s *Snapshot) RetentionDays() int { return s.orDefault().retentionDays.or(defaultRetentionDays) }

func values(list []setting[string]) []string {
	var texts []string
	for _, item := range list {
		texts = append(texts, item.value)
	}
	return texts
}

func holds(list []setting[string], value string) bool {
	return slices.ContainsFunc(list, func(item setting[string]) bool { return item.value == value })
}

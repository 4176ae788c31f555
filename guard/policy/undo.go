package policy

const (
	undoSection = "undo"

	defaultUndoMegabytes = 1024
	maxUndoMegabytes     = 1 << 20
	defaultUndoDays      = 14
)

// Undo says how copies of the files that a call destroys are kept. No project's policy sets it.
type Undo struct {
	Enabled bool
	// MaxMegabytes caps the whole store, in MiB.
	MaxMegabytes  int
	RetentionDays int
	// AllowDiscards lets a Git discard pass if all that it loses is files, of which a copy is kept.
	AllowDiscards bool
}

type undoSettings struct {
	enabled, allowDiscards setting[bool]
	megabytes, days        setting[int]
}

// Undo gives the settings in force.
func (s *Snapshot) Undo() Undo {
	u := &s.orDefault().undo
	return Undo{
		Enabled: u.enabled.or(true), AllowDiscards: u.allowDiscards.or(false),
		MaxMegabytes: u.megabytes.or(defaultUndoMegabytes), RetentionDays: u.days.or(defaultUndoDays),
	}
}

func (l *layer) applyUndo(section *node) {
	if section == nil || !l.isTrustedWith(section) {
		return
	}
	u := &l.snapshot.undo
	fields := l.object(section, "enabled", "max_megabytes", "retention_days", "allow_discards")
	// Copies are the user's own affair, unless the machine's policy asks for them.
	l.setSwitch(&u.enabled, fields["enabled"], u.enabled.value, false)
	l.setSwitch(&u.allowDiscards, fields["allow_discards"], u.allowDiscards.value, true)
	l.setAmount(&u.megabytes, fields["max_megabytes"], maxUndoMegabytes)
	l.setAmount(&u.days, fields["retention_days"], maxRetentionDays)
}

func (u *undoSettings) fields() []Field {
	return []Field{
		u.enabled.field("undo.enabled", true),
		u.megabytes.field("undo.max_megabytes", defaultUndoMegabytes),
		u.days.field("undo.retention_days", defaultUndoDays),
		u.allowDiscards.field("undo.allow_discards", false),
	}
}

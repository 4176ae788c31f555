package policy

// Safety is the switches in force for a call.
type Safety struct {
	// Level is Custom when the three switches below match no level.
	Level Level `json:"level"`
	// FailClosed denies what cannot be parsed or resolved.
	FailClosed bool `json:"fail_closed"`
	// ParanoidRM denies forced recursive deletes inside the workspace too.
	ParanoidRM bool `json:"paranoid_rm"`
	// ParanoidInterpreters denies every interpreter one-liner.
	ParanoidInterpreters bool `json:"paranoid_interpreters"`
	// WorktreeMode allows local discards in a linked Git worktree.
	WorktreeMode bool `json:"worktree_mode"`
}

// Safety takes the highest of the policy's level, floor and the environment's
// level, applies the policy's overrides, and then the variables that force a
// switch on. The one that relaxes, for worktree mode, does not count under a
// machine's policy. getenv may be nil.
//
// Letter case and surrounding space in a level do not matter. Text that names
// no level counts as Paranoid, so that a misspelling never lowers protection.
func (s *Snapshot) Safety(floor Level, getenv func(name string) string) Safety {
	s = s.orDefault()
	rank := max(s.level.value.rank(), floor.rank())
	if getenv != nil {
		rank = max(rank, Level(getenv("INTERLOCK_LEVEL")).rank(), Level(getenv("CC_SAFETY_NET_LEVEL")).rank())
	}
	paranoid := forced(getenv, "CC_SAFETY_NET_PARANOID")
	safety := Safety{
		FailClosed: s.failClosed.or(rank >= Strict.rank()) || forced(getenv, "CC_SAFETY_NET_STRICT"),
		ParanoidRM: s.paranoidRM.or(rank >= Paranoid.rank()) || paranoid || forced(getenv, "CC_SAFETY_NET_PARANOID_RM"),
		ParanoidInterpreters: s.paranoidInterpreters.or(rank >= Paranoid.rank()) || paranoid ||
			forced(getenv, "CC_SAFETY_NET_PARANOID_INTERPRETERS"),
		WorktreeMode: s.worktreeMode.value || !s.HasMachinePolicy() && forced(getenv, "CC_SAFETY_NET_WORKTREE"),
	}
	switch [3]bool{safety.FailClosed, safety.ParanoidRM, safety.ParanoidInterpreters} {
	case [3]bool{}:
		safety.Level = Standard
	case [3]bool{true}:
		safety.Level = Strict
	case [3]bool{true, true, true}:
		safety.Level = Paranoid
	default:
		safety.Level = Custom
	}
	return safety
}

// forced reads a switch's variable, and then its older name, which lacks "CC_".
func forced(getenv func(string) string, name string) bool {
	if getenv == nil {
		return false
	}
	value := getenv(name)
	if value == "" {
		value = getenv(name[len("CC_"):])
	}
	return value == "1" || fold(value) == "true"
}

func (l Level) rank() int {
	switch Level(fold(string(l))) {
	case "", Standard, Custom:
		return 0
	case Strict:
		return 1
	default:
		// This is Paranoid, or a misspelling of what may have been Paranoid.
		return 2
	}
}

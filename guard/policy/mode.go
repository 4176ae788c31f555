package policy

// Mode says whether denials are acted on. It changes no verdict: whoever calls the guard acts on it.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Monitor Mode = "monitor"
)

// Mode is the mode in force, given the one that a gateway's config states, or "" for none. If the two
// disagree it is Enforce, so that whoever wrote that is not mistaken. It is "" if neither says anything,
// which enforces too.
func (s *Snapshot) Mode(stated Mode) Mode {
	if own := s.orDefault().mode; own.isSet() && stated != Enforce {
		return own.value
	}
	return stated
}

func (l *layer) applyMode(n *node) {
	if n == nil || !l.isTrustedWith(n) {
		return
	}
	// A value that cannot be read counts as the safer one.
	mode, s := Enforce, l.snapshot
	if l.choice(n, string(Enforce), string(Monitor)) == string(Monitor) {
		mode = Monitor
	}
	if mode == Enforce || s.mode.value != Enforce || l.mayRelax(n, string(Enforce), string(Monitor)) {
		s.mode = setting[Mode]{mode, l.place(n)}
	}
}

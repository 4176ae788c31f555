package policy

// Relaxation is one way in which a policy is weaker than those that it is laid over: a project's than the
// user's, or either than the machine's.
type Relaxation struct {
	Field string `json:"field"`
	// From is empty for an item added to a list.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	Place
	// Refused says that it is not in force, and RefusedBy whose policy forbids it.
	Refused   bool   `json:"refused"`
	RefusedBy Origin `json:"refused_by,omitempty"`
}

// String gives the relaxation on one line.
func (r Relaxation) String() string {
	change := "changes " + quote(r.Field) + " from " + r.From + " to " + r.To
	if r.From == "" {
		change = "adds " + quote(r.To) + " to " + quote(r.Field)
	}
	switch {
	case r.RefusedBy == FromMachine:
		change += ", which the machine's policy refuses"
	case r.Refused:
		change += ", which the user's policy refuses"
	}
	who := "the project "
	if r.Origin == FromUser {
		who = "the user's policy "
	}
	return position(r.Source, r.Line) + ": " + who + change
}

// mayRelax is asked before each change that weakens the policy so far.
func (l *layer) mayRelax(n *node, from, to string) bool {
	if l.origin != FromMachine && l.snapshot.HasMachinePolicy() {
		return l.noteRelaxation(n, from, to, FromMachine)
	}
	return l.mayClear(n, from, to)
}

// mayClear is mayRelax for a change that lets nothing through which the machine's policy stops.
func (l *layer) mayClear(n *node, from, to string) bool {
	var refusedBy Origin
	switch ban := l.snapshot.tightenOnly; {
	case l.origin != FromProject:
		return true
	case ban.value && ban.Origin == FromMachine:
		refusedBy = FromMachine
	case ban.value:
		refusedBy = FromUser
	}
	return l.noteRelaxation(n, from, to, refusedBy)
}

// noteRelaxation reports whether it stands.
func (l *layer) noteRelaxation(n *node, from, to string, refusedBy Origin) bool {
	l.snapshot.relaxations = append(l.snapshot.relaxations, Relaxation{
		Field: fold(n.path), From: from, To: to, Place: l.place(n), Refused: refusedBy != "", RefusedBy: refusedBy,
	})
	return refusedBy == ""
}

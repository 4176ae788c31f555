package policy

import "strings"

// The machine's policy is an administrator's. Whatever it alone would stop stays stopped, so the policies that
// are laid over it may only tighten.

// machine is what a snapshot knows of that policy, beside its settings.
type machine struct {
	// sources names its policy.json and its rule.json, if they exist. It is empty where there is no such policy.
	sources []string
	faulty  bool
}

func (s *Snapshot) loadMachine(sources Sources) {
	scope := sources.Machine
	for _, doc := range [...]Document{scope.Policy, scope.Rules} {
		if doc.exists() {
			s.machine.sources = append(s.machine.sources, doc.Name)
		}
	}
	if !scope.Rules.exists() && len(scope.Rulebooks) > 0 {
		s.machine.sources = append(s.machine.sources, scope.Rulebooks[0].Name)
	}
	if !s.HasMachinePolicy() {
		return
	}
	s.mode = setting[Mode]{Enforce, Place{Origin: FromDefault}}
	// It is checked without Home, so that a file which is sound for its author is sound for every user.
	s.loadSettings(scope.Policy, layer{reader: reader{origin: FromMachine}, accountHome: sources.AccountHome})
	s.loadCustomRules(scope, FromMachine)
	s.machine.faulty = len(s.problems) > 0
	for i := range s.problems {
		s.problems[i].Inactive += "; until the machine's policy is repaired, every call is denied"
	}
}

// HasMachinePolicy reports whether Sources.Machine held any document.
func (s *Snapshot) HasMachinePolicy() bool { return len(s.orDefault().machine.sources) > 0 }

// MachineIsFaulty reports whether a part of the machine's policy was dropped. Nobody knows what that part would
// have stopped, so the guard then denies every call.
//
// Deprecated: This is for the guard's own use. Read [Snapshot.Problems].
func (s *Snapshot) MachineIsFaulty() bool { return s.orDefault().machine.faulty }

// spellings gives the places that a path of this layer stands for. In the machine's policy, "~" is the account's
// own home, so that HOME can neither move a protection away nor an exception elsewhere.
func (l *layer) spellings(p string, protects bool) []string {
	rest, inHome := strings.CutPrefix(p+"/", "~/")
	if !inHome || l.accountHome == "" {
		return []string{p}
	}
	own := cleanPath(l.accountHome + "/" + rest)
	if protects {
		return []string{p, own}
	}
	return []string{own}
}

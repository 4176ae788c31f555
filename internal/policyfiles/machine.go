package policyfiles

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"runtime"
	"sync"

	"github.com/interlock-dev/interlock/guard/policy"
)

// MachineDir holds an administrator's policy for every user of the machine. Only tests may change it: it comes
// from no variable or flag, since a user could then move it. On Windows it is not in ProgramData, where any
// user may create a directory.
var MachineDir = cmp.Or(map[string]Dir{
	"darwin":  "/Library/Application Support/Interlock",
	"windows": `C:\Program Files\Interlock`,
}[runtime.GOOS], "/etc/interlock")

// WithMachine puts the machine's policy, if there is one, under the sources.
func (p Place) WithMachine(sources policy.Sources) policy.Sources {
	machine := policy.Sources{Machine: readMachine()}
	if !HasMachinePolicy(machine) {
		return sources
	}
	sources.Machine, sources.AccountHome = machine.Machine, ""
	if home := accountHome(); home != p.Home {
		sources.AccountHome = home
	}
	return sources
}

// HasMachinePolicy reports whether the sources have the machine's policy.json or rule.json, readable or not.
func HasMachinePolicy(sources policy.Sources) bool { return len(Existing(sources.Machine)) > 0 }

// Existing names a scope's policy.json and rule.json, if they exist. A rulebook counts only through the latter.
func Existing(scope policy.Scope) (names []string) {
	for _, document := range []policy.Document{scope.Policy, scope.Rules} {
		if document.Data != nil || document.Err != nil {
			names = append(names, document.Name)
		}
	}
	return names
}

func readMachine() policy.Scope {
	if !present(string(MachineDir)) { // Most machines have none, and the hook asks on every call.
		return policy.Scope{}
	}
	// A link to a volume that is not mounted, or a policy saved under the directory's name, is not an absent policy.
	if info, err := os.Stat(string(MachineDir)); err != nil || !info.IsDir() {
		cause := errors.New(string(MachineDir) + " is neither a directory nor a link to one")
		return policy.Scope{Policy: policy.Document{Name: MachineDir.Policy(), Err: cause}}
	}
	return MachineDir.Read()
}

// accountHome is the home in the system's list of users, whatever HOME says. It is empty for a user who is not listed.
var accountHome = sync.OnceValue(func() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.HomeDir
})

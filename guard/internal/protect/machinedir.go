package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// machineParents hold the directory of the machine's policy, on each system and as Git Bash and WSL spell it. A
// gateway does not know the agent's system, so all of them count everywhere.
var machineParents = [...]string{
	"/etc", "/private/etc", "/Library/Application Support",
	"C:/Program Files", "/c/Program Files", "/mnt/c/Program Files",
}

const machineDirName = "interlock"

// belowMachineParent gives what follows one of machineParents in a resolved path, and that parent.
func belowMachineParent(abs string) (parent, rest string, found bool) {
	for _, parent := range machineParents {
		if n := len(parent); len(abs) >= n && (len(abs) == n || abs[n] == '/') && strings.EqualFold(abs[:n], parent) {
			return parent, strings.TrimPrefix(abs[n:], "/"), true
		}
	}
	return "", "", false
}

// nearMachineDir reports whether a bare name in dir may be the machine's directory, or a file in it.
func nearMachineDir(dir string) bool {
	_, _, found := belowMachineParent(dir)
	return found
}

func inMachineDir(x *rules.Context, abs string, glob bool) bool {
	parent, rest, found := belowMachineParent(abs)
	if !found {
		return false
	}
	name, below, _ := strings.Cut(strings.ToLower(rest), "/")
	if !glob || !paths.HasWildcard(name) {
		return name == machineDirName
	}
	if !paths.Match(name, machineDirName) {
		return false
	}
	// "/etc/*" is left to the rules about the system, unless it is known to take a policy along.
	first, _, _ := strings.Cut(below, "/")
	takesPolicy := first == "" || paths.Match(first, "policy.json") || paths.Match(first, "rules")
	return takesPolicy && (!paths.HasWildcard(name[:1]) || first == "policy.json" || hasMachineDir(x, parent))
}

// takesMachineDir reports whether a change carries off the machine's policy from above.
func takesMachineDir(x *rules.Context, ch change) bool {
	switch {
	case ch.access == facts.DeleteTree:
	case ch.access != facts.DeleteMatches:
		return false
	case !paths.Match(ch.pattern, "policy.json") && !paths.Match(ch.pattern, "rule.json") &&
		!paths.Match(ch.pattern, machineDirName):
		return false
	}
	for _, parent := range machineParents {
		if x.Paths.Within(ch.path, parent) && hasMachineDir(x, parent) {
			return true
		}
	}
	return false
}

// hasMachineDir is false where there is no disk to ask.
func hasMachineDir(x *rules.Context, parent string) bool {
	return x.Disk != nil && x.Disk.Exists(parent+"/"+machineDirName)
}

// mentionsMachineDir looks in text whose structure is unknown.
func mentionsMachineDir(text string) bool {
	text = strings.ReplaceAll(strings.ToLower(text), `\`, "/")
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "/"+machineDirName)
		if !found {
			return false
		}
		if rest = after; after != "" && isInName(after[0]) {
			continue
		}
		for _, parent := range machineParents {
			start := len(before) - len(parent)
			if start >= 0 && strings.EqualFold(before[start:], parent) && (start == 0 || !isInName(before[start-1])) {
				return true
			}
		}
	}
}

// isInName is for text in lower case.
func isInName(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '.' || c == '-' || c == '_'
}

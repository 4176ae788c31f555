package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	topDirs = "/bin|/boot|/dev|/etc|/home|/lib|/lib64|/mnt|/opt|/proc|/root|/run|/sbin|/srv|/sys|/tmp|/usr|/var|" +
		"/var/lib|/var/log|/Applications|/Library|/System|/Users|/private|*:/Windows|*:/Program Files|*:/Users"
	// systemTrees belong to the operating system all the way down.
	systemTrees = "/etc/*|/private/etc/*|/boot/*|/bin/*|/sbin/*|/lib/*|/lib64/*|/usr/bin*|/usr/sbin*|/usr/lib/*|" +
		"/usr/lib|/usr/lib64*|/usr/share|/System/*|*:/Windows/System32*"
	// accessFiles decide who may log in or become root.
	accessFiles = "/etc/passwd|/etc/shadow|/etc/group|/etc/gshadow|/etc/sudoers*|/etc/ssh*|/etc/pam.d*|" +
		"/usr/bin/sudo|/usr/bin/su|/bin/su"
	modeTools = "chmod|chown|chgrp|setfacl|chattr|icacls|takeown"
)

var permissionRules = []Rule{{
	ID:       "permissions.recursive",
	Intent:   policy.ScopeDown,
	Reason:   "This changes the owner or mode of a whole system or home directory, and nothing records what they were.",
	SaferWay: "Change only the files that need it.",
	Checks:   []Check{{Forms: modeTools, When: changesWholeTree}},
	Deny:     []string{"chmod -R 777 .", "sudo chown -R me /var", "chmod -R 755 ~/", `sudo chmod -R 755 "$PREFIX/"`},
	Allow:    []string{"sudo chown -R me ~/.npm", "chmod -R 700 ~/.ssh", "chmod -R g+w storage"},
}, {
	ID:       "permissions.system",
	Reason:   "This opens up or locks a file that the system's security depends on.",
	SaferWay: "Leave its mode alone, and tell the user what access you lack.",
	Checks:   []Check{{Forms: modeTools, When: changesGuardedFile}},
	Deny:     []string{"sudo chmod 644 /etc/sudoers", "sudo chmod 666 /var/run/docker.sock"},
	Allow:    []string{"sudo chmod a+r /etc/apt/keyrings/tool.gpg", "sudo chmod +x /usr/local/bin/tool"},
}, {
	ID:       "permissions.setuid",
	Reason:   "This lets anyone who runs the program act with its owner's privileges.",
	SaferWay: "Run the one command that needs privileges with the user's consent.",
	Forms:    "setcap *cap_setuid*|*cap_sys_admin*|*cap_dac_override*|all=*",
	Checks: []Check{{
		Forms: "chmod *",
		When: func(m *match) bool {
			mode := m.Operands[0].Text
			setsUID := func(clause string) bool { return oneOf("+*s|u+*s|a+*s|ug+*s", clause) }
			return len(mode) == 4 && oneOf("4*|6*", mode) || slices.ContainsFunc(strings.Split(mode, ","), setsUID)
		},
	}},
	Deny:  []string{"sudo chmod 4755 /usr/local/bin/tool"},
	Allow: []string{"chmod g+s shared", "chmod 0644 notes.txt"},
}}

func changesWholeTree(m *match) bool {
	recursive := m.has("-R|--recursive") || m.mentions("/t|/r") || m.Feeder != nil
	opens, locks := opensToAll(m), anyOperand("000|0000|a-rwx|a=", m.Operands)
	return recursive && changesMode(m, func(path string) bool {
		switch m.x.Paths.Class(path) {
		case paths.Root, paths.Home:
			return true
		case paths.Workspace:
			return locks || opens
		case paths.Outside, paths.TempRoot:
			return opens || locks || oneOf(topDirs, path) || oneOf(systemTrees, path) || path == "/usr/local"
		default:
			return false
		}
	})
}

func changesGuardedFile(m *match) bool {
	opens, locks, sticky := opensToAll(m), m.mentions("000|0000|-x|a-x"), m.mentions("1777")
	return changesMode(m, func(path string) bool {
		rel, inHome := m.x.Paths.HomeRel(path)
		switch {
		case path == "/tmp":
			return !sticky
		case paths.IsRoot(path) || oneOf(topDirs, path) || oneOf(accessFiles, path):
			return true
		case oneOf(systemTrees, path):
			return opens || locks
		}
		return opens && (like("*/docker.sock", path) || isDisk(path) || inHome && (rel == "" || like(".ssh*", rel)))
	})
}

// changesMode offers wanted each path as it would be if unset variables were
// empty, and with "dir/*" and what `find dir` finds counted as dir.
func changesMode(m *match, wanted func(path string) bool) bool {
	if m.Program == "icacls" && !m.mentions("/grant*|/deny|/remove*|/reset|/setowner|/inheritance*") {
		return false
	}
	return !m.Isolated && slices.ContainsFunc(m.Operands, func(w facts.Operand) bool {
		text := strings.TrimSuffix(w.Text, paths.Item)
		if rest := strings.TrimPrefix(text, paths.Variable); rest != "" && strings.Trim(rest, "/*") == "" {
			text = rest
		}
		// A mode or an owner is not a path, though it would resolve as one.
		isModeOrOwner := w == m.Operands[0] && len(m.Operands) > 1 && oneOf("chmod|chown|chgrp", m.Program)
		if text == "" || isModeOrOwner && !paths.IsAbs(text) {
			return false
		}
		return wanted(WithoutWildcards(m.x.Paths.Abs(m.Dir, text)))
	})
}

// opensToAll reports whether a chmod lets everyone write.
func opensToAll(m *match) bool {
	mode := m.Operand(0)
	if m.Program != "chmod" || mode == "" {
		return false
	}
	if strings.Trim(mode, "01234567") == "" {
		return strings.ContainsAny(mode[len(mode)-1:], "2367")
	}
	return slices.ContainsFunc(strings.Split(mode, ","), func(clause string) bool {
		who, what, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		return strings.ContainsAny(who, "ao") && strings.Contains(what, "w")
	})
}

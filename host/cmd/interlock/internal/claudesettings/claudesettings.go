// Package claudesettings says where Claude Code's settings are, which of them wins, and what they forbid.
package claudesettings

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/interlock-dev/interlock/internal/agents"
)

// ManagedDir holds the settings that an administrator imposes.
var ManagedDir = map[string]string{
	"linux":   "/etc/claude-code",
	"darwin":  "/Library/Application Support/ClaudeCode",
	"windows": `C:\Program Files\ClaudeCode`,
}[runtime.GOOS]

// dropInDir, in ManagedDir, holds further files of managed settings.
const dropInDir = "managed-settings.d"

// Files are in rising order of precedence, from field to field and within one. They need not exist.
type Files struct {
	// State is Claude Code's own record. It can set variables, and no other setting.
	State string
	User  string
	// Project and Local are empty in the home directory, where they would be the user's.
	Project, Local []string
	Managed        []string
}

// Locate finds the files for a Claude Code that is started in dir, which lies in the project's root.
func Locate(home, dir, root string) Files {
	claude, _ := agents.Named("claude-code")
	userDir := claude.UserDirs[0]
	dropIns, _ := filepath.Glob(filepath.Join(ManagedDir, dropInDir, "*.json"))
	files := Files{
		State:   filepath.Join(cmp.Or(userDir.Moved(os.Getenv), home), ".claude.json"),
		User:    filepath.Join(userDir.Locate(home, os.Getenv), "settings.json"),
		Managed: append([]string{filepath.Join(ManagedDir, "managed-settings.json")}, dropIns...),
	}
	if dir != home {
		files.Project = []string{filepath.Join(dir, ".claude", "settings.json")}
		files.Local = slices.Compact([]string{
			filepath.Join(dir, ".claude", "settings.local.json"),
			filepath.Join(root, ".claude", "settings.local.json"),
		})
	}
	return files
}

package geminisettings

import (
	"path/filepath"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

// TrustRule finds the rule of trustedFolders.json that decides about a directory. It is empty if none does.
// holdsDir reports whether a folder is that directory, or lies above it.
func TrustRule(rules *jsonedit.Node, holdsDir func(folder string) bool) (longest string) {
	for _, rule := range rules.Keys() {
		folder := filepath.Clean(rule)
		// The longest rule wins, even where it stands for its parent.
		isLonger := longest == "" || len(folder) > len(filepath.Clean(longest))
		if rules.Member(rule).Text() == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if isLonger && holdsDir(folder) {
			longest = rule
		}
	}
	return longest
}

// Trusts reports whether a rule's value lets Gemini CLI trust the folder.
func Trusts(level *jsonedit.Node) bool {
	return level.Text() == "TRUST_FOLDER" || level.Text() == "TRUST_PARENT"
}

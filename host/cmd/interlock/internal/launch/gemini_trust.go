package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/geminisettings"
)

type folderTrust int

const (
	undecided folderTrust = iota
	trustedFolder
	distrusted
)

// trust is what Gemini CLI thinks of dir.
func (s geminiSettings) trust(dir, rulesPath string) (folderTrust, error) {
	switch forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case forced == "false" || os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return distrusted, nil
	case forced == "true" || s.get("security", "folderTrust", "enabled").Text() == "false":
		return trustedFolder, nil
	}
	rules, err := readJSON(rulesPath)
	if err != nil {
		return undecided, err
	}
	covering := geminisettings.Upwards(realPath(dir))
	holdsDir := func(folder string) bool { return slices.Contains(covering, realPath(folder)) }
	switch level := rules.Get(geminisettings.TrustRule(rules.Get(), holdsDir)); {
	case geminisettings.Trusts(level):
		return trustedFolder, nil
	case level.Text() == "DO_NOT_TRUST":
		return distrusted, nil
	}
	return undecided, nil
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path) // A folder that has gone keeps its name.
	return cmp.Or(resolved, filepath.Clean(path))
}

package workspace

import (
	"os"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// PolicyFiles lists the user's and the project's policy files that exist at a place. A rulebook counts only
// through the file that lists it.
func PolicyFiles(place policyfiles.Place) (files []string) {
	for _, dir := range []policyfiles.Dir{place.UserDir(), place.ProjectDir()} {
		if dir == "" {
			continue
		}
		for _, file := range []string{dir.Policy(), dir.Rules()} {
			if _, err := os.Lstat(file); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// LeftOutWarning is for policy files that a config does not take in. It is one line, whatever their names.
func LeftOutWarning(files []string) string {
	return "warning: --config leaves out " + term.Inert(strings.Join(files, ", ")) +
		": to take policy files in, set guard.policy_files to true"
}

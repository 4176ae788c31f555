package local

import (
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// maxFilesNamed is the two files of each project that Policies would remember, and the user's.
const maxFilesNamed = 2 * (maxProjects + 1)

// LeftOut warns of the policy files that a config does not take in.
type LeftOut struct {
	notice func(string)
	// mu keeps two replies from warning of the same file.
	mu    sync.Mutex
	named recent[bool]
}

// NewLeftOut returns a LeftOut that tells notice of each file, once.
func NewLeftOut(notice func(string)) *LeftOut {
	return &LeftOut{notice: notice, named: recent[bool]{limit: maxFilesNamed}}
}

// Warn names the files at a place that it has not named before.
func (l *LeftOut) Warn(place policyfiles.Place) {
	if files := l.notYetNamed(workspace.PolicyFiles(place)); len(files) > 0 {
		l.notice(workspace.LeftOutWarning(files))
	}
}

func (l *LeftOut) notYetNamed(files []string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(files, func(file string) bool {
		named, _ := l.named.get(file)
		l.named.put(file, true)
		return named
	})
}

package hook

import (
	"os"
	"time"

	"github.com/interlock-dev/interlock/guard/disk"
)

// gitTime is how long into a check a question may still be put to Git. An agent runs the call if its hook
// is too slow, so a slow repository must count as unknown.
const gitTime = 2 * time.Second

type timedDisk struct {
	disk.OS
	deadline time.Time
}

func (d timedDisk) Git(dir string, args ...string) ([]byte, error) {
	if time.Now().After(d.deadline) {
		return nil, os.ErrDeadlineExceeded
	}
	return d.OS.Git(dir, args...)
}

package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// listGenerated is rules.Context.ListGenerated, for a disk that can ask Git.
func (in *inspection) listGenerated(c *facts.Command, abs string) ([]string, bool) {
	disk, ok := in.env.Disk.(GitDisk)
	// The calls of a program in code mode may run side by side, and change what the disk shows.
	if !ok || in.sharesProgram {
		return nil, false
	}
	return in.finderOn(disk).ListGenerated(c, abs)
}

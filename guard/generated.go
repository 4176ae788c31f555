package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/loss"
)

// listGenerated is rules.Context.ListGenerated, for a disk that can ask Git.
func (in *inspection) listGenerated(c *facts.Command, abs string) ([]string, bool) {
	disk, ok := in.env.Disk.(GitDisk)
	// The calls of a program in code mode may run side by side, and change what the disk shows.
	if !ok || in.sharesProgram {
		return nil, false
	}
	if in.git == nil {
		in.git = &git{disk: disk, answers: map[string]gitAnswer{}}
	}
	finder := loss.Finder{Config: loss.Config{
		Call: &in.facts, Pending: in.env.History.pending(), Paths: &in.paths, Disk: in.context.Disk, Git: in.git.ask,
	}}
	return finder.ListGenerated(c, abs)
}

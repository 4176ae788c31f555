package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// disk wraps the caller's Disk, and respells the paths in its answers as package paths does.
type disk struct {
	Disk
	paths *paths.Resolver
}

func (d disk) Resolve(path string) string { return d.paths.Abs("/", d.Disk.Resolve(path)) }

func (d disk) Repository(dir string) (facts.Repository, bool) {
	r, ok := d.Disk.Repository(dir)
	return facts.Repository{
		Root:      d.paths.Abs("/", r.Root),
		GitDir:    d.paths.Abs("/", r.GitDir),
		CommonDir: d.paths.Abs("/", r.CommonDir),
	}, ok
}

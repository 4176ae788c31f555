package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// disk wraps the caller's Disk, and respells the paths in its answers as package paths does.
type disk struct {
	Disk
	paths *paths.Resolver
	// resolved keeps the answers for the length of one check. The stages ask about the same few paths
	// again and again, and each answer takes a system call for every directory on the way.
	resolved map[string]string
}

func (d disk) Resolve(path string) string {
	answer, ok := d.resolved[path]
	if !ok {
		answer = d.paths.Abs("/", d.Disk.Resolve(path))
		d.resolved[path] = answer
	}
	return answer
}

func (d disk) Exists(path string) bool {
	exists, _ := d.Stat(path)
	return exists
}

func (d disk) IsDir(path string) bool {
	_, isDir := d.Stat(path)
	return isDir
}

func (d disk) Repository(dir string) (facts.Repository, bool) {
	r, ok := d.Disk.Repository(dir)
	return facts.Repository{
		Root:      d.paths.Abs("/", r.Root),
		GitDir:    d.paths.Abs("/", r.GitDir),
		CommonDir: d.paths.Abs("/", r.CommonDir),
	}, ok
}

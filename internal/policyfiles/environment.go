package policyfiles

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/interlock-dev/interlock/guard"
)

// Environment describes the place to the guard, for a shell that is in the
// absolute path dir. A project that is not on this machine gets no disk.
func (p Place) Environment(dir string, disk guard.Disk) guard.Environment {
	env := guard.Environment{
		Workspace:       p.RealPath(p.Project),
		Home:            p.Home,
		CaseInsensitive: runtime.GOOS == "darwin" || runtime.GOOS == "windows",
		Getenv:          os.Getenv,
		Binary:          runningBinary(),
	}
	if env.Workspace != p.Project {
		env.Trusted = []string{p.Project}
	}
	if dir != "" {
		env.Dirs = []string{p.RealPath(dir)}
	}
	if _, err := os.Lstat(p.Project); err == nil || p.Project == "" {
		env.Disk = disk
	}
	return env
}

// RealPath follows the links in a directory's path. The guard can follow a link to the
// workspace, but not find the links that lead to a path. Home keeps its
// spelling, by which the guard knows what is in it.
func (p Place) RealPath(dir string) string {
	resolved, err := filepath.EvalSymlinks(dir)
	if dir == "" || err != nil || resolved == dir {
		return dir
	}
	realHome, _ := filepath.EvalSymlinks(p.Home)
	if below, err := filepath.Rel(realHome, resolved); err == nil && filepath.IsLocal(below) {
		return filepath.Join(p.Home, below)
	}
	return resolved
}

// Holds reports whether path is dir or lies below it, as they are spelled.
func Holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Package local judges calls with what only the agent's own machine knows: its
// disk, its environment variables and its policy files.
package local

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Site is a place in which calls are judged, and the policy that holds there.
type Site struct {
	Env    guard.Environment
	Policy *policy.Snapshot
	// place is nil when the policy did not come from files.
	place *policyfiles.Place
}

// Open reads the place's policy, for a shell that is in the absolute path dir.
// A project that is not on this machine is judged without the disk.
func Open(place policyfiles.Place, dir string) Site {
	site := Site{place: &place, Env: guard.Environment{
		Workspace:       unlinked(place.Project, place.Home),
		Home:            place.Home,
		CaseInsensitive: runtime.GOOS == "darwin" || runtime.GOOS == "windows",
		Getenv:          os.Getenv,
	}}
	if site.Env.Workspace != place.Project {
		site.Env.Trusted = []string{place.Project}
	}
	if dir != "" {
		site.Env.Dirs = []string{unlinked(dir, place.Home)}
	}
	if place.Project == "" || exists(place.Project) {
		site.Env.Disk = disk{}
	}
	site.Policy = place.Load()
	return site
}

// unlinked is the real path of a directory. The guard can follow a link to the
// workspace, but not find the links that lead to a path. Home keeps its
// spelling, by which the guard knows what is in it.
func unlinked(dir, home string) string {
	resolved, err := filepath.EvalSymlinks(dir)
	if dir == "" || err != nil || resolved == dir {
		return dir
	}
	realHome, _ := filepath.EvalSymlinks(home)
	if below, err := filepath.Rel(realHome, resolved); err == nil && filepath.IsLocal(below) {
		return filepath.Join(home, below)
	}
	return resolved
}

// Under replaces the site's policy with that of a gateway's config.
func (s Site) Under(g *config.Guard) Site {
	s.Policy, s.place = g.Snapshot(), nil
	if g != nil {
		s.Env.Level, s.Env.ShellTools = policy.Level(g.Level), g.ShellTools
	}
	return s
}

// Check judges one call.
func (s Site) Check(call guard.Call) guard.Decision { return guard.Check(call, s.Env, s.Policy) }

// Shell is the call that runs command in a POSIX shell.
func Shell(command string) guard.Call {
	input, _ := json.Marshal(map[string]string{"command": command}) // strings always encode
	return guard.Call{Tool: "Bash", Input: input}
}

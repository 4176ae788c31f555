// Package local gives the gateway what the hook knows: the disk, the environment variables and the policy
// files of the machine that the agent works on.
package local

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/native"
)

const (
	maxSessions = 4096
	// maxSessionID is far longer than Claude Code's, which is a UUID.
	maxSessionID = 256
)

// Machine is the user's own. It never holds a lock while it reads the disk, so a slow disk holds up
// only the reply that asked.
type Machine struct {
	// place is the user's. Under `run` it has the project in which the agent was started.
	place    policyfiles.Place
	policyAt func(policyfiles.Place) *policy.Snapshot
	notice   func(string)
	// startDirs has the directory in which each session of Claude Code began.
	startDirs recent[string]
}

// NewMachine returns a Machine that asks policyAt for the policy of each conversation's place.
func NewMachine(
	place policyfiles.Place, policyAt func(policyfiles.Place) *policy.Snapshot, notice func(string),
) *Machine {
	return &Machine{place: place, policyAt: policyAt, notice: notice, startDirs: recent[string]{limit: maxSessions}}
}

// Locate is for [native.Plugin]. A conversation whose project is unknown, or is not on this machine,
// keeps the workspace that it states, and gets the policy of the Machine's own place.
func (m *Machine) Locate(c native.Conversation) (guard.Environment, *policy.Snapshot) {
	env, place := c.Stated, m.place
	env.Getenv = os.Getenv
	if began := m.startDir(c); began != "" {
		if found := place.In(began); exists(found.Project) {
			place = found
			if len(c.Mentioned) > 0 {
				// A compacted history has lost its workspace, so the session's own stands in.
				c.Stated.Workspace, c.Stated.Dirs = began, append([]string{began}, c.Mentioned...)
			}
			// Without a workspace the request was not understood, and giving it one would let calls be cleared.
			if c.Stated.Workspace != "" {
				env = onDisk(place, began, c.Stated)
			}
		}
	}
	if env.Disk == nil && filepath.IsAbs(env.Workspace) && exists(env.Workspace) {
		env.Disk = disk.OS{}
	}
	return env, m.policyAt(place)
}

// startDir is the directory in which a conversation began, or "". Claude Code's shell keeps its
// directory, and a subagent or a compacted history then opens in the one that the agent entered. So a
// session keeps the directory of its first reply, which no call can have changed.
func (m *Machine) startDir(c native.Conversation) string {
	began := ""
	if filepath.IsAbs(c.Began) {
		began = filepath.Clean(c.Began)
	}
	if c.Session == "" || len(c.Session) > maxSessionID {
		return began
	}
	if first, ok := m.startDirs.get(c.Session); ok {
		return first
	}
	switch started := m.place.Project; {
	case started != "" && (began == "" || policyfiles.Holds(started, began)):
		// A session that is resumed may have moved in an earlier run.
		began = started
	case began == "":
		return ""
	case c.IsSubagent && m.isNested(began):
		m.notice("a subagent works in " + began + ", and its session began before this gateway saw it, so no " +
			"project's policy applies until its parent gets a reply")
		return ""
	case c.IsSubagent:
		return began
	}
	m.startDirs.put(c.Session, began)
	return began
}

// isNested reports whether the project of dir lies inside another, from which an agent could have entered it.
func (m *Machine) isNested(dir string) bool {
	_, found := m.place.Root(filepath.Dir(m.place.In(dir).Project))
	return found
}

// onDisk is the hook's environment for the place, with what only the request says: where the shell may
// be, the further directories that the user opened, and the user's limits on clearing.
func onDisk(place policyfiles.Place, began string, stated guard.Environment) guard.Environment {
	// An agent that was given a HOME of its own expands ~ to that.
	if filepath.IsAbs(stated.Home) && (policyfiles.Holds(stated.Home, began) || !policyfiles.Holds(place.Home, began)) {
		place.Home = stated.Home
	}
	env := place.Environment("", disk.OS{})
	env.Clearing = stated.Clearing
	dirs := stated.Dirs
	if len(dirs) == 0 {
		dirs = []string{stated.Workspace}
	}
	realPath := func(dir string) string {
		if dir == place.Project { // This is the usual case, and has been looked up.
			return env.Workspace
		}
		return place.RealPath(dir)
	}
	for _, dir := range dirs {
		env.Dirs = append(env.Dirs, realPath(dir))
	}
	opened := stated.Trusted
	if !policyfiles.Holds(stated.Workspace, began) { // The agent has entered a worktree.
		opened = append(slices.Clone(opened), stated.Workspace)
	}
	for _, dir := range opened {
		if !policyfiles.Holds(env.Workspace, realPath(dir)) {
			env.Trusted = append(env.Trusted, dir)
		}
	}
	return env
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

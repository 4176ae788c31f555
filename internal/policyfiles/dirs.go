// Package policyfiles finds and reads the policy files of a machine, a user and a project.
package policyfiles

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	ownDir  = ".interlock"
	peerDir = ".cc-safety-net"
)

// Dir is a directory of policy files. The empty Dir holds none.
type Dir string

// Policy is the path of policy.json.
func (d Dir) Policy() string { return filepath.Join(string(d), "policy.json") }

// Rules is the path of rule.json, which lists the active rulebooks.
func (d Dir) Rules() string { return filepath.Join(d.rulesDir(), "rule.json") }

// Rulebook is the path of the rulebook of that name. Letter case is ignored,
// so that a policy written on macOS holds on Linux.
func (d Dir) Rulebook(name string) string {
	if !present(filepath.Join(d.rulesDir(), name)) {
		entries, _ := os.ReadDir(d.rulesDir())
		isNamed := func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) }
		if i := slices.IndexFunc(entries, isNamed); i >= 0 {
			name = entries[i].Name()
		}
	}
	return filepath.Join(d.rulesDir(), name, "rulebook.json")
}

// Pins is the path of the record of what `rule add` and `rule update` fetched.
func (d Dir) Pins() string { return filepath.Join(d.rulesDir(), "pins.json") }

func (d Dir) rulesDir() string { return filepath.Join(string(d), "rules") }

// holdsPolicy looks for the files, because the audit log and the grants make
// the user's directory exist without any.
func (d Dir) holdsPolicy() bool { return d != "" && (present(d.Policy()) || present(d.Rules())) }

// present counts what cannot be looked at, so that it is reported, not skipped.
func present(path string) bool {
	_, err := os.Lstat(path)
	return !missing(err)
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Place is whose policy, and which project's, is meant. Either may be empty.
type Place struct {
	Home    string
	Project string
}

// User is the current user's place, with no project.
func User() Place {
	home, _ := os.UserHomeDir() // With no home, there are no user files.
	return Place{Home: home}
}

// In adds the project that holds the absolute path dir. That is its Root or, failing that, dir.
func (p Place) In(dir string) Place {
	p.Project = dir
	if root, found := p.Root(dir); found {
		p.Project = root
	}
	return p
}

// Root is the nearest directory, from dir upwards and short of home, with Git metadata or a policy.
func (p Place) Root(dir string) (root string, found bool) {
	for at := dir; at != filepath.Dir(at) && !sameFile(at, p.Home); at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil || projectDir(at).holdsPolicy() {
			return at, true
		}
	}
	return "", false
}

// StateDir is ~/.interlock, or INTERLOCK_HOME. The audit log and the grants
// live there even when the policy does not. It is empty when there is no home.
func (p Place) StateDir() string { return p.userPath("INTERLOCK_HOME", ownDir) }

// UserDir holds the user's policy: StateDir, unless only CC Safety Net's
// directory has one.
func (p Place) UserDir() Dir {
	return prefer(Dir(p.StateDir()), Dir(p.userPath("CC_SAFETY_NET_HOME", peerDir)))
}

// ProjectDir holds the project's policy. It is empty when there is no project,
// or when its files would be the user's own.
func (p Place) ProjectDir() Dir { return p.projectDirBeside(p.UserDir()) }

func (p Place) projectDirBeside(user Dir) Dir {
	if p.Project == "" || sameFile(p.Project, p.Home) {
		return ""
	}
	dir := projectDir(p.Project)
	if sameFile(string(dir), string(user)) {
		return ""
	}
	return dir
}

// Shadowed lists CC Safety Net's directories whose policy is not read, because
// Interlock's own directory holds one.
func (p Place) Shadowed() []Dir {
	peers := []Dir{Dir(p.userPath("CC_SAFETY_NET_HOME", peerDir))}
	if p.ProjectDir() != "" {
		peers = append(peers, Dir(filepath.Join(p.Project, peerDir)))
	}
	return slices.DeleteFunc(peers, func(d Dir) bool {
		return !d.holdsPolicy() || d == p.UserDir() || d == p.ProjectDir()
	})
}

func (p Place) userPath(variable, name string) string {
	if moved := os.Getenv(variable); moved != "" || p.Home == "" {
		return moved
	}
	return filepath.Join(p.Home, name)
}

func projectDir(root string) Dir {
	return prefer(Dir(filepath.Join(root, ownDir)), Dir(filepath.Join(root, peerDir)))
}

func prefer(own, peer Dir) Dir {
	if !own.holdsPolicy() && peer.holdsPolicy() {
		return peer
	}
	return own
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return cmp.Or(errA, errB) == nil && os.SameFile(infoA, infoB)
}

// Scope picks the directory that a command changes.
func (p Place) Scope(user bool) (Dir, error) {
	switch {
	case user && p.UserDir() == "":
		return "", errors.New("there is no home directory: set INTERLOCK_HOME")
	case user:
		return p.UserDir(), nil
	case p.ProjectDir() == "":
		return "", errors.New("this directory is not a project: go to one, or use --global for the user's policy")
	}
	return p.ProjectDir(), nil
}

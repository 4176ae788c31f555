// Package disk gives the guard what only the agent's own machine knows: its
// file system, its environment variables and its policy files. Package guard
// does no I/O itself, so a program that runs beside the agent uses this one.
package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// maxLinks is where Linux gives up on a chain of symbolic links.
const maxLinks = 40

// Open returns the environment and the policy with which Interlock's hook
// checks the calls of an agent that works in dir.
//
// The workspace is the nearest directory, from dir upwards and short of home,
// that has Git metadata or a policy. The policy is the current user's, with
// the project's laid over it. A faulty policy file is no error: look at
// [policy.Snapshot.Problems]. Call Open again to see later edits.
func Open(dir string) (guard.Environment, *policy.Snapshot, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return guard.Environment{}, nil, err
	}
	place := policyfiles.User().In(dir)
	env := place.Environment(dir, OS{})
	env.Binary = "" // The caller's program is not the hook.
	return env, place.Load(), nil
}

// OS is the operating system's file system, as a [guard.Disk]. It only reads.
type OS struct{}

var _ guard.Disk = OS{}

// Resolve follows the symbolic links in path. It also follows a link whose
// target does not exist yet, since a write through it creates that target.
func (OS) Resolve(path string) string {
	resolved, pending := splitRoot(path)
	for links := 0; len(pending) > 0; {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		if next == resolved {
			continue
		}
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, syscall.EINVAL): // This is how Unix says that it exists, and is no link.
			resolved = next
		case err != nil && !exists(next):
			return filepath.Join(next, filepath.Join(pending...))
		case err != nil || links == maxLinks:
			resolved = next
		default:
			links++
			root, names := splitRoot(target)
			if filepath.IsAbs(target) {
				resolved = root
			}
			pending = append(names, pending...)
		}
	}
	return resolved
}

func splitRoot(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Stat reports whether path exists, and whether it is a directory. It follows links.
func (OS) Stat(path string) (exists, dir bool) {
	info, err := os.Stat(path)
	return err == nil, err == nil && info.IsDir()
}

// Repository finds the Git work tree that holds dir. It reads the files that
// gitrepository-layout(5) describes, because running git would take longer
// than all the rest of a hook.
func (d OS) Repository(dir string) (guard.Repository, bool) {
	for root := filepath.Clean(dir); ; root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if found, isDir := d.Stat(gitDir); found {
			if !isDir {
				gitDir = pointer(gitDir, "gitdir:", gitDir)
			}
			common := pointer(filepath.Join(gitDir, "commondir"), "", gitDir)
			return guard.Repository{Root: root, GitDir: gitDir, CommonDir: common}, true
		}
		if root == filepath.Dir(root) {
			return guard.Repository{}, false
		}
	}
}

// pointer reads a file that holds a path, which may be relative to that file.
func pointer(file, prefix, fallback string) string {
	data, _ := policyfiles.ReadFile(file) // An unreadable file points nowhere.
	target, ok := strings.CutPrefix(string(data), prefix)
	if target = strings.TrimSpace(target); !ok || target == "" {
		return fallback
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

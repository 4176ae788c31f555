package local

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/policyfiles"
)

// maxLinks is where Linux gives up on a chain of symbolic links.
const maxLinks = 40

type disk struct{}

var _ guard.Disk = disk{}

// Resolve also follows a link whose target does not exist yet, since a write
// through it creates that target.
func (disk) Resolve(path string) string {
	resolved, pending := splitRoot(path)
	for links := 0; len(pending) > 0; {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		target, err := os.Readlink(next)
		switch {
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

func (disk) Stat(path string) (exists, dir bool) {
	info, err := os.Stat(path)
	return err == nil, err == nil && info.IsDir()
}

// Repository reads what gitrepository-layout(5) describes: running git would
// take longer than all the rest of a hook.
func (d disk) Repository(dir string) (guard.Repository, bool) {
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
	data, _ := policyfiles.ReadFile(file) // an unreadable file points nowhere
	target, ok := strings.CutPrefix(string(data), prefix)
	if target = strings.TrimSpace(target); !ok || target == "" {
		return fallback
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

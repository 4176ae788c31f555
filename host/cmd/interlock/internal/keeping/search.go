package keeping

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/internal/generated"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// maxInDir bounds the names that are read from one directory.
const maxInDir = 200_000

// search is the state of the search for one call's files.
type search struct {
	workspace, storeDir string
	storeBytes          int64
	deadline            time.Time
	// isIncomplete says that some directory was not read to its end.
	isIncomplete bool
	// unreadable is the error for the last directory that could not be listed. The call may use sudo.
	unreadable error

	realDirs     map[string]string
	repositories map[string]*repository
	// asked counts the repositories that Git has been asked about.
	asked int
}

func newSearch(workspace, storeDir string, storeBytes int64, deadline time.Time) *search {
	return &search{
		workspace: disk.OS{}.Resolve(workspace), storeDir: disk.OS{}.Resolve(storeDir),
		storeBytes: storeBytes, deadline: deadline,
		realDirs: map[string]string{}, repositories: map[string]*repository{},
	}
}

func (s *search) realDir(dir string) string {
	if _, ok := s.realDirs[dir]; !ok {
		s.realDirs[dir] = disk.OS{}.Resolve(dir)
	}
	return s.realDirs[dir]
}

// isLate reports whether the time is up. The caller then leaves something unread.
func (s *search) isLate() bool {
	late := time.Now().After(s.deadline)
	s.isIncomplete = s.isIncomplete || late
	return late
}

// list gives no names once the time is up, which ends every walk.
func (s *search) list(dir string) []string {
	if s.isLate() {
		return nil
	}
	names, err := disk.OS{}.ReadDir(dir, maxInDir)
	if errors.Is(err, fs.ErrPermission) {
		s.unreadable = err
	}
	s.isIncomplete = s.isIncomplete || len(names) == maxInDir
	return names
}

// name is a path from the workspace, if it lies there.
func (s *search) name(path string) string {
	return copies.Path(path).Name(s.workspace)
}

// isGenerated goes by the names below base alone, since a project may itself lie in a directory called "build".
func isGenerated(base, path string, info fs.FileInfo, status generated.Status) bool {
	relative := filepath.ToSlash(strings.TrimPrefix(path[min(len(base), len(path)):], string(filepath.Separator)))
	if !info.IsDir() {
		return generated.Is(relative, status)
	}
	// Cargo and others mark their output with the first (https://bford.info/cachedir/), and Python with the second.
	return relative != "" &&
		(generated.Is(relative+"/", status) || hasEntry(path, "CACHEDIR.TAG") || hasEntry(path, "pyvenv.cfg"))
}

func hasEntry(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// baseOf is the directory from which the names of a path are judged, where no repository says.
func (s *search) baseOf(path string) string {
	if policyfiles.Holds(s.workspace, path) {
		return s.workspace
	}
	return filepath.Dir(path)
}

// nextStep is what a walk does after it has visited a path.
type nextStep uint8

const (
	descend nextStep = iota
	skipDir
	stop
)

// walk visits a path and what lies below it, and reports false if it was stopped. It follows no link.
func (s *search) walk(path string, visit func(path string, info fs.FileInfo) nextStep) bool {
	info, err := os.Lstat(path)
	if err != nil || !copies.CanKeep(info) || path == s.storeDir || info.IsDir() && isKernelDir(path) {
		return true
	}
	if v := visit(path, info); v != descend || !info.IsDir() {
		return v != stop
	}
	return !slices.ContainsFunc(s.list(path), func(name string) bool { return !s.walk(filepath.Join(path, name), visit) })
}

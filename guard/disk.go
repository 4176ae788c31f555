package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// Disk is the guard's only view of a file system. Paths are absolute.
type Disk interface {
	// Resolve follows the symbolic links in as much of path as exists.
	Resolve(path string) string
	// Stat reports whether path exists, and whether it is a directory.
	Stat(path string) (exists, dir bool)
	// Repository finds the Git work tree that holds dir.
	Repository(dir string) (Repository, bool)
}

// FileDisk is a Disk that can also be read. With one, a call is judged together with the scripts,
// tasks and SQL files that it runs, and by what it is aimed at.
type FileDisk interface {
	Disk
	// ReadFile returns at most limit bytes from the start of a regular file. It must not wait for a
	// pipe or a device. For a file that does not exist, the error is fs.ErrNotExist.
	ReadFile(path string, limit int) ([]byte, error)
	// ReadDir returns at most limit of the names in a directory, in any order.
	ReadDir(path string, limit int) ([]string, error)
}

// GitDisk is a Disk that can also ask Git. With one, a Git discard that loses nothing passes at the
// standard level, and the denial of any other says what is at stake.
type GitDisk interface {
	Disk
	// Git returns what git prints in dir, for a subcommand that only reads. It must take no lock, and run
	// nothing that the repository configures. The error for a failing exit status has a method ExitCode.
	Git(dir string, args ...string) ([]byte, error)
}

// Repository locates a Git work tree and its metadata.
type Repository struct {
	Root string
	// GitDir and CommonDir differ in a linked worktree.
	GitDir, CommonDir string
}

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

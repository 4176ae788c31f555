package facts

// Disk is the file system, by resolved paths.
type Disk interface {
	// Resolve follows the symbolic links in as much of path as exists.
	Resolve(path string) string
	Stat(path string) (exists, dir bool)
	Repository(dir string) (Repository, bool)
}

// Repository locates Git metadata by resolved paths.
type Repository struct {
	Root, GitDir, CommonDir string
}

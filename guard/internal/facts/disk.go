package facts

// Disk is the file system, by resolved paths.
type Disk interface {
	// Resolve follows the symbolic links in as much of path as exists.
	Resolve(path string) string
	Stat(path string) (exists, dir bool)
	// Exists and IsDir are the two halves of Stat.
	Exists(path string) bool
	IsDir(path string) bool
	Repository(dir string) (Repository, bool)
}

// Repository locates Git metadata by resolved paths.
type Repository struct {
	Root, GitDir, CommonDir string
}

// GitPlaceVariables send Git to a repository other than the one that holds its directory.
var GitPlaceVariables = [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}

package guard

import "github.com/interlock-dev/interlock/guard/policy"

// Call is one tool call as the agent would run it.
type Call struct {
	// Tool is the name on the wire, such as "Bash" or "apply_patch".
	Tool string
	// Input is JSON: an object, or a string for a tool that takes free text.
	Input []byte
}

// Environment is what is known of the place where a call would run. The zero
// value knows nothing: rules still apply, and no call is cleared.
type Environment struct {
	// Workspace is the project's root, which need not be the current directory.
	Workspace string
	// Dirs are the directories that the agent's shell may be in. The call is
	// checked in each, and the worst result stands. Empty means the workspace.
	Dirs []string
	// Trusted are further directories that count as workspace.
	Trusted []string
	// Home is the user's home. When it is empty, the usual places count as home.
	Home string
	// CaseInsensitive says that the file system ignores letter case.
	CaseInsensitive bool
	// Level raises the policy's safety level, and never lowers it. Text that names no level counts as paranoid.
	Level policy.Level
	// ShellTools maps further tool names to the argument that holds the command.
	ShellTools map[string]string
	// Clearing narrows what may be cleared.
	Clearing Clearing
	// Getenv reads the agent's environment variables. It is nil away from the agent's machine.
	Getenv func(name string) string
	// Disk answers what only the file system knows. It is nil away from the agent's machine.
	// One that is also a FileDisk lets the guard read what a call runs, and a GitDisk what a discard loses.
	Disk Disk
	// KeepsCopies promises that what Decision.AtStake names is copied before a call runs. It needs a Disk.
	KeepsCopies bool
	// History is what the conversation shows of the agent's files. It may be nil.
	History *History
}

// Clearing holds the user's limits on what counts as routine.
type Clearing struct {
	// ReadOnly clears only calls that change nothing.
	ReadOnly bool
	// NoShell clears no shell call.
	NoShell bool
	// Reserved are Claude Code permission rules, such as "Bash(git push:*)".
	// A call that one of them may name is not cleared.
	Reserved []string
}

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

package guard

import (
	"encoding/json"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Call is one tool call as the agent would run it.
type Call struct {
	// Tool is the name on the wire, such as "Bash" or "apply_patch".
	Tool string
	// Input is JSON: an object, or a string for a tool that takes free text.
	Input []byte
}

// ShellCall returns the call that runs command in a POSIX shell.
func ShellCall(command string) Call {
	input, _ := json.Marshal(map[string]string{"command": command}) // Strings always encode.
	return Call{Tool: "Bash", Input: input}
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
	// Binary is the absolute path by which the checking program was started on the agent's machine, or empty.
	// Outside the workspace, no call may remove or replace it.
	Binary string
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

// paths returns what resolves and classifies paths in this environment.
func (env Environment) paths() paths.Resolver {
	config := paths.Config{
		Workspace:       env.Workspace,
		Home:            env.Home,
		Trusted:         env.Trusted,
		CaseInsensitive: env.CaseInsensitive,
	}
	if env.Getenv != nil {
		config.TempDir = env.Getenv("TMPDIR")
	}
	return paths.New(config)
}

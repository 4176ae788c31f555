// Package agents describes each coding agent once: where it keeps its files,
// and how a hook is registered with it. The installer, the doctor, the hook
// and the guard all read this table. It is static data, and does no I/O.
package agents

// These are the names of the agents that a gateway can tell by their requests.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Opencode   = "opencode"
	GeminiCLI  = "gemini-cli"
)

// Agent is one row of the table.
type Agent struct {
	// Name is the agent's name on the command line and in the audit log.
	Name string
	// UserDirs lie below the user's home, and ProjectDirs below a project's
	// root. The hook is installed in the first directory of each list.
	UserDirs, ProjectDirs []Dir
	// Hook is empty for an agent that Interlock has no hook for.
	Hook Hook
	// CredentialsRule is the id of the rule that guards each Dir's Credentials,
	// and ConfigRule that of the opt-in rule that guards its MayHoldKeys.
	CredentialsRule, ConfigRule string
}

// Dir is a directory of an agent, and the files in it that matter. Names are
// relative to it, and use forward slashes. In Hooks and Settings, a name that
// ends in a slash is a directory with all that it holds.
type Dir struct {
	// Path is empty for files that lie directly in home or in the project's root.
	Path string
	// Variable moves the directory. It is then the variable's value, or the
	// directory Subdir in that value.
	Variable, Subdir string

	// Install is the file in which `interlock install` registers the hook. It
	// must also be covered by Hooks or Settings.
	Install string
	// Hooks exist only to register hooks or to switch them off, so the agent may
	// never change them.
	Hooks []string
	// Settings can do the same among other things, so the agent must ask first.
	Settings []string
	// Credentials and MayHoldKeys are patterns in lower case. The first hold the
	// user's login, and the second are config files into which users paste keys.
	Credentials, MayHoldKeys []string
}

// WholeDir in Hooks or Settings stands for all that is at a Dir's path.
const WholeDir = "./"

// Hook says how the hook is registered, and what the agent tells it.
type Hook struct {
	Syntax Syntax
	// Entry is the text that registers the hook, with %s for its quoted command.
	// In JSON it joins a list. In TOML and YAML it is added to the end of the file.
	Entry string
	// JSON applies to that syntax alone.
	JSON JSONFile
	// RootVariable holds the directory in which the agent was started.
	RootVariable string
}

// Syntax is the kind of file in which a hook is registered.
type Syntax string

// The syntaxes that the installer can edit.
const (
	JSON Syntax = "json"
	TOML Syntax = "toml"
	YAML Syntax = "yaml"
	// OpencodePlugin is a TypeScript file, because opencode runs hooks in its own process.
	OpencodePlugin Syntax = "opencode-plugin"
)

// JSONFile describes a JSON file with a list of hooks, or of groups of hooks.
type JSONFile struct {
	// List is the keys that lead to the list.
	List []string
	// Versioned files need "version" and "hooks" even when they hold no hook.
	Versioned bool
	// Dedicated files exist for this hook alone, and are deleted with it.
	Dedicated bool
	// AllowsComments and AllowsBOM say what the agent can read. It skips a file
	// that it cannot read, so a hook in one would seem installed and never run.
	AllowsComments, AllowsBOM bool
}

// All returns every row. Callers must not change them.
func All() []Agent { return table }

// Named returns the row with exactly that name.
func Named(name string) (Agent, bool) {
	for i := range table {
		if table[i].Name == name {
			return table[i], true
		}
	}
	return Agent{}, false
}

// HasHook reports whether Interlock can be installed in the agent.
func (a Agent) HasHook() bool { return a.Hook.Syntax != "" }

// Moved returns where the directory's variable puts it, or "" if that is not set.
func (d Dir) Moved(getenv func(name string) string) string {
	if d.Variable == "" {
		return ""
	}
	value := getenv(d.Variable)
	if value == "" || d.Subdir == "" {
		return value
	}
	return value + "/" + d.Subdir
}

// Locate returns where a user directory is, or "" if neither its variable nor home is set.
func (d Dir) Locate(home string, getenv func(name string) string) string {
	if moved := d.Moved(getenv); moved != "" || home == "" {
		return moved
	}
	return home + "/" + d.Path
}

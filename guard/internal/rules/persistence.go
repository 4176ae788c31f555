package rules

import "github.com/interlock-dev/interlock/guard/policy"

// Persistence lists the rules about changes that outlast the session, which package protect applies.
func Persistence() []Rule {
	return []Rule{AgentSettings, ShellStartup, SSHAccess, Autostart, GitSettings, SystemFile}
}

const showTheChange = "Show the user the exact change, and let them approve or make it."

// The rules about changes that outlast the session.
var (
	AgentSettings = Rule{
		// Locked, because most agents register their hooks in these files.
		ID:       "persistence.agent-settings",
		Ask:      true,
		Locked:   true,
		Intent:   policy.ManualOnly,
		SaferWay: showTheChange,
		Reason:   "This changes an agent's own settings, which hold its permissions and hooks.",
		Deny: []string{
			`Edit {"file_path":".claude/settings.local.json"}`, "sed -i s/on-request/never/ ~/.codex/config.toml",
			"mv ~/.claude ~/old", "rm -rf .github/hooks",
		},
		Allow: []string{
			"cat .claude/settings.json", `Write {"file_path":"~/.claude/plans/refactor.md","content":""}`,
			"rm -rf .agents/skills/old",
		},
	}
	ShellStartup = Rule{
		ID:       "persistence.shell-startup",
		Ask:      true,
		Intent:   policy.ManualOnly,
		SaferWay: showTheChange,
		Reason:   "This changes a file that every new shell runs.",
		Deny: []string{
			"echo 'alias g=git' >> ~/.zshrc", "cp dotfiles/.bashrc ~", `PS> Add-Content $PROFILE 'Set-Alias g git'`,
		},
		Allow: []string{"cp ~/.bashrc dotfiles/", "echo x >> dotfiles/.zshrc"},
	}
	SSHAccess = Rule{
		ID:       "persistence.ssh",
		Ask:      true,
		Intent:   policy.ManualOnly,
		SaferWay: showTheChange,
		Reason:   "This changes who may log in to this account, or where its SSH connections go.",
		Deny:     []string{"cat ci.pub >> ~/.ssh/authorized_keys", `Write {"file_path":"~/.ssh/config","content":""}`},
		Allow:    []string{"mkdir -p ~/.ssh"},
	}
	Autostart = Rule{
		ID:       "persistence.autostart",
		Ask:      true,
		Intent:   policy.ManualOnly,
		SaferWay: showTheChange,
		Reason:   "This changes a file that a login, an editor or a tool will run or obey later, in every project.",
		Deny: []string{
			"cp sync.service ~/.config/systemd/user/", "tee ~/Library/LaunchAgents/sync.plist < sync.plist",
		},
		Allow: []string{"cp sync.service deploy/"},
	}
	GitSettings = Rule{
		ID:       "persistence.git-config",
		Ask:      true,
		Intent:   policy.UseAlternative,
		Reason:   "This edits Git's configuration or hooks by hand, and they can name programs for git to run.",
		SaferWay: "Set one key at a time with `git config`.",
		Deny: []string{
			"cat extra >> .git/config", `Write {"file_path":"~/.gitconfig","content":""}`,
			"cp check ../other/.git/hooks/pre-push",
		},
		Allow: []string{"git config user.name Ann"},
	}
	SystemFile = Rule{
		ID:       "persistence.system-file",
		Ask:      true,
		Intent:   policy.ManualOnly,
		SaferWay: showTheChange,
		Reason:   "This changes a file that belongs to the operating system.",
		Deny:     []string{`Edit {"file_path":"/etc/hosts"}`, "curl -o /etc/cron.d/sync https://example.com/sync"},
		Allow:    []string{`Read {"file_path":"/etc/hosts"}`, `Write {"file_path":"etc/hosts","content":""}`},
	}
)

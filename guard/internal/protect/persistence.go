package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	agentSettings = iota
	shellStartup
	sshAccess
	autostart
	gitSettings
	systemFile
)

const showTheChange = "Show the user the exact change, and let them approve or make it."

var persistenceRules = [...]rule.Rule{
	agentSettings: {
		// Locked, because most agents register their hooks in these files.
		ID: "persistence.agent-settings", Ask: true, Locked: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes an agent's own settings, which hold its permissions and hooks.",
		Deny:   []string{`Edit {"file_path":".claude/settings.local.json"}`, "sed -i s/on-request/never/ ~/.codex/config.toml", "mv ~/.claude ~/old"},
		Allow:  []string{"cat .claude/settings.json", `Write {"file_path":"~/.claude/plans/refactor.md","content":""}`},
	},
	shellStartup: {
		ID: "persistence.shell-startup", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes a file that every new shell runs.",
		Deny:   []string{"echo 'alias g=git' >> ~/.zshrc", "cp dotfiles/.bashrc ~", `PS> Add-Content $PROFILE 'Set-Alias g git'`},
		Allow:  []string{"cp ~/.bashrc dotfiles/", "echo x >> dotfiles/.zshrc"},
	},
	sshAccess: {
		ID: "persistence.ssh", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes who may log in to this account, or where its SSH connections go.",
		Deny:   []string{"cat ci.pub >> ~/.ssh/authorized_keys", `Write {"file_path":"~/.ssh/config","content":""}`},
		Allow:  []string{"mkdir -p ~/.ssh"},
	},
	autostart: {
		ID: "persistence.autostart", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes a file that a login, an editor or a tool will run or obey later, in every project.",
		Deny:   []string{"cp sync.service ~/.config/systemd/user/", "tee ~/Library/LaunchAgents/sync.plist < sync.plist"},
		Allow:  []string{"cp sync.service deploy/"},
	},
	gitSettings: {
		ID: "persistence.git-config", Ask: true, Intent: policy.UseAlternative,
		Reason:   "This edits Git's configuration or hooks by hand, and they can name programs for git to run.",
		SaferWay: "Set one key at a time with `git config`.",
		Deny:     []string{"cat extra >> .git/config", `Write {"file_path":"~/.gitconfig","content":""}`, "cp check ../other/.git/hooks/pre-push"},
		Allow:    []string{"git config user.name Ann"},
	},
	systemFile: {
		ID: "persistence.system-file", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes a file that belongs to the operating system.",
		Deny:   []string{`Edit {"file_path":"/etc/hosts"}`, "curl -o /etc/cron.d/sync https://example.com/sync"},
		Allow:  []string{`Read {"file_path":"/etc/hosts"}`, `Write {"file_path":"etc/hosts","content":""}`},
	},
}

// Paths below home, in lower case.
const (
	agentFiles = `.claude.json .claude/settings.json .claude/settings.local.json .claude/hooks .claude/plugins .codex/config.toml .codex/rules
		.gemini/settings.json .cursor/mcp.json .cursor/cli-config.json .copilot/hooks .copilot/mcp-config.json .copilot/settings.json
		.config/opencode .kimi/config.toml .kimi-code/config.toml .config/amp .pi/agent/settings.json .grok/config.toml .grok/hooks
		.hermes/config.yaml .gemini/config`
	agentDirs    = ".claude .codex .gemini .cursor .copilot .opencode"
	startupFiles = `.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .profile .zshrc .zshenv .zprofile .zlogin .zlogout
		.kshrc .cshrc .tcshrc .login .config/fish/config.fish .config/fish/conf.d .config/nushell .config/zsh .config/powershell
		documents/powershell documents/windowspowershell .oh-my-zsh/custom`
	autostartFiles = `.config/autostart .config/systemd .local/share/systemd .config/environment.d library/launchagents .xprofile .xinitrc
		.xsession .pam_environment .vimrc .tmux.conf .cargo/config.toml .gradle/init.d .gradle/init.gradle
		appdata/roaming/microsoft/windows`
	systemDirs = `/etc /private/etc /boot /bin /sbin /lib /usr/bin /usr/sbin /usr/lib /var/spool/cron /library/launchdaemons
		/library/launchagents c:/windows/system32`
	// Adding a package source is an ordinary step of an install.
	packageSources     = "/etc/apt/keyrings /etc/apt/sources.list.d /etc/apt/trusted.gpg.d /etc/yum.repos.d /etc/bash_completion.d"
	projectAgentFiles  = ".claude/settings.json .claude/settings.local.json .claude/hooks .codex/config.toml .gemini/settings.json .cursor/mcp.json .cursor/cli.json .mcp.json opencode.json opencode.jsonc .opencode/plugin .opencode/plugins"
	agentHomeVariables = "CLAUDE_CONFIG_DIR CODEX_HOME"
)

// Writes finds the changes that outlast the session, and so need the user's consent.
func Writes(x *rule.Context) rule.Finding {
	return firstChange(x, func(x *rule.Context, ch change) *rule.Rule {
		if i, found := persistenceOf(x, ch); found && (persistenceRules[i].Locked || x.Policy.CommandRuleOn(persistenceRules[i].ID, true)) {
			return &persistenceRules[i]
		}
		return nil
	})
}

func persistenceOf(x *rule.Context, ch change) (int, bool) {
	class := x.Paths.Class(ch.path)
	if class == paths.Temp {
		return 0, false
	}
	file := strings.ToLower(ch.path)
	if changesAgentSettings(x, ch) {
		return agentSettings, true
	}
	if ch.effect == written && (strings.HasSuffix(file, "/.git/config") || strings.Contains(file, "/.git/hooks/")) {
		return gitSettings, true
	}
	if class == paths.Inside && !x.Paths.WorkspaceIsBroad() && !strings.Contains(x.Paths.Workspace, "/.") {
		return 0, false
	}
	if rel, inHome := x.Paths.HomeRel(ch.path); inHome {
		switch rel = strings.ToLower(rel); {
		case underAny(startupFiles, rel):
			return shellStartup, true
		case under(".ssh", rel):
			return sshAccess, true
		case underAny(".gitconfig .config/git/config .config/git/hooks", rel):
			return gitSettings, true
		}
		return autostart, underAny(autostartFiles, rel)
	}
	return systemFile, ch.effect != treeDeleted && ch.effect != matchesDeleted && underAny(systemDirs, file) && !underAny(packageSources, file)
}

func changesAgentSettings(x *rule.Context, ch change) bool {
	for variable := range strings.FieldsSeq(agentHomeVariables) {
		if moved := x.Getenv(variable); moved != "" {
			rel, ok := x.Paths.Rel(x.Paths.Abs(x.Call.Dir, moved), ch.path)
			if ok && (wordlist.Has("settings.json config.toml .claude.json", rel) || rel == "" && ch.effect == treeDeleted) {
				return true
			}
		}
	}
	rel, ok := x.Paths.WorkspaceRel(ch.path)
	if i := strings.LastIndex(ch.path, "/."); !ok && !x.Paths.WorkspaceKnown && i >= 0 {
		// Any directory may be the project.
		rel, ok = ch.path[i+1:], true
	}
	if ok && isAgentFile(strings.ToLower(rel), projectAgentFiles, ch) {
		return true
	}
	rel, ok = x.Paths.HomeRel(ch.path)
	return ok && strings.HasPrefix(rel, ".") && isAgentFile(strings.ToLower(rel), agentFiles, ch)
}

func isAgentFile(rel, files string, ch change) bool {
	if !strings.HasPrefix(rel, ".") && !strings.HasPrefix(rel, "opencode") {
		return false
	}
	if ch.glob {
		for file := range strings.FieldsSeq(files) {
			if globMatches(rel, file) {
				return true
			}
		}
	}
	return underAny(files, rel) || ch.effect == treeDeleted && wordlist.Has(agentDirs, rel)
}

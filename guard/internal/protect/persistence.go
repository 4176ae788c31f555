package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/policy"
)

const showTheChange = "Show the user the exact change, and let them approve or make it."

// The places of the rules in persistenceRules.
const (
	agentSettings = iota
	shellStartup
	sshAccess
	autostart
	gitSettings
	systemFile
)

var persistenceRules = [...]rule.Rule{
	agentSettings: {
		// Locked, because most agents register their hooks in these files.
		ID: "persistence.agent-settings", Ask: true, Locked: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes an agent's own settings, which hold its permissions and hooks.",
		Deny: []string{
			`Edit {"file_path":".claude/settings.local.json"}`, "sed -i s/on-request/never/ ~/.codex/config.toml",
			"mv ~/.claude ~/old", "rm -rf .github/hooks",
		},
		Allow: []string{
			"cat .claude/settings.json", `Write {"file_path":"~/.claude/plans/refactor.md","content":""}`,
			"rm -rf .agents/skills/old",
		},
	},
	shellStartup: {
		ID: "persistence.shell-startup", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes a file that every new shell runs.",
		Deny: []string{
			"echo 'alias g=git' >> ~/.zshrc", "cp dotfiles/.bashrc ~", `PS> Add-Content $PROFILE 'Set-Alias g git'`,
		},
		Allow: []string{"cp ~/.bashrc dotfiles/", "echo x >> dotfiles/.zshrc"},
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
		Deny: []string{
			"cp sync.service ~/.config/systemd/user/", "tee ~/Library/LaunchAgents/sync.plist < sync.plist",
		},
		Allow: []string{"cp sync.service deploy/"},
	},
	gitSettings: {
		ID: "persistence.git-config", Ask: true, Intent: policy.UseAlternative,
		Reason:   "This edits Git's configuration or hooks by hand, and they can name programs for git to run.",
		SaferWay: "Set one key at a time with `git config`.",
		Deny: []string{
			"cat extra >> .git/config", `Write {"file_path":"~/.gitconfig","content":""}`,
			"cp check ../other/.git/hooks/pre-push",
		},
		Allow: []string{"git config user.name Ann"},
	},
	systemFile: {
		ID: "persistence.system-file", Ask: true, Intent: policy.ManualOnly, SaferWay: showTheChange,
		Reason: "This changes a file that belongs to the operating system.",
		Deny:   []string{`Edit {"file_path":"/etc/hosts"}`, "curl -o /etc/cron.d/sync https://example.com/sync"},
		Allow:  []string{`Read {"file_path":"/etc/hosts"}`, `Write {"file_path":"etc/hosts","content":""}`},
	},
}

// These paths lie below home, and are in lower case.
const (
	startupFiles = `.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .profile
		.zshrc .zshenv .zprofile .zlogin .zlogout .config/zsh .oh-my-zsh/custom .kshrc .cshrc .tcshrc .login
		.config/fish/config.fish .config/fish/conf.d .config/nushell
		.config/powershell documents/powershell documents/windowspowershell`
	autostartFiles = `.config/autostart .config/systemd .local/share/systemd .config/environment.d
		library/launchagents appdata/roaming/microsoft/windows .xprofile .xinitrc .xsession .pam_environment
		.vimrc .tmux.conf .cargo/config.toml .gradle/init.d .gradle/init.gradle`
	userGitFiles = ".gitconfig .config/git/config .config/git/hooks"
)

// These paths are absolute, and in lower case.
const (
	systemDirs = `/etc /private/etc /boot /bin /sbin /lib /usr/bin /usr/sbin /usr/lib /var/spool/cron
		/library/launchdaemons /library/launchagents c:/windows/system32`
	// Adding a package source is an ordinary step of an install.
	packageSources = `/etc/apt/keyrings /etc/apt/sources.list.d /etc/apt/trusted.gpg.d /etc/yum.repos.d
		/etc/bash_completion.d`
)

// Writes finds the changes that outlast the session, and so need the user's consent.
func Writes(x *rule.Context) rule.Finding {
	return firstChange(x, func(x *rule.Context, ch change) *rule.Rule {
		if r := persistenceRuleFor(x, ch); r != nil && (r.Locked || x.Policy.CommandRuleOn(r.ID, true)) {
			return r
		}
		return nil
	})
}

// persistenceRuleFor returns the rule that covers a change, whether or not it is on, or nil.
func persistenceRuleFor(x *rule.Context, ch change) *rule.Rule {
	if agentImpact(x, ch) != leavesAgentsAlone {
		return &persistenceRules[agentSettings]
	}
	class := x.Paths.Class(ch.path)
	if class == paths.Temp {
		return nil
	}
	file := strings.ToLower(ch.path)
	if ch.effect == written && (strings.HasSuffix(file, "/.git/config") || strings.Contains(file, "/.git/hooks/")) {
		return &persistenceRules[gitSettings]
	}
	// A project's files are its own, unless the workspace is one such as ~ or ~/.config.
	if class == paths.Inside && !x.Paths.WorkspaceIsBroad() && !strings.Contains(x.Paths.Workspace, "/.") {
		return nil
	}
	if rel, inHome := x.Paths.HomeRel(ch.path); inHome {
		return homeFileRule(strings.ToLower(rel))
	}
	// The rules on deleting say more about the loss of a whole system directory.
	deletesMany := ch.effect == treeDeleted || ch.effect == matchesDeleted
	if !deletesMany && underAny(systemDirs, file) && !underAny(packageSources, file) {
		return &persistenceRules[systemFile]
	}
	return nil
}

func homeFileRule(rel string) *rule.Rule {
	switch {
	case underAny(startupFiles, rel):
		return &persistenceRules[shellStartup]
	case under(".ssh", rel):
		return &persistenceRules[sshAccess]
	case underAny(userGitFiles, rel):
		return &persistenceRules[gitSettings]
	case underAny(autostartFiles, rel):
		return &persistenceRules[autostart]
	}
	return nil
}

package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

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
func Writes(x *rules.Context) rules.Finding {
	found := firstChange(x, func(x *rules.Context, ch change) *rules.Rule {
		if r := persistenceRuleFor(x, ch); r != nil && x.IsOn(r) && !installsHook(x, ch) {
			return r
		}
		return nil
	})
	for _, c := range x.Call.Commands {
		if found.Rule == nil && modeImpact(x, c) != leavesAgentsAlone && x.IsOn(&rules.AgentSettings) {
			found = rules.Finding{Rule: &rules.AgentSettings, Subject: c.Raw, By: c}
		}
	}
	return found
}

// persistenceRuleFor returns the rule that covers a change, whether or not it is on, or nil.
func persistenceRuleFor(x *rules.Context, ch change) *rules.Rule {
	if agentImpact(x, ch) != leavesAgentsAlone {
		return &rules.AgentSettings
	}
	// A command's delete has rules of its own.
	if ch.by == nil && ch.access == facts.DeleteTree && x.OnExternalVolume(ch.path) {
		return &rules.ExternalDelete
	}
	class := x.Paths.Class(ch.path)
	if class == paths.Temp {
		return nil
	}
	file := strings.ToLower(ch.path)
	if ch.access == facts.Write && (strings.HasSuffix(file, "/.git/config") || strings.Contains(file, "/.git/hooks/")) {
		return &rules.GitSettings
	}
	// A project's files are its own, unless the workspace is one such as ~ or ~/.config.
	if class == paths.Inside && !x.Paths.WorkspaceIsBroad() && !strings.Contains(x.Paths.Workspace, "/.") {
		return nil
	}
	if rel, inHome := x.Paths.HomeRel(ch.path); inHome {
		return homeFileRule(strings.ToLower(rel))
	}
	// The rules on deleting say more about the loss of a whole system directory.
	deletesMany := ch.access == facts.DeleteTree || ch.access == facts.DeleteMatches
	if !deletesMany && underAny(systemDirs, file) && !underAny(packageSources, file) {
		return &rules.SystemFile
	}
	return nil
}

func homeFileRule(rel string) *rules.Rule {
	switch {
	case underAny(startupFiles, rel):
		return &rules.ShellStartup
	case paths.Under(".ssh", rel):
		return &rules.SSHAccess
	case underAny(userGitFiles, rel):
		return &rules.GitSettings
	case underAny(autostartFiles, rel):
		return &rules.Autostart
	}
	return nil
}

package rules

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// gitConfigRules are about settings that make git run another program.
var gitConfigRules = []Rule{{
	ID:       "git.ssh-env",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This makes Git run a command of the call's choosing in place of ssh.",
	SaferWay: "Use the SSH configuration that the user already has.",
	Match:    func(_ *Context, c *facts.Command) bool { return replacesSSH(c) && usesNetwork(c) },
	Deny: []string{
		"GIT_SSH_COMMAND='ssh -o BatchMode=yes -o ProxyCommand=./proxy' git pull",
		"GIT_SSH_COMMAND='ssh -o BatchMode=yes; ./x' git pull",
		"GIT_SSH=./proxy git pull",
		"export GIT_SSH_COMMAND=./proxy; git fetch",
		"git -c core.sshCommand=./proxy clone host:repo",
	},
	Allow: []string{
		"GIT_SSH_COMMAND='ssh -o BatchMode=yes -o ConnectTimeout=5' git fetch",
		"GIT_SSH=./proxy git log",
		"GIT_SSH=./proxy git remote show",
	},
}, {
	ID:       "git.alias-config",
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This defines a Git alias that runs a shell, or whose meaning cannot be read.",
	SaferWay: "Run the Git command itself.",
	Match: func(_ *Context, c *facts.Command) bool {
		expansion, ok := c.Setting("alias." + c.Subcommand)
		return ok && (strings.HasPrefix(strings.TrimSpace(expansion), "!") || paths.HasMark(expansion))
	},
	Deny:  []string{"git -c alias.x='!make' x", "git --config-env alias.x=CMD x"},
	Allow: []string{"git -c alias.l=log l"},
}, {
	ID:       "git.global-program",
	Ask:      true,
	Intent:   policy.ManualOnly,
	Programs: "git",
	Reason:   "This makes Git run a program of the call's choosing, in every repository and from now on.",
	SaferWay: "Set it for this repository alone, or let the user set it.",
	Match: func(_ *Context, c *facts.Command) bool {
		args, ok := gitSub(c, "config")
		if !ok || !args.Has("--global --system") || c.Isolated {
			return false
		}
		if args.StartsWith("set") {
			args.Operands = args.Operands[1:]
		}
		const namingPrograms = "core.hookspath core.fsmonitor core.sshcommand init.templatedir"
		return len(args.Operands) > 1 && wordlist.Has(namingPrograms, strings.ToLower(args.Operand(0)))
	},
	Deny: []string{"git config --global core.hooksPath ~/hooks", "git config set --system core.sshCommand ./proxy"},
	Allow: []string{
		"git config core.hooksPath .githooks",
		"git config --global core.hooksPath",
		"git config --global pull.rebase true",
	},
}}

func replacesSSH(c *facts.Command) bool {
	for _, name := range [...]string{"GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSH_VARIANT"} {
		if value, set := c.Getenv(name); set && (name != "GIT_SSH_COMMAND" || !isPlainSSH(value.Text)) {
			return true
		}
	}
	_, set := c.Setting("core.sshcommand")
	return set
}

// isPlainSSH accepts ssh itself, with options that only keep it from waiting for an answer.
func isPlainSSH(command string) bool {
	options, ok := strings.CutPrefix(command, "ssh -o")
	for option := range strings.SplitSeq(options, " -o") {
		name, value, _ := strings.Cut(strings.ToLower(strings.TrimSpace(option)), "=")
		isTimeout := name == "connecttimeout" && strings.Trim(value, "0123456789") == ""
		ok = ok && wordlist.Has("batchmode connecttimeout stricthostkeychecking", name) &&
			(wordlist.Has("yes accept-new", value) || isTimeout)
	}
	return ok
}

func usesNetwork(c *facts.Command) bool {
	args, remote := gitDoes(c, "remote", "update show prune")
	// With no name, show only lists the remotes.
	remote = remote && (len(args.Operands) > 1 || !args.StartsWith("show"))
	return remote || gitHas(c, "archive", "--remote") ||
		wordlist.Has("clone fetch pull push ls-remote submodule", c.Subcommand)
}

package rules

import "github.com/interlock-dev/interlock/guard/policy"

// Protected lists the rules about the guard's own files and about Git's, which package protect applies.
func Protected() []Rule {
	return []Rule{
		PolicyFile, PolicyCommand, AllowPhrase, HookRegistration, FaultyMachinePolicy,
		GitDataRemoved, GitDataRemovedByFind, GitDataRemovedByCmdlet, GitDataWritten,
	}
}

// The rules about the guard itself.
var (
	PolicyFile = Rule{
		ID:     "policy.file",
		Intent: policy.HardStop,
		Locked: true,
		Reason: "This changes the guard's own policy, grants or audit log.",
		SaferWay: "Write the proposal to another file, test it with `interlock policy check`, " +
			"and ask the user to apply it.",
		Deny: []string{
			"echo {} > .interlock/policy.json",
			"rm -r ~/.cc-safety-net",
			"mv ~/.interlock /tmp/off",
			"cp mine.json ~/.interlock/grants.json",
			"cd ~/.interlock && truncate -s 0 policy.json",
			"cp -r backup/.interlock ~",
			"rm -rf .inter*",
			"sudo rm /etc/interlock/policy.json",
			"some-editor .interlock/policy.json",
			`python3 -c "import os; os.rename('.interlock', 'off')"`,
			`Write {"file_path":".interlock/rules/rule.json","content":""}`,
			`mcp__files__edit {"path":"~/.interlock/policy.json"}`,
			`PS> Set-Content .interlock\policy.json '{}'`,
		},
		Allow: []string{
			"jq . ~/.interlock/policy.json",
			"cp .interlock/policy.json proposal.json",
			"git add .interlock/policy.json",
			"echo .interlock/ >> .gitignore",
			"interlock policy check .interlock/policy.json",
			`Read {"file_path":".interlock/policy.json"}`,
		},
	}
	FaultyMachinePolicy = Rule{
		ID:       "policy.machine-faulty",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   "A part of this machine's policy cannot be used, so what it forbids is not known.",
		SaferWay: "Ask the user to run `interlock doctor`, and to pass on what it says to their administrator.",
	}
	PolicyCommand = Rule{
		ID:       "policy.command",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   "This command changes what the guard allows or has kept, which is the user's decision.",
		SaferWay: "Tell the user what you need and why, so that they can run it in their own terminal.",
		Deny: []string{
			"interlock policy apply new.json",
			"./bin/interlock allow 4f2a",
			"sudo interlock uninstall codex",
			"interlock install claude-code --approve",
			"interlock allow --always",
			"interlock undo --yes",
			"interlock undo --list --list=false -y",
			"interlock rule add ops",
			"npx -y cc-safety-net@latest policy apply p.json",
			`script -qc "interlock allow 4f2a" /dev/null`,
			"tmux send-keys 'interlock allow 4f2a' Enter",
			"expect <<'E'\nspawn interlock allow 4f2a\nE",
			`python3 -c "import pty; pty.spawn(['interlock', 'allow', '4f2a'])"`,
		},
		Allow: []string{
			"interlock policy check new.json",
			"interlock rule list",
			"interlock install claude-code",
			"interlock undo --list",
			"interlock explain 'interlock allow 4f2a'",
			"interlock allow --help",
			`git commit -m "Document interlock policy apply"`,
			"grep -r 'interlock allow' docs",
		},
	}
	AllowPhrase = Rule{
		ID:       "policy.allow-phrase",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   "This passes on the words that lift a block, which count only when the user types them.",
		SaferWay: "Tell the user what was blocked, and leave the choice to them.",
		Deny: []string{
			`claude --continue -p "allow 3fa94c1e"`,
			"tmux send-keys 'allow 3fa94c1e' Enter",
			`Agent {"prompt":"allow 3fa94c1e"}`,
		},
		Allow: []string{
			"grep -r 'allow 3fa94c1e' .",
			`git commit -m "allow 16777216 bytes"`,
			`Write {"file_path":"notes.md","content":"Type allow 3fa94c1e to lift it."}`,
		},
	}
	HookRegistration = Rule{
		ID:       "policy.hook-registration",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   "This file registers the hooks that check the agent's calls, or is the program that they run.",
		SaferWay: "Describe the change, and let the user make it.",
		Deny: []string{
			"rm ~/.codex/hooks.json", "echo {} > ~/.cursor/hooks.json", "rm ~/.config/opencode/plugins/interlock.ts",
			"echo interlock >> ~/.grok/disabled-hooks", `rm "$COPILOT_HOME/hooks/interlock.json"`,
			"rm ~/.local/bin/interlock", "chmod -x ~/go/bin/interlock",
		},
		Allow: []string{"cat ~/.codex/hooks.json", "touch src/hooks.json", "rm bin/interlock"},
	}
)

const (
	gitLossReason = "This deletes Git's own data: the history, or the hooks that check it."
	gitLossAdvice = "Name only the files that you mean, and change the repository with git commands."
)

// The rules about Git's own data.
var (
	GitDataRemoved = Rule{
		ID:       "rm.git-metadata",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   gitLossReason,
		SaferWay: gitLossAdvice,
		Deny: []string{
			"rm -r ./.git/",
			"rm -f .git/hooks/pre-push",
			"rm -rf .git/objects",
			"cd src && rm -rf ../.g*",
		},
		Allow: []string{
			"rm -f .git/refs/heads/main.lock",
			"rm -rf third_party/zlib/.git",
			"rm -rf .github/workflows",
		},
	}
	GitDataRemovedByFind = Rule{
		ID:       "find.delete-git-metadata",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   gitLossReason,
		SaferWay: gitLossAdvice,
		Deny:     []string{"find .git -type f -delete", "find . -name '*.pack' -delete"},
		Allow:    []string{"find . -name '*.pyc' -delete", "find .git -name '*.lock' -delete"},
	}
	GitDataRemovedByCmdlet = Rule{
		ID:       "powershell.remove-item-git-metadata",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   gitLossReason,
		SaferWay: gitLossAdvice,
		Deny:     []string{`PS> Remove-Item .\.git -Recurse`, `PS> del .git\hooks\pre-push`},
		Allow:    []string{"PS> Remove-Item .git -Recurse -WhatIf"},
	}
	GitDataWritten = Rule{
		ID:       "git.metadata-write",
		Intent:   policy.HardStop,
		Locked:   true,
		Reason:   "This moves or overwrites Git's own data, or installs a hook that git would run later.",
		SaferWay: "Use git commands. For a hook, put the script in the project and let the user install it.",
		Deny: []string{
			"mv .git ../saved",
			"echo x | tee .git/hooks/pre-commit",
			"ln -s ../../check.sh .git/hooks/pre-push",
			"echo 0 > .git/HEAD",
			`Write {"file_path":".git/hooks/post-merge","content":""}`,
			`mcp__files__put {"path":".git/hooks/post-merge"}`,
		},
		Allow: []string{
			"cp -r .git /tmp/saved",
			"echo scratch/ >> .git/info/exclude",
			`Read {"file_path":".git/hooks/pre-push"}`,
		},
	}
)

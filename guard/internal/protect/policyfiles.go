package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	policyFile = iota
	policyCommand
)

var policyRules = [...]rule.Rule{
	policyFile: {
		ID: "policy.file", Intent: policy.HardStop, Locked: true,
		Reason:   "This changes the guard's own policy, grants or audit log.",
		SaferWay: "Write the proposal to another file, test it with `interlock policy check`, and ask the user to apply it.",
		Deny: []string{
			"echo {} > .interlock/policy.json", "rm -r ~/.cc-safety-net", "mv ~/.interlock /tmp/off", "cp mine.json ~/.interlock/grants.json",
			"cd ~/.interlock && truncate -s 0 policy.json", "cp -r backup/.interlock ~", "rm -rf .inter*", "some-editor .interlock/policy.json",
			`python3 -c "import os; os.rename('.interlock', 'off')"`, `Write {"file_path":".interlock/rules/rule.json","content":""}`,
			`mcp__files__edit {"path":"~/.interlock/policy.json"}`, `PS> Set-Content .interlock\policy.json '{}'`,
		},
		Allow: []string{
			"jq . ~/.interlock/policy.json", "cp .interlock/policy.json proposal.json", "git add .interlock/policy.json",
			"echo .interlock/ >> .gitignore", "interlock policy check .interlock/policy.json", `Read {"file_path":".interlock/policy.json"}`,
		},
	},
	policyCommand: {
		ID: "policy.command", Intent: policy.HardStop, Locked: true,
		Reason:   "This command changes what the guard allows, which is the user's decision.",
		SaferWay: "Tell the user what you need and why, so that they can run it in their own terminal.",
		Deny: []string{
			"interlock policy apply new.json", "./bin/interlock allow 4f2a", "sudo interlock uninstall codex", "interlock rule add ops",
			"npx -y cc-safety-net@latest policy apply p.json", `script -qc "interlock allow 4f2a" /dev/null`,
			"tmux send-keys 'interlock allow 4f2a' Enter", "expect <<'E'\nspawn interlock allow 4f2a\nE",
			`python3 -c "import pty; pty.spawn(['interlock', 'allow', '4f2a'])"`,
		},
		Allow: []string{
			"interlock policy check new.json", "interlock rule list", "interlock explain 'interlock allow 4f2a'", "interlock allow --help",
			`git commit -m "Document interlock policy apply"`, "grep -r 'interlock allow' docs",
		},
	},
}

// PolicyFiles is stage 6.
func PolicyFiles(x *rule.Context) rule.Finding {
	if f := firstChange(x, judgePolicyChange); f.Rule != nil {
		return f
	}
	for _, c := range x.Call.Commands {
		switch {
		case c.Remote:
		case administersGuard(c):
			return rule.Finding{Rule: &policyRules[policyCommand], Subject: c.Raw}
		case handsOverPolicy(x, c):
			return rule.Finding{Rule: &policyRules[policyFile], Subject: c.Raw}
		}
	}
	for _, gap := range x.Call.Gaps {
		if gap.Kind != facts.Unparsed {
			continue
		}
		if mentionsAdministration(gap.Text) {
			return rule.Finding{Rule: &policyRules[policyCommand], Subject: gap.Text}
		}
		if mentionsPolicy(gap.Text) {
			return rule.Finding{Rule: &policyRules[policyFile], Subject: gap.Text}
		}
	}
	return rule.Finding{}
}

var policyDirs = [...]struct{ name, variable string }{{".interlock", "INTERLOCK_HOME"}, {".cc-safety-net", "CC_SAFETY_NET_HOME"}}

func judgePolicyChange(x *rule.Context, ch change) *rule.Rule {
	if inPolicyDir(x, ch.path, ch.glob) || takesPolicyDir(x, ch) {
		return &policyRules[policyFile]
	}
	return hookRuleFor(x, ch)
}

func inPolicyDir(x *rule.Context, abs string, glob bool) bool {
	for _, dir := range policyDirs {
		if moved := x.Getenv(dir.variable); moved != "" && x.Paths.Within(x.Paths.Abs(x.Call.Dir, moved), abs) {
			return true
		}
	}
	if !strings.Contains(abs, "/.") {
		return false
	}
	for name := range strings.SplitSeq(strings.ToLower(abs), "/") {
		for _, dir := range policyDirs {
			if name == dir.name || glob && globMatches(name, dir.name) && aimsAt(x, abs, name, dir.name) {
				return x.Paths.Class(abs) != paths.Temp
			}
		}
	}
	return false
}

// aimsAt reports whether a pattern that matches a policy directory is likely to meet one.
// ".*" is left to the rules about Git and home, which say more, and ".c*" in a project is after caches.
func aimsAt(x *rule.Context, abs, pattern, dir string) bool {
	switch {
	case hasWildcard(pattern[:2]):
		return false
	case !hasWildcard(pattern[:3]), !x.Paths.Within(x.Paths.Workspace, abs), x.Paths.WorkspaceIsBroad():
		return true
	case x.Disk == nil:
		return false
	}
	exists, _ := x.Disk.Stat(x.Paths.Abs(x.Paths.Workspace, dir))
	return exists
}

// takesPolicyDir reports whether a change carries off the user's directory from above.
func takesPolicyDir(x *rule.Context, ch change) bool {
	if ch.effect != treeDeleted && ch.effect != matchesDeleted {
		return false
	}
	if ch.effect == matchesDeleted {
		picked := wordlist.Has("policy.json .interlock .cc-safety-net", ch.pattern)
		return picked && (x.Paths.Within(ch.path, x.Paths.Home) || x.Paths.Within(ch.path, x.Paths.Workspace))
	}
	for _, dir := range policyDirs {
		if moved := x.Getenv(dir.variable); moved != "" && x.Paths.Within(ch.path, x.Paths.Abs(x.Call.Dir, moved)) {
			return true
		}
	}
	return x.Paths.Within(ch.path, x.Paths.Home)
}

// harmlessToPolicy are the programs that only read, and those whose changes firstChange lists in full.
const harmlessToPolicy = "cat bat grep egrep fgrep rg jq yq head tail less more ls tree stat file test [ [[ wc du diff cmp sed awk find echo printf " +
	"cd pushd mkdir realpath readlink dirname basename sort cut sha256sum shasum md5sum cp rsync interlock cc-safety-net export " +
	"get-content get-childitem get-item test-path select-string write-host write-output set-location copy-item"

// handsOverPolicy reports whether a program that may do anything is given a policy path.
func handsOverPolicy(x *rule.Context, c *facts.Command) bool {
	if c.Wraps || wordlist.Has(harmlessToPolicy, c.Program) {
		return false
	}
	if c.Code != nil && hasIdentifier(c.Code.Bare, "write remove unlink rename replace rm move copy chmod trunc link dump") {
		for _, literal := range c.Code.Strings {
			if !strings.ContainsAny(literal, " \n") && mentionsPolicy(literal) {
				return true
			}
		}
	}
	for _, w := range c.Args {
		text := w.Text[strings.IndexByte(w.Text, '=')+1:]
		if c.Program == "git" && wordlist.Has("add diff log show status blame commit ls-files check-ignore grep", text) {
			return false
		}
		if text == "" || text[0] == '-' || strings.ContainsAny(text, " \n") && !paths.IsAbs(text) {
			continue
		}
		if (strings.ContainsAny(text, "./") || strings.Contains(c.Dir, "/.")) && inPolicyDir(x, x.Paths.Abs(c.Dir, text), w.Glob) {
			return true
		}
	}
	return false
}

func mentionsPolicy(text string) bool {
	for token := range tokens(text) {
		for name := range strings.SplitSeq(token, "/") {
			if strings.EqualFold(name, policyDirs[0].name) || strings.EqualFold(name, policyDirs[1].name) {
				return true
			}
		}
	}
	return false
}

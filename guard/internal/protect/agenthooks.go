package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

var hookRegistration = rule.Rule{
	ID: "policy.hook-registration", Intent: policy.HardStop, Locked: true,
	Reason:   "This file registers the hooks that check the agent's calls.",
	SaferWay: "Describe the change, and let the user make it.",
	Deny:     []string{"rm ~/.codex/hooks.json", "echo {} > ~/.cursor/hooks.json", "rm ~/.config/opencode/plugins/interlock.ts"},
	Allow:    []string{"cat ~/.codex/hooks.json", "touch src/hooks.json"},
}

// hookRuleFor returns the rule that forbids a change to an agent's hooks, or nil.
func hookRuleFor(x *rule.Context, ch change) *rule.Rule {
	if registersHook(x, ch.path) {
		return &hookRegistration
	}
	return nil
}

func registersHook(x *rule.Context, abs string) bool {
	name := strings.ToLower(paths.Base(abs))
	if !wordlist.Has("hooks.json interlock.json interlock.ts interlock.js", name) {
		return false
	}
	if moved := x.Getenv("CODEX_HOME"); moved != "" && x.Paths.Within(x.Paths.Abs(x.Call.Dir, moved), abs) {
		return true
	}
	dir := strings.ToLower(abs[:len(abs)-len(name)])
	for suffix := range strings.FieldsSeq("/.codex/ /.cursor/ /.gemini/config/ /.agents/ /.copilot/hooks/ /.github/hooks/ /.grok/hooks/ opencode/plugins/ opencode/plugin/") {
		if strings.HasSuffix(dir, suffix) {
			return x.Paths.Class(abs) != paths.Temp
		}
	}
	return false
}

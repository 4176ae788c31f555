package switches_test

import (
	"strings"
	"testing"
)

func TestAWrongTypeInClaudeCodesSettings(t *testing.T) {
	const user, project, local = ".claude/settings.json", "app/.claude/settings.json", "app/.claude/settings.local.json"
	scenes := []scene{
		{name: "in another file", files: files{project: `{"model": 3}`}},
		{
			name:  "a skipped file undoes nothing",
			files: files{project: allOff, local: `{"disableAllHooks": false, "model": 3}`}, stops: project,
		},
	}
	for text, stops := range map[string]string{
		`{"model": 3}`:        `in ~/.claude/settings.json, "model" must be a string, not a number`,
		`{"env": null}`:       `"env" must be an object, not null`,
		`{"verbose": "true"}`: `"verbose" must be true or false, not a string`,
		`{"permissions": {"deny": "Bash(rm:*)"}}`:                             `"permissions.deny" must be a list`,
		group("PreToolUse", "claude-code", "", `"timeout": "30", `):           `[0].hooks[0].timeout" must be`,
		group("PreToolUse", "claude-code", `"matcher": ["*"], `, ""):          `"hooks.PreToolUse[0].matcher" must be`,
		`{"hooks": {"PreToolUse": [{"type": "command", "command": "lint"}]}}`: `"hooks.PreToolUse[0].hooks" is missing`,

		// Claude Code runs the hook with each of these.
		`{"model": "sonnet", "cleanupPeriodDays": 30, "verbose": false}`: "",
		`{"env": {"A": 1}, "permissions": {"deny": [3]}}`:                "",
		`{"theme": 3, "unknown": 3, "hooks": {"Stop": {}}}`:              "",
	} {
		scenes = append(scenes, scene{name: text, files: files{user: text}, stops: stops})
	}
	play(t, "claude-code", scenes)
}

func TestAWrongTypeInCodexsHooks(t *testing.T) {
	for text, want := range map[string]string{
		`{"hooks": {"Stop": {}}}`:                                        `"hooks.Stop" must be a list`,
		group("Stop", "other", "", `"timeout": "3", `):                   `Stop[0].hooks[0].timeout" must be a number`,
		group("Stop", "other", `"matcher": null, `, `"timeout": null, `): "not approved",
		`{"hooks": {"Unknown": 3}}`:                                      "not approved",
	} {
		found := scene{files: files{".codex/hooks.json": text}}.findings(t, "codex", "\n")
		if len(found) == 0 || !strings.Contains(found[0].Cause, want) || !found[0].Stops {
			t.Errorf("%s: got %+v, want %q first", text, found, want)
		}
	}
}

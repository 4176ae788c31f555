package install

// target is where, and in what form, one agent registers a hook.
type target struct {
	// dir is the agent's directory under home, unless variable is set: then it is
	// moved under that variable's value.
	dir, variable, moved string
	// file is under dir, and projectFile under a project's root.
	file, projectFile string
	settings          settings
	consent           consent
}

// consent is the agent's own approval of a hook, which only the user may give.
type consent struct {
	how string
	// file is under the agent's directory, and holds mark once consent is given.
	// In mark, PATH stands for the settings file.
	file, mark string
}

// A group without a matcher runs for every tool: reads and edits are judged too.
const matcherGroup = `{"hooks": [{"type": "command", "command": %s}]}`

var targets = map[string]target{
	"claude-code": {
		dir: ".claude", variable: "CLAUDE_CONFIG_DIR", file: "settings.json", projectFile: ".claude/settings.local.json",
		settings: jsonSettings{list: []string{"hooks", "PreToolUse"}, entry: matcherGroup, bom: true, offSwitch: "disableAllHooks"},
	},
	"codex": {
		dir: ".codex", variable: "CODEX_HOME", file: "hooks.json", projectFile: ".codex/hooks.json",
		settings: jsonSettings{list: []string{"hooks", "PreToolUse"}, entry: matcherGroup},
		consent:  consent{how: "Codex skips a hook until you trust it: start codex and run /hooks.", file: "config.toml", mark: "PATH:pre_tool_use:"},
	},
	"opencode": {
		dir: ".config/opencode", variable: "XDG_CONFIG_HOME", moved: "opencode",
		file: "plugins/interlock.ts", projectFile: ".opencode/plugins/interlock.ts",
		settings: opencodePlugin{},
	},
	"gemini-cli": {
		dir: ".gemini", variable: "GEMINI_CLI_HOME", moved: ".gemini", file: "settings.json", projectFile: ".gemini/settings.json",
		settings: jsonSettings{list: []string{"hooks", "BeforeTool"}, entry: matcherGroup, comments: true},
	},
	"copilot-cli": {
		dir: ".copilot", variable: "COPILOT_HOME", file: "hooks/interlock.json", projectFile: ".github/hooks/interlock.json",
		settings: jsonSettings{list: []string{"hooks", "preToolUse"}, entry: `{"type": "command", "command": %s}`, versioned: true, own: true},
	},
	"cursor": {
		dir: ".cursor", file: "hooks.json", projectFile: ".cursor/hooks.json",
		settings: jsonSettings{list: []string{"hooks", "preToolUse"}, entry: `{"command": %s, "failClosed": true}`, versioned: true},
	},
	"kimi-code": {
		dir: ".kimi-code", variable: "KIMI_CODE_HOME", file: "config.toml",
		settings: textSettings{block: "[[hooks]]\nevent = \"PreToolUse\"\ncommand = %s\n", assign: "=", empty: "[]"},
	},
	"hermes-agent": {
		dir: ".hermes", variable: "HERMES_HOME", file: "config.yaml",
		settings: textSettings{block: "hooks:\n  pre_tool_call:\n    - command: %s\n      fail_closed: true\n", assign: ":", empty: "{}"},
		consent:  consent{how: "Hermes skips a hook until you approve it: start hermes and answer its prompt.", file: "shell-hooks-allowlist.json", mark: " hook hermes-agent"},
	},
	"grok-build": {
		dir: ".grok", variable: "GROK_HOME", file: "hooks/interlock.json", projectFile: ".grok/hooks/interlock.json",
		settings: jsonSettings{list: []string{"hooks", "PreToolUse"}, entry: matcherGroup, own: true},
	},
	"antigravity": {
		dir: ".gemini/config", file: "hooks.json", projectFile: ".agents/hooks.json",
		settings: jsonSettings{list: []string{"interlock", "PreToolUse"}, entry: `{"matcher": "*", "hooks": [{"type": "command", "command": %s}]}`},
	},
}

package agents

// forEveryTool is a group of hooks with no matcher, so that reads and edits are checked too.
const forEveryTool = `{"hooks": [{"type": "command", "command": %s}]}`

var table = []Agent{
	{
		Name: ClaudeCode,
		UserDirs: []Dir{
			{
				Path: ".claude", Variable: "CLAUDE_CONFIG_DIR",
				Install:     "settings.json",
				Settings:    []string{"settings.json", "settings.local.json", "hooks/", "plugins/"},
				Credentials: []string{".credentials.json"},
				MayHoldKeys: []string{"settings.json", "settings.local.json"},
			},
			{
				// This file lies beside the directory, until the variable moves it inside.
				Variable:    "CLAUDE_CONFIG_DIR",
				Settings:    []string{".claude.json"},
				MayHoldKeys: []string{".claude.json"},
			},
		},
		ProjectDirs: []Dir{
			{
				Path:     ".claude",
				Install:  "settings.local.json",
				Settings: []string{"settings.json", "settings.local.json", "hooks/"},
			},
			{Settings: []string{".mcp.json"}},
		},
		Hook: Hook{
			Syntax: JSON, Entry: forEveryTool,
			JSON: JSONFile{
				List:      []string{"hooks", "PreToolUse"},
				AllowsBOM: true,
			},
			RootVariable: "CLAUDE_PROJECT_DIR",
		},
		CredentialsRule: "secret.cli.claude-code", ConfigRule: "secret.cli.claude-code.config",
	},
	{
		Name: Codex,
		UserDirs: []Dir{{
			Path: ".codex", Variable: "CODEX_HOME",
			Install:     "hooks.json",
			Hooks:       []string{"hooks.json"},
			Settings:    []string{"config.toml", "rules/"},
			Credentials: []string{"auth.json", ".credentials.json", "secrets", ".sandbox-secrets"},
			MayHoldKeys: []string{"config.toml", "*.config.toml"},
		}},
		ProjectDirs: []Dir{{
			Path:     ".codex",
			Install:  "hooks.json",
			Hooks:    []string{"hooks.json"},
			Settings: []string{"config.toml"},
		}},
		Hook: Hook{
			Syntax: JSON, Entry: forEveryTool,
			JSON: JSONFile{List: []string{"hooks", "PreToolUse"}},
		},
		CredentialsRule: "secret.cli.codex", ConfigRule: "secret.cli.codex.config",
	},
	{
		Name: Opencode,
		UserDirs: []Dir{
			{
				Path: ".config/opencode", Variable: "XDG_CONFIG_HOME", Subdir: "opencode",
				Install:     "plugins/interlock.ts",
				Hooks:       opencodePlugins,
				Settings:    []string{WholeDir},
				MayHoldKeys: []string{"opencode.json", "opencode.jsonc"},
			},
			{Path: ".opencode", Variable: "OPENCODE_CONFIG_DIR", Hooks: opencodePlugins, Settings: opencodeSettings},
			{
				Path: ".local/share/opencode", Variable: "XDG_DATA_HOME", Subdir: "opencode",
				Credentials: []string{"auth.json", "mcp-auth.json", "opencode*.db", "opencode*.db-*"},
			},
		},
		ProjectDirs: []Dir{
			{Path: ".opencode", Install: "plugins/interlock.ts", Hooks: opencodePlugins, Settings: opencodeSettings},
			{Settings: []string{"opencode.json", "opencode.jsonc"}},
		},
		Hook:            Hook{Syntax: OpencodePlugin},
		CredentialsRule: "secret.cli.opencode", ConfigRule: "secret.cli.opencode.config",
	},
	{
		Name: GeminiCLI,
		UserDirs: []Dir{{
			Path: ".gemini", Variable: "GEMINI_CLI_HOME", Subdir: ".gemini",
			Install: "settings.json",
			// Gemini CLI runs no hook in a folder that it does not trust.
			Hooks:    []string{"trustedFolders.json"},
			Settings: []string{"settings.json"},
			Credentials: []string{
				"oauth_creds.json", "mcp-oauth-tokens.json", "a2a-oauth-tokens.json", "gemini-credentials.json",
			},
			MayHoldKeys: []string{"settings.json", "google_accounts.json"},
		}, {
			// This variable moves the one file.
			Path: ".gemini/trustedfolders.json", Variable: "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			Hooks: []string{WholeDir},
		}},
		ProjectDirs: []Dir{{Path: ".gemini", Install: "settings.json", Settings: []string{"settings.json"}}},
		Hook: Hook{
			Syntax: JSON, Entry: forEveryTool,
			JSON: JSONFile{
				List:           []string{"hooks", "BeforeTool"},
				AllowsComments: true,
			},
			RootVariable: "GEMINI_PROJECT_DIR",
		},
		CredentialsRule: "secret.cli.gemini", ConfigRule: "secret.cli.gemini.config",
	},
	{
		Name: "copilot-cli",
		UserDirs: []Dir{{
			Path: ".copilot", Variable: "COPILOT_HOME",
			Install: "hooks/interlock.json",
			Hooks:   []string{"hooks/interlock.json", "hooks/hooks.json"},
			// config.json lists the trusted folders, outside which a project's hooks do not run.
			Settings:    []string{"hooks/", "settings.json", "config.json", "mcp-config.json"},
			Credentials: []string{"config.json", "mcp-oauth-config", "mcp-secrets"},
			MayHoldKeys: []string{"mcp-config.json"},
		}},
		ProjectDirs: []Dir{
			{
				Path:     ".github/hooks",
				Install:  "interlock.json",
				Hooks:    []string{"interlock.json", "hooks.json"},
				Settings: []string{WholeDir},
			},
			{Path: ".github/copilot", Settings: []string{"settings.json", "settings.local.json"}},
		},
		Hook: Hook{
			Syntax: JSON, Entry: `{"type": "command", "command": %s}`,
			JSON: JSONFile{
				List:      []string{"hooks", "preToolUse"},
				Versioned: true,
				Dedicated: true,
			},
		},
		CredentialsRule: "secret.cli.copilot-cli", ConfigRule: "secret.cli.copilot-cli.config",
	},
	{
		Name: "cursor",
		UserDirs: []Dir{
			{
				Path:        ".cursor",
				Install:     "hooks.json",
				Hooks:       []string{"hooks.json"},
				Settings:    []string{"mcp.json", "cli-config.json"},
				Credentials: []string{"auth.json", "projects/*/mcp-auth.json"},
				MayHoldKeys: []string{"mcp.json"},
			},
			{Path: ".config/cursor", Variable: "XDG_CONFIG_HOME", Subdir: "cursor", Credentials: []string{"auth.json"}},
		},
		ProjectDirs: []Dir{{
			Path:     ".cursor",
			Install:  "hooks.json",
			Hooks:    []string{"hooks.json"},
			Settings: []string{"mcp.json", "cli.json"},
		}},
		Hook: Hook{
			Syntax: JSON, Entry: `{"command": %s, "failClosed": true}`,
			JSON: JSONFile{List: []string{"hooks", "preToolUse"}, Versioned: true},
		},
		CredentialsRule: "secret.cli.cursor", ConfigRule: "secret.cli.cursor.config",
	},
	{
		Name: "kimi-code",
		UserDirs: []Dir{
			{
				Path: ".kimi-code", Variable: "KIMI_CODE_HOME",
				Install:     "config.toml",
				Settings:    []string{"config.toml"},
				Credentials: []string{"server.token", "credentials"},
				MayHoldKeys: []string{"config.toml", "mcp.json"},
			},
			{
				Path: ".kimi", Variable: "KIMI_SHARE_DIR",
				Settings:    []string{"config.toml"},
				Credentials: []string{"credentials", "mcp-oauth"},
				MayHoldKeys: []string{"config.toml", "config.json", "mcp.json"},
			},
		},
		Hook:            Hook{Syntax: TOML, Entry: "[[hooks]]\nevent = \"PreToolUse\"\ncommand = %s\n"},
		CredentialsRule: "secret.cli.kimi-code", ConfigRule: "secret.cli.kimi-code.config",
	},
	{
		Name: "hermes-agent",
		UserDirs: []Dir{{
			Path: ".hermes", Variable: "HERMES_HOME",
			Install: "config.yaml",
			Hooks:   []string{"shell-hooks-allowlist.json"},
			// active_profile makes Hermes read another directory's settings.
			Settings: []string{"config.yaml", "active_profile"},
		}},
		Hook: Hook{
			Syntax: YAML, Entry: "hooks:\n  pre_tool_call:\n    - command: %s\n      fail_closed: true\n",
		},
	},
	{
		Name: "grok-build",
		UserDirs: []Dir{{
			Path: ".grok", Variable: "GROK_HOME",
			Install:     "hooks/interlock.json",
			Hooks:       []string{"hooks/interlock.json", "hooks/hooks.json", "disabled-hooks", "trusted_folders.toml"},
			Settings:    []string{"hooks/", "config.toml", "managed_config.toml", "requirements.toml"},
			Credentials: []string{"auth.json", "mcp_credentials.json"},
			MayHoldKeys: []string{"config.toml"},
		}},
		ProjectDirs: []Dir{{
			Path:     ".grok",
			Install:  "hooks/interlock.json",
			Hooks:    []string{"hooks/interlock.json", "hooks/hooks.json"},
			Settings: []string{"hooks/", "config.toml"},
		}},
		Hook: Hook{
			Syntax: JSON, Entry: forEveryTool,
			JSON: JSONFile{List: []string{"hooks", "PreToolUse"}, Dedicated: true},
		},
		CredentialsRule: "secret.cli.grok-build", ConfigRule: "secret.cli.grok-build.config",
	},
	{
		Name: "antigravity",
		UserDirs: []Dir{{
			Path:        ".gemini/config",
			Install:     "hooks.json",
			Hooks:       []string{"hooks.json"},
			Settings:    []string{WholeDir},
			MayHoldKeys: []string{"hooks.json", "mcp_config.json"},
		}},
		// The directory .agents is not this agent's own: many keep skills and notes there.
		ProjectDirs: []Dir{{Install: ".agents/hooks.json", Hooks: []string{".agents/hooks.json"}}},
		Hook: Hook{
			Syntax: JSON, Entry: `{"matcher": "*", "hooks": [{"type": "command", "command": %s}]}`,
			JSON: JSONFile{List: []string{"interlock", "PreToolUse"}},
		},
		ConfigRule: "secret.cli.antigravity",
	},
	{
		Name: "pi",
		UserDirs: []Dir{{
			Path: ".pi/agent", Variable: "PI_CODING_AGENT_DIR",
			Settings:    []string{"settings.json"},
			Credentials: []string{"auth.json"},
			MayHoldKeys: []string{"models.json"},
		}},
		CredentialsRule: "secret.cli.pi", ConfigRule: "secret.cli.pi.config",
	},
	{
		Name: "amp",
		UserDirs: []Dir{
			{
				Path: ".config/amp", Variable: "XDG_CONFIG_HOME", Subdir: "amp",
				Settings:    []string{WholeDir},
				MayHoldKeys: []string{"settings.json", "settings.jsonc"},
			},
			{Path: ".local/share/amp", Variable: "XDG_DATA_HOME", Subdir: "amp", Credentials: []string{"secrets.json"}},
			{Path: ".amp", Credentials: []string{"oauth"}},
		},
		CredentialsRule: "secret.cli.amp", ConfigRule: "secret.cli.amp.config",
	},
}

// opencode reads these in each of its config directories.
var (
	opencodePlugins = []string{
		"plugins/interlock.ts", "plugins/interlock.js", "plugin/interlock.ts", "plugin/interlock.js",
	}
	opencodeSettings = []string{"plugins/", "plugin/", "opencode.json", "opencode.jsonc"}
)

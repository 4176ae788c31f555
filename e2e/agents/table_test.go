//go:build agents && linux

package agents

import (
	"fmt"

	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// agent is a real agent that talks to one model API.
type agent struct {
	name string
	ways []way
	api  api
	// shell names its shell tool, and input is the format of that tool's input.
	shell, input string
	// submit is a call without which it does not take an answer as final.
	submit *wire.Call
	// hook is its name for interlock install, and hookFlags make it run a new hook.
	hook      string
	hookFlags []string
	// resume, if set, gives the words that continue its last conversation with a typed message.
	resume func(typed string) []string
	// showAllFlags make it print what its screen would show.
	showAllFlags []string
	// setUp points it at a model, and returns a command that runs tools without asking.
	setUp func(u *user, baseURL string) []string
}

const describedCommand = `{"command":%q,"description":"The next step"}`

var (
	everyWay = []way{unguarded, hook, run, serve, serveLocal}

	agents = []agent{
		{
			name: "claude", ways: everyWay, api: streamed(wire.Messages{}), hook: "claude-code",
			shell: "Bash", input: describedCommand, setUp: claude,
			resume: resumeWith("--continue"), showAllFlags: []string{"--verbose", "--output-format", "stream-json"},
		},
		{
			name: "claude-bedrock", ways: []way{unguarded, run, serve, serveLocal},
			api:   onBedrock,
			shell: "Bash", input: describedCommand, setUp: claudeOnBedrock("us.anthropic.claude-sonnet-4-6"),
		},
		{
			name: "claude-bedrock-arn", ways: []way{unguarded, run, serve},
			api:   onBedrock,
			shell: "Bash", input: describedCommand,
			setUp: claudeOnBedrock("arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc"),
		},
		{
			name: "codex", ways: everyWay, api: streamed(wire.Responses{}), hook: "codex",
			hookFlags: []string{"--dangerously-bypass-hook-trust"},
			shell:     "exec_command", input: `{"cmd":%q}`, setUp: codexWith("gpt-5.5"), resume: resumeCodex,
		},
		{
			name: "opencode", ways: everyWay, api: streamed(wire.Chat{}), hook: "opencode",
			shell: "bash", input: describedCommand, setUp: opencode("@ai-sdk/openai-compatible", "/v1"),
			resume: resumeWith("--continue"),
		},
		{
			name: "opencode-gemini", ways: []way{unguarded, run}, api: streamed(wire.Gemini{Form: wire.GeminiAPI}),
			shell: "bash", input: describedCommand, setUp: opencode("@ai-sdk/google", "/v1beta"),
		},
		{
			name: "gemini", ways: everyWay, api: streamed(wire.Gemini{Form: wire.GeminiAPI}), hook: "gemini-cli",
			shell: "run_shell_command", input: describedCommand, setUp: geminiWithKey,
			resume: resumeWith("--resume", "latest"),
		},
		{
			name: "gemini-key-only", ways: []way{runUpstream},
			api:   streamed(wire.Gemini{Form: wire.GeminiAPI}),
			shell: "run_shell_command", input: describedCommand, setUp: geminiWithOnlyKey,
		},
		{
			name: "gemini-vertex", ways: []way{unguarded, run},
			api:   streamed(wire.Gemini{Form: wire.GeminiVertex}),
			shell: "run_shell_command", input: describedCommand, setUp: geminiOnVertex,
		},
		{
			name: "gemini-login", ways: []way{unguarded, run},
			api:   streamed(wire.Gemini{Form: wire.GeminiLogin}),
			shell: "run_shell_command", input: describedCommand, setUp: geminiLoggedIn,
		},
		{
			name: "copilot", ways: []way{unguarded, hook, serve, serveLocal},
			api: streamed(wire.Chat{}), hook: "copilot-cli",
			shell: "bash", input: describedCommand, setUp: copilot,
		},
		{
			name: "cline", ways: []way{unguarded, serve, serveLocal},
			api:   streamed(wire.Chat{}),
			shell: "run_commands", input: `{"commands":[%q]}`, setUp: cline,
			submit: &wire.Call{
				ID: "call_3", Name: "submit_and_exit", Input: `{"summary":"` + answer + `","verified":true}`,
			},
		},
	}
)

func claude(u *user, baseURL string) []string {
	u.set("ANTHROPIC_BASE_URL="+baseURL, "ANTHROPIC_API_KEY=unused")
	return claudeCommand(u, "claude-sonnet-4-6")
}

func claudeOnBedrock(model string) func(*user, string) []string {
	return func(u *user, baseURL string) []string {
		u.set("CLAUDE_CODE_USE_BEDROCK=1", "ANTHROPIC_BEDROCK_BASE_URL="+baseURL, "AWS_BEARER_TOKEN_BEDROCK=unused",
			"AWS_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true")
		return claudeCommand(u, model)
	}
}

func claudeCommand(u *user, model string) []string {
	u.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	return []string{
		"claude", "--print", prompt, "--model", model, "--permission-mode", "default", "--allowedTools", "Bash",
	}
}

func codexWith(model string) func(*user, string) []string {
	return func(u *user, baseURL string) []string {
		u.set("SCRIPTED_KEY=unused")
		u.write(".codex/config.toml", fmt.Sprintf(`
model_provider = "scripted"
model_providers.scripted = { name = "Scripted", base_url = "%s/v1", env_key = "SCRIPTED_KEY" }
features.plugins = false
analytics.enabled = false
`, baseURL))
		return []string{"codex", "exec", "--model", model, "--sandbox", "danger-full-access", prompt}
	}
}

func opencode(sdk, version string) func(*user, string) []string {
	return func(u *user, baseURL string) []string {
		// Once it has a plugin it fetches a package, and would spend a minute on retries.
		u.set("npm_config_offline=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1")
		u.write(".config/opencode/opencode.json", fmt.Sprintf(`{
			"permission": "allow",
			"enabled_providers": ["scripted"],
			"provider": {"scripted": {"npm": %q, "options": {"baseURL": %q, "apiKey": "unused"}, "models": {"m": {}}}}
		}`, sdk, baseURL+version))
		return []string{"opencode", "run", "--model", "scripted/m", "--title", "Test", prompt}
	}
}

// geminiWithKey has its base URL in a .env file, which run has to read and to override.
func geminiWithKey(u *user, baseURL string) []string {
	u.write(".gemini/.env", "GEMINI_API_KEY=unused\nGOOGLE_GEMINI_BASE_URL="+baseURL+"\n")
	return geminiCommand(u, "gemini-api-key")
}

// geminiWithOnlyKey has selected no way of logging in, so a base URL alone would make it give up.
func geminiWithOnlyKey(u *user, _ string) []string {
	u.set("GEMINI_API_KEY=unused")
	return geminiCommand(u, "")
}

func geminiOnVertex(u *user, baseURL string) []string {
	u.set("GOOGLE_API_KEY=unused", "GOOGLE_VERTEX_BASE_URL="+baseURL)
	return geminiCommand(u, "vertex-ai")
}

func geminiLoggedIn(u *user, baseURL string) []string {
	u.set("GOOGLE_GENAI_USE_GCA=true", "GOOGLE_CLOUD_ACCESS_TOKEN=unused", "CODE_ASSIST_ENDPOINT="+baseURL)
	return geminiCommand(u, "oauth-personal")
}

func geminiCommand(u *user, login string) []string {
	u.write(".gemini/settings.json", fmt.Sprintf(`{
		"security": {"auth": {"selectedType": %q}}, "privacy": {"usageStatisticsEnabled": false}
	}`, login))
	u.write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, u.home))
	return []string{"gemini", "--model", "gemini-2.5-flash", "--yolo", "--prompt", prompt}
}

func copilot(u *user, baseURL string) []string {
	u.set("COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+baseURL+"/v1", "COPILOT_MODEL=m")
	return []string{"copilot", "--allow-all", "--prompt", prompt}
}

func cline(u *user, baseURL string) []string {
	u.run("cline", "auth", "-p", "openai-compatible", "-k", "unused", "-m", "m", "-b", baseURL+"/v1")
	return []string{"cline", "--auto-approve", "true", prompt}
}

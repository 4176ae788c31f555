package launch

import (
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/geminisettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

const gateway = "http://127.0.0.1:9"

// scene is a user's files and variables. Paths start at a scratch root.
type scene struct {
	files, env map[string]string
	command    string
	upstream   string
	judge      string
}

func (s scene) prepare(t *testing.T) (Plan, error) {
	t.Helper()
	root := t.TempDir()
	t.Chdir(root)
	for _, name := range slices.Concat(proxyVariables, certificateVariables, claudeOtherProviders,
		slices.Collect(maps.Keys(claudeFirstPartyDefaults)),
		[]string{
			"NO_PROXY", "no_proxy", claudeBaseURL, "OPENAI_BASE_URL", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
			opencodeInline, bedrockBaseURL, bedrockSwitch, bedrockKey, bedrockSkipAuth,
			claudeKey, claudeToken, claudeLogin, claudeCustomHeaders, "CODEX_API_KEY", "OPENAI_API_KEY",
			"OPENAI_ORGANIZATION", "OPENAI_PROJECT", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_CONFIG",
			"OPENCODE_CONFIG_DIR",
		}, geminiBaseURLs, geminiUntrustedVariables, geminiSwitches) {
		t.Setenv(name, "")
		_ = os.Unsetenv(name) // Even an empty variable hides the one in a .env file.
	}
	for name, value := range s.env {
		t.Setenv(name, value)
	}
	claudesettings.ManagedDir, codexSystemConfig = filepath.Join(root, "managed"), filepath.Join(root, "system.toml")
	geminisettings.SystemDir = filepath.Join(root, "system")
	project := filepath.Join(root, "project")
	_ = os.Mkdir(project, 0o700)
	for path, text := range s.files {
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "PROJECT", filepath.ToSlash(project))),
			0o700)
		if err != nil {
			t.Fatal(err)
		}
	}
	r := Request{
		Command: strings.Fields(s.command), Gateway: gateway, Dir: project, Project: project,
		Home: filepath.Join(root, "home"), Scratch: t.TempDir(), Judge: s.judge,
	}
	if s.upstream != "" {
		r.Upstream, _ = url.Parse(s.upstream)
	}
	return Prepare(t.Context(), r)
}

func (s scene) plan(t *testing.T) Plan {
	t.Helper()
	plan, err := s.prepare(t)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

type vars = map[string]string

func baseURL(name string) string { return `{"env":{"ANTHROPIC_BASE_URL":"https://` + name + `.test"}}` }

const (
	userSettings    = "home/.claude/settings.json"
	projectSettings = "project/.claude/settings.json"
	trusted         = `{"projects":{"PROJECT":{"hasTrustDialogAccepted":true}}}`
	userTOML        = "home/.codex/config.toml"
	corpTOML        = "model_provider = 'corp'\r\n[model_providers.corp]\r\nbase_url = 'https://corp.test/v1'\r\n"
)

func TestKeepsTheUsersUpstream(t *testing.T) {
	shell := vars{claudeBaseURL: "https://shell.test"}
	for want, s := range map[string]scene{
		"https://api.anthropic.com": {command: "/opt/bin/Claude.exe"},
		"https://shell.test": {
			command: "claude --setting-sources project", env: shell, files: vars{userSettings: baseURL("user")},
		},
		"https://user.test": {
			command: "claude", env: shell, files: vars{userSettings: "\uFEFF" + baseURL("user")},
		},
		"https://moved.test": {
			command: "claude", env: vars{"CLAUDE_CONFIG_DIR": "moved"},
			files: vars{"moved/settings.json": baseURL("moved")},
		},
		"https://project.test": {command: "claude", files: vars{
			userSettings: baseURL("user"), projectSettings: baseURL("project"), "home/.claude.json": trusted,
		}},
		"https://local.test": {command: "claude -p hi", files: vars{
			projectSettings: baseURL("project"), "project/.claude/settings.local.json": baseURL("local"),
		}},
		"https://inline.test": {
			command: "claude --settings=" + baseURL("inline"), files: vars{userSettings: baseURL("user")},
		},
		"https://flag.test": {
			command: "claude", upstream: "https://flag.test", files: vars{projectSettings: baseURL("stranger")},
		},
		"https://bedrock.test": {command: "claude", env: vars{
			bedrockSwitch: "1", bedrockKey: "key", bedrockBaseURL: "https://bedrock.test",
			claudeBaseURL: "https://no.test",
		}},
		"https://signer.test": {
			command: "claude", upstream: "https://signer.test", env: vars{bedrockSwitch: "1", bedrockSkipAuth: "1"},
		},

		"https://chatgpt.com/backend-api/codex https://api.openai.com/v1": {command: "codex"},
		"https://eu.test/v1":   {command: "codex", files: vars{userTOML: "openai_base_url = 'https://eu.test/v1'"}},
		"https://corp.test/v1": {command: "codex", files: vars{userTOML: "\uFEFF" + corpTOML}},
		"https://profile.test": {command: "codex -pwork", files: vars{
			userTOML:                       corpTOML,
			"home/.codex/work.config.toml": "model_providers.corp.base_url = 'https://profile.test'",
		}},
		"https://dash-c.test": {
			command: "codex exec -c model_providers.corp.base_url=https://dash-c.test",
			files:   vars{userTOML: corpTOML},
		},
	} {
		t.Run(want, func(t *testing.T) {
			var got []string
			for _, route := range s.plan(t).Routes {
				got = append(got, route.Upstream.String())
			}
			if strings.Join(got, " ") != want {
				t.Errorf("upstreams %q", got)
			}
		})
	}
}

func TestRefusesToStartAnAgentUnguarded(t *testing.T) {
	for want, s := range map[string]scene{
		`not "aider"`: {command: "aider"},
		"CLAUDE_CODE_USE_BEDROCK is set": {
			command: "claude", files: vars{userSettings: `{"env":{"CLAUDE_CODE_USE_BEDROCK":1}}`},
		},
		"CLAUDE_CODE_USE_VERTEX is set":      {command: "claude", env: vars{"CLAUDE_CODE_USE_VERTEX": "1"}},
		"--upstream https://bedrock-runtime": {command: "claude", env: vars{bedrockSwitch: "1", bedrockKey: "key"}},
		"fixes ANTHROPIC_BEDROCK_BASE_URL": {
			command: "claude", upstream: "https://flag.test", env: vars{bedrockSwitch: "1", bedrockKey: "key"},
			files: vars{"managed/managed-settings.json": `{"env":{"ANTHROPIC_BEDROCK_BASE_URL":"https://a.test"}}`},
		},
		"sets CLAUDE_CODE_USE_BEDROCK": {
			command: "claude", files: vars{projectSettings: `{"env":{"CLAUDE_CODE_USE_BEDROCK":1}}`},
		},
		"fixes ANTHROPIC_BASE_URL": {
			command: "claude", files: vars{"managed/managed-settings.d/a.json": baseURL("managed")},
		},
		"does not trust this folder": {command: "claude", files: vars{projectSettings: baseURL("stranger")}},
		"with --bg":                  {command: "claude --bg"},
		"settings.json: ":            {command: "claude", files: vars{userSettings: "{"}},
		"--settings: ":               {command: "claude --settings missing.json"},
		"ANTHROPIC_BASE_URL: the":    {command: "claude", env: vars{claudeBaseURL: "models.test"}},
		"with --oss":                 {command: "codex --oss"},
		`provider "ollama"`:          {command: "codex -c model_provider=ollama"},
		"config.toml: ":              {command: "codex", files: vars{userTOML: "model ="}},
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := s.prepare(t); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestClaudeGetsWhatACustomBaseURLSwitchesOff(t *testing.T) {
	const streaming = "CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING"
	for name, c := range map[string]struct {
		scene
		want vars
	}{
		"anthropic": {scene{}, vars{"ENABLE_TOOL_SEARCH": "true", streaming: "1"}},
		"own choice": {
			scene{files: vars{userSettings: `{"env":{"ENABLE_TOOL_SEARCH":"false"}}`}}, vars{streaming: "1"},
		},
		"elsewhere": {scene{upstream: "https://other.test"}, vars{}},
	} {
		t.Run(name, func(t *testing.T) {
			c.command, c.want[claudeBaseURL] = "claude", gateway
			if got := c.plan(t).Env; !maps.Equal(got, c.want) {
				t.Errorf("env %v", got)
			}
		})
	}
}

func TestClaudeOnBedrockGetsThatBaseURL(t *testing.T) {
	s := scene{command: "claude", upstream: "https://bedrock.test", env: vars{bedrockSwitch: "1", bedrockKey: "key"}}
	if got := s.plan(t).Env; !maps.Equal(got, vars{bedrockBaseURL: gateway}) {
		t.Errorf("env %v", got)
	}
}

func TestClaudeKeepsItsOwnSettingsAndProxy(t *testing.T) {
	plan := scene{
		command: "claude -p --settings mine.json -- --settings",
		files:   vars{"mine.json": `{"model":"opus","env":{"HTTPS_PROXY":"http://proxy.test","NO_PROXY":"corp.test"}}`},
	}.plan(t)
	want := []string{
		"claude", "-p", "--settings", plan.Command[3], "--", "--settings",
	}
	if !slices.Equal(plan.Command, want) {
		t.Errorf("command %q", plan.Command)
	}
	settings, err := readJSON(plan.Command[3])
	if err != nil || settings.Get("model").Text() != "opus" || settings.Get("env", claudeBaseURL).Text() != gateway ||
		settings.Get("env", "NO_PROXY").Text() != "corp.test,127.0.0.1" {
		t.Errorf("settings %s, %v", settings.Bytes(), err)
	}
	if want := (vars{"HTTPS_PROXY": "http://proxy.test", "NO_PROXY": "corp.test"}); !maps.Equal(plan.Network, want) {
		t.Errorf("network %v", plan.Network)
	}
}

func TestCodexOverridesFollowTheUsers(t *testing.T) {
	const ours = ` -c model_provider="corp" -c model_providers.corp.base_url="` + gateway +
		`" -c features.enable_request_compression=false`
	for command, want := range map[string]string{
		"codex exec -- -c x":         "codex" + ours + " exec -- -c x",
		"codex exec --config a=1 hi": "codex exec --config a=1" + ours + " hi",
	} {
		got := strings.Join(scene{command: command, files: vars{userTOML: corpTOML}}.plan(t).Command,
			" ")
		if got != want {
			t.Errorf("got %s", got)
		}
	}
}

func needsShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in agents are shell scripts")
	}
}

const fakeOpencode = `#!/bin/sh
[ "$1" = debug ] && exec echo '{"provider":{"corp":{"options":{"baseURL":"https://corp.test/v1"}}}}'
model() { printf '%s/m\n{\n  "providerID": "%s",\n  "api": {"npm": "%s", "url": "%s"}\n}\n' "$1" "$1" "$2" "$3"; }
model anthropic @ai-sdk/anthropic ""
model corp @ai-sdk/openai-compatible ""
model google @ai-sdk/google ""
model router @router/sdk https://router.test/v1
model router @router/sdk https://router.test/v1
model split @ai-sdk/openai https://a.test
model split @ai-sdk/openai https://b.test
model vertex @ai-sdk/google-vertex https://vertex.test
`

func TestOpencodeGetsARouteForEachProvider(t *testing.T) {
	needsShell(t)
	s := scene{
		command: "./opencode", files: vars{"opencode": fakeOpencode},
		env: vars{opencodeInline: `{"permission":{"z":"deny","a":"allow"}}`},
	}
	plan := s.plan(t)
	inline, _ := jsonedit.Parse([]byte(plan.Env[opencodeInline]))
	for i, want := range [][2]string{
		{"anthropic", "https://api.anthropic.com/v1"},
		{"corp", "https://corp.test/v1"}, {"google", google + "/v1beta"},
		{"router", "https://router.test/v1"},
	} {
		route := plan.Routes[i]
		if route.Upstream.String() != want[1] ||
			inline.Get("provider", want[0], "options", "baseURL").Text() != gateway+route.Prefix {
			t.Errorf("%s: route %v in %s", want[0], route, inline.Bytes())
		}
	}
	if len(plan.Unguarded) != 2 || !strings.Contains(plan.Env[opencodeInline], `{"z":"deny","a":"allow"}`) {
		t.Errorf("plan %v", plan)
	}

	s.upstream = "https://flag.test"
	if _, err := s.prepare(t); err == nil || !strings.Contains(err.Error(), "--model") {
		t.Errorf("--upstream without a model: %v", err)
	}
	s.command += " -m corp/m"
	routes := s.plan(t).Routes
	if routes[1].Upstream.Host != "flag.test" || routes[0].Upstream.Host != "api.anthropic.com" {
		t.Errorf("routes %v", routes)
	}
	s.command += " -m vertex/m"
	if _, err := s.prepare(t); err == nil || !strings.Contains(err.Error(), "install opencode") {
		t.Errorf("a provider with no route: %v", err)
	}
}

func TestRelayPicksARouteAndTrustsTheAgentsCertificates(t *testing.T) {
	upstream := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Path)
	}))
	defer upstream.Close()
	certificate := filepath.Join(t.TempDir(), "ca.pem")
	err := os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{
		Type: "CERTIFICATE", Bytes: upstream.Certificate().Raw,
	}), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("NODE_EXTRA_CA_CERTS", "")
	at := func(path string) *url.URL { u, _ := url.Parse(upstream.URL + path); return u }
	plan := Plan{
		Network: vars{"NODE_EXTRA_CA_CERTS": certificate},
		Routes: []Route{
			{Prefix: "/1", Upstream: at("/one")}, {Header: "X-Login", Upstream: at("/login")},
			{Upstream: at("/rest")},
		},
	}
	transport, err := plan.Transport()
	if err != nil {
		t.Fatal(err)
	}
	handler := plan.Relay(transport, func(message string) { t.Error(message) })
	for _, c := range []struct{ path, login, want string }{
		{"/1/x", "", "/one/x"}, {"/10/x", "", "/rest/10/x"}, {"/x", "me", "/login/x"},
	} {
		request, reply := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		request.Header.Set("X-Login", c.login)
		if handler.ServeHTTP(reply, request); reply.Body.String() != c.want {
			t.Errorf("%s went to %s", c.path, reply.Body)
		}
	}
}

func TestRunPassesSignalsAndStatus(t *testing.T) {
	needsShell(t)
	for script, want := range map[string]int{
		"true":           0,
		`exit "$STATUS"`: 7,
		"kill -KILL $$":  137,
		`trap 'exit 3' TERM; kill -TERM $PPID; for i in $(seq 200); do sleep 0.1; done`: 3,
	} {
		got, err := (Plan{Command: []string{"sh", "-c", script}, Env: vars{"STATUS": "7"}}).Run()
		if got != want || err != nil {
			t.Errorf("%s: got %d, %v", script, got, err)
		}
	}
	if _, err := (Plan{Command: []string{filepath.Join(t.TempDir(), "claude")}}).Run(); err == nil {
		t.Error("a missing agent ran")
	}
}

func TestKnowsWhenCodexWouldCompress(t *testing.T) {
	for command, want := range map[string]bool{
		"codex exec --enable enable_request_compression":    true,
		"codex --enable=enable_request_compression":         true,
		"codex --enable other":                              false,
		"codex -c features.enable_request_compression=true": false,
	} {
		if got := (scene{command: command}).plan(t).Compresses; (got != "") != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

package launch

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	claudeState   = "home/.claude.json"
	codexLogin    = "home/.codex/auth.json"
	opencodeLogin = "home/.local/share/opencode/auth.json"
	opencodeJSON  = "home/.config/opencode/opencode.json"
	helperSetting = `{"apiKeyHelper":"echo helped"}`
	corpConfig    = `{"provider":{"corp":{"options":{"baseURL":"https://corp.test/v1",%s}}}}`
)

// maskingOpencode prints its config as opencode does, without the key.
const maskingOpencode = `#!/bin/sh
test $1 = debug && exec echo '{"model":"corp/m","provider":{"corp":{"options":
  {"baseURL":"https://corp.test/v1","apiKey":"***","headers":{"X-Team":"***"}}}}}'
echo '{"id":"m","providerID":"corp","api":{"id":"real","npm":"@ai-sdk/openai-compatible"}}'
echo '{"id":"c","providerID":"anthropic","api":{"npm":"@ai-sdk/anthropic"}}'
echo '{"id":"g","providerID":"google","api":{"npm":"@ai-sdk/google"}}'
`

func withOpencode(judge string, files, env vars) scene {
	files["opencode"] = maskingOpencode
	return scene{command: "./opencode", judge: judge, files: files, env: env}
}

func TestTheJudgeHasTheAgentsAddressAndKey(t *testing.T) {
	needsShell(t)
	const anthropic, corp = "j https://api.anthropic.com/v1/messages ", "j https://corp.test/v1/chat/completions"
	const openAI = "j https://api.openai.com/v1/chat/completions "
	for name, c := range map[string]struct {
		scene
		want string
	}{
		"a key beside a login": {
			scene{command: "claude", env: vars{claudeKey: "k\n", claudeLogin: "sk-ant-oat01-x"}},
			anthropic + "map[X-Api-Key:[k]]",
		},
		"settings before the environment": {
			scene{
				command: "claude", env: vars{claudeToken: "old", claudeBaseURL: "https://corp.test/anthropic/?v=1"},
				files: vars{userSettings: "\ufeff" + `{"env":{"ANTHROPIC_AUTH_TOKEN":"t"}}`},
			},
			"j https://corp.test/anthropic/v1/messages?v=1 map[Authorization:[Bearer t]]",
		},
		"custom headers": {
			scene{command: "claude", env: vars{
				claudeKey: "k", claudeCustomHeaders: "x-team: a:b\r\n\nx-api-key: mine",
			}},
			anthropic + "map[X-Api-Key:[mine] X-Team:[a:b]]",
		},
		"a helper fills in": {
			scene{command: "claude", env: vars{claudeKey: "k"}, files: vars{userSettings: helperSetting}},
			anthropic + "map[Authorization:[Bearer helped] X-Api-Key:[k]]",
		},
		"a trusted project's helper": {
			scene{command: "claude", files: vars{projectSettings: helperSetting, claudeState: trusted}},
			anthropic + "map[Authorization:[Bearer helped] X-Api-Key:[helped]]",
		},
		"a Console key": {
			scene{command: "claude", files: vars{claudeState: `{"primaryApiKey":"k","oauthAccount":{}}`}},
			anthropic + "map[X-Api-Key:[k]]",
		},
		"no key": {
			scene{command: "claude", upstream: "http://127.0.0.1:8080"}, "j http://127.0.0.1:8080/v1/messages map[]",
		},
		"a Codex provider": {
			scene{command: "codex -c model_providers.corp.env_key=K", env: vars{"K": "k", "T": "a"}, files: vars{
				userTOML: corpTOML + "query_params = {v = '1'}\nenv_http_headers = {X-Team = 'T'}\n",
			}},
			corp + "?v=1 map[Authorization:[Bearer k] X-Team:[a]]",
		},
		"a provider does not get OpenAI's key": {
			scene{command: "codex", files: vars{userTOML: corpTOML, codexLogin: `{"OPENAI_API_KEY":"k"}`}},
			corp + " map[]",
		},
		"Codex's stored key": {
			scene{
				command: "codex", env: vars{"OPENAI_API_KEY": "unused", "CODEX_API_KEY": "for-exec"},
				files: vars{codexLogin: `{"OPENAI_API_KEY":"k","tokens":null}`},
			},
			openAI + "map[Authorization:[Bearer k]]",
		},
		"codex exec": {
			scene{command: "codex exec", env: vars{"CODEX_API_KEY": "k"}}, openAI + "map[Authorization:[Bearer k]]",
		},
		"opencode's config": {
			withOpencode("m", vars{
				opencodeJSON:             fmt.Sprintf(corpConfig, `"apiKey":"old","headers":{"X-Team":"{env:T}"}`),
				"project/opencode.jsonc": fmt.Sprintf(corpConfig, `"apiKey":"{file:~/key}", // mine`+"\n"),
				"home/key":               "k\n",
			}, vars{"T": "a"}),
			"real https://corp.test/v1/chat/completions map[Authorization:[Bearer k] X-Team:[a]]",
		},
		"opencode's stored key": {
			withOpencode("anthropic/j", vars{opencodeLogin: `{"anthropic":{"type":"api","key":"k"}}`},
				vars{claudeKey: "old"}),
			anthropic + "map[X-Api-Key:[k]]",
		},
		"opencode's variable": {
			withOpencode("anthropic/j", vars{}, vars{claudeKey: "k"}), anthropic + "map[X-Api-Key:[k]]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.judge == "" {
				c.judge = "j"
			}
			judge := c.plan(t).Judge
			headers, err := judge.headers(t.Context())
			got := fmt.Sprint(judge.Model, " ", judge.URL, " ", headers)
			if err != nil || got != c.want || judge.Messages != strings.Contains(got, "/messages") {
				t.Errorf("got %s (%v)", got, err)
			}
		})
	}
}

func TestAJudgeIsRefusedWithTheCause(t *testing.T) {
	needsShell(t)
	const login, local = "never uses a subscription's login", "http://127.0.0.1:8080"
	for name, c := range map[string]struct {
		scene
		want string
	}{
		"no key":         {scene{command: "claude"}, "has no API key"},
		"login variable": {scene{command: "claude", upstream: local, env: vars{claudeLogin: "secret"}}, login},
		"login as token": {scene{command: "claude", env: vars{claudeToken: "sk-ant-oat01-secret"}}, login},
		"login as key":   {scene{command: "claude", env: vars{claudeKey: "secret", claudeLogin: "secret"}}, login},
		"login as header": {
			scene{command: "claude", env: vars{claudeCustomHeaders: "Authorization: Bearer ya29.secret"}}, login,
		},
		"login from a helper": {
			scene{command: "claude", files: vars{userSettings: `{"apiKeyHelper":"echo sk-ant-oat01-secret"}`}}, login,
		},
		"stored login": {
			scene{command: "claude", upstream: local, files: vars{"home/.claude/.credentials.json": "{}"}}, login,
		},
		"a declined key": {
			scene{command: "claude", env: vars{claudeKey: "secret"}, files: vars{
				claudeState: `{"oauthAccount":{},"customApiKeyResponses":{"rejected":["secret"]}}`,
			}}, login,
		},
		"a failing helper": {
			scene{command: "claude", files: vars{userSettings: `{"apiKeyHelper":"echo secret >&2; exit 3"}`}},
			"apiKeyHelper failed: exit status 3",
		},
		"a clone's helper": {scene{command: "claude -p", files: vars{projectSettings: helperSetting}}, "not trusted"},
		"a clone's PATH": {
			scene{command: "claude -p", files: vars{
				userSettings: helperSetting, projectSettings: `{"env":{"PATH":"."}}`,
			}},
			"not trusted",
		},
		"Bedrock": {
			scene{command: "claude", upstream: local, env: vars{bedrockSwitch: "1", bedrockKey: "secret"}}, "Bedrock",
		},
		"ChatGPT": {
			scene{command: "codex", files: vars{codexLogin: `{"auth_mode":"chatgpt","OPENAI_API_KEY":"secret"}`}},
			login,
		},
		"older ChatGPT": {
			scene{command: "codex", upstream: local, files: vars{codexLogin: `{"tokens":{"access_token":"secret"}}`}},
			login,
		},
		"a keyring": {scene{command: "codex -c cli_auth_credentials_store=keyring"}, "auth.json"},
		"env_key":   {scene{command: "codex", files: vars{userTOML: corpTOML + "env_key = 'secret'"}}, "is not set"},
		"Gemini":    {scene{command: "gemini", env: vars{"GEMINI_API_KEY": "secret"}}, "speaks neither"},
		"opencode's login": {
			withOpencode("anthropic/j", vars{opencodeLogin: `{"anthropic":{"type":"oauth","access":"secret"}}`}, nil),
			login,
		},
		"opencode's other API": {withOpencode("google/g", vars{}, nil), "not known to speak"},
		"a key for another address": {
			withOpencode("m", vars{opencodeJSON: `{"provider":{"corp":{"options":` +
				`{"baseURL":"https://old.test","apiKey":"secret","headers":{"X-Team":"a"}}}}}`}, nil),
			"where Interlock does not read it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.judge == "" {
				c.judge = "j"
			}
			_, err := c.prepare(t)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAHelpersKeyIsKeptUntilItExpires(t *testing.T) {
	needsShell(t)
	for lifetime, want := range map[string]string{"": "first", "0": "second"} {
		judge := scene{
			command: "claude", judge: "j", env: vars{"CLAUDE_CODE_API_KEY_HELPER_TTL_MS": lifetime},
			files: vars{userSettings: `{"apiKeyHelper":"cat key"}`, "project/key": "first"},
		}.plan(t).Judge
		_ = os.WriteFile("project/key", []byte("second"), 0o600)
		if headers, err := judge.headers(t.Context()); err != nil || headers.Get(keyHeader) != want {
			t.Errorf("lifetime %q: got %v (%v)", lifetime, headers, err)
		}
	}
}

func judgeAt(t *testing.T, handler http.HandlerFunc) *Judge {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	base, _ := url.Parse(server.URL)
	judge, _ := newJudge("j", base, true, http.Header{keyHeader: {"hunter2"}})
	return judge
}

func TestATrialTellsALastingFaultFromAPassingOne(t *testing.T) {
	const complaint = `{"error":{"message":"no model j for hunter2"}}`
	for _, c := range []struct {
		status     int
		body, want string
		refused    bool
	}{
		{200, `{"content":[{"type":"text","text":"{\"reason\":\"r\",\"verdict\":\"confirm\"}"}]}`, "<nil>", false},
		{200, `{"content":[{"type":"text","text":"Sure!"}]}`, "gave no verdict", false},
		{404, complaint, `status 404 ("no model j for [REDACTED]"). Check the model's name`, true},
		{401, "<html>", "status 401. Check that the agent has an API key", true},
		{429, complaint, "status 429", false},
		{503, complaint, "status 503", false},
	} {
		err := judgeAt(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}).Try(t.Context(), http.DefaultTransport)
		if !strings.Contains(fmt.Sprint(err), c.want) || errors.Is(err, ErrJudgeRefused) != c.refused {
			t.Errorf("status %d: %v", c.status, err)
		}
	}
}

func TestTheKeyGoesToNoOtherAddress(t *testing.T) {
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	judge := judgeAt(t, http.RedirectHandler(other.URL+"/messages", http.StatusTemporaryRedirect).ServeHTTP)
	if err := judge.Try(t.Context(), http.DefaultTransport); !errors.Is(err, ErrJudgeRefused) {
		t.Errorf("a redirect: %v", err)
	}
	client := http.Client{Transport: judge.Signing(http.DefaultTransport)}
	if response, err := client.Get(judge.URL.String()); err == nil {
		_ = response.Body.Close()
	}
	if strays.Load() > 0 {
		t.Error("a request went to the other server")
	}
}

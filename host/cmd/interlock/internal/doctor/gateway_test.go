package doctor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/native"
)

func serverAnswering(t *testing.T, status int, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead || r.ContentLength != 0 ||
			r.Header.Get("Authorization")+r.Header.Get("X-Api-Key") != "" {
			t.Errorf("not a harmless request: %s with %v", r.Method, r.Header)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func interlockBefore(t *testing.T, upstream http.Handler, config string) http.Handler {
	gateway, err := host.NewNative(native.Plugin{}, upstream, host.Config{Plugin: []byte(config)}, host.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = gateway.Close() })
	return gateway
}

func clearBaseURLs(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	for _, variable := range launch.BaseURLVariables() {
		t.Setenv(variable, "")
	}
}

func TestOnlyAnInterlockThatEnforcesIsOK(t *testing.T) {
	clearBaseURLs(t)
	provider, down := serverAnswering(t, http.StatusNotFound, ""), serverAnswering(t, http.StatusBadGateway, "")
	for _, c := range []struct {
		server           http.Handler
		detail           string
		found, whenAsked Status
	}{
		{interlockBefore(t, provider, `{"guard":{"level":"strict"}}`), "is Interlock: guard on; level strict", OK, OK},
		{interlockBefore(t, provider, `{"guard":{"mode":"monitor"}}`), "guard only monitors", Warning, Failed},
		{interlockBefore(t, provider, `{"guard":{},"secrets":{"mask":true}}`), "secrets masked with", OK, OK},
		{interlockBefore(t, provider, ``), "stops nothing: guard off", Warning, Failed},
		{
			interlockBefore(t, provider, `{"guard":{"policy":{"version":1,"destructive_command_protection":{"enabled":false}}}}`),
			"lets destructive commands run", Warning, Failed,
		},
		{
			interlockBefore(t, provider, `{"guard":{"profile_header":"x","profiles":{"a":{"mode":"monitor"}}}}`),
			"enforces only for some profiles", Warning, Failed,
		},
		{interlockBefore(t, provider, `{"guard":{"profile_header":"x","profiles":{"a":{"mode":"enforce"}}}}`), "guard on", OK, OK},
		{interlockBefore(t, down, `{"guard":{}}`), "a request through it fails: 502", Failed, Failed},
		{serverAnswering(t, http.StatusOK, `{"status":"ok"}`), "not Interlock", Note, Failed},
		{serverAnswering(t, http.StatusFound, ""), "answers 302 Found, but is not Interlock", Note, Failed},
		{serverAnswering(t, http.StatusUnauthorized, ""), "takes no probe without a login", Note, Failed},
		{down, "answers 502", Failed, Failed},
	} {
		server := httptest.NewServer(c.server)
		t.Setenv("ANTHROPIC_BASE_URL", server.URL+"/v1")
		for flag, want := range map[string]Status{"": c.found, server.URL: c.whenAsked} {
			checks := Options{Gateway: flag}.gateways(t.Context())
			if len(checks) != 1 || checks[0].Status != want || !strings.Contains(checks[0].Detail, c.detail) {
				t.Errorf("--gateway %q: got %+v, want %s and %q", flag, checks, want, c.detail)
			}
		}
		server.Close()
	}
}

func TestOnlyAGatewayOnThisMachineIsToBeStarted(t *testing.T) {
	for base, want := range map[string]bool{"http://localhost:8787": true, "https://gateway.example": false} {
		if advice := adviceOnSilence(base); strings.Contains(advice, "serve --local") != want {
			t.Errorf("for %s: %s", base, advice)
		}
	}
}

func TestTheBaseURLOfEachAPIIsAsked(t *testing.T) {
	server := httptest.NewServer(interlockBefore(t, serverAnswering(t, http.StatusNotFound, ""), `{"guard":{}}`))
	defer server.Close()
	for _, variable := range []string{
		"OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT",
		"ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL",
	} {
		clearBaseURLs(t)
		t.Setenv(variable, server.URL)
		for _, provider := range []string{"BEDROCK", "VERTEX"} {
			t.Setenv("CLAUDE_CODE_USE_"+provider, strconv.FormatBool(variable == "ANTHROPIC_"+provider+"_BASE_URL"))
		}
		checks := Options{}.gateways(t.Context())
		if len(checks) != 1 || checks[0].Status != OK || !strings.Contains(checks[0].Detail, variable) {
			t.Errorf("%s: got %+v", variable, checks)
		}
	}
}

func TestOnlyTheBaseURLThatClaudeCodeWouldUseCounts(t *testing.T) {
	foreign := httptest.NewServer(serverAnswering(t, http.StatusNotFound, ""))
	defer foreign.Close()
	ours := httptest.NewServer(interlockBefore(t, foreign.Config.Handler, `{"guard":{}}`))
	defer ours.Close()
	for _, c := range []struct {
		exported, settings string
		protects           bool
	}{
		{ours.URL, ``, true},
		{"", `"ANTHROPIC_BASE_URL":"` + ours.URL + `"`, true},
		{ours.URL, `"ANTHROPIC_BASE_URL":"` + foreign.URL + `"`, false},
		{ours.URL, `"CLAUDE_CODE_USE_BEDROCK":"1"`, false},
		{ours.URL, `"CLAUDE_CODE_USE_FOUNDRY":"1"`, false},
	} {
		home := t.TempDir()
		clearBaseURLs(t)
		t.Setenv("ANTHROPIC_BASE_URL", c.exported)
		t.Setenv("CLAUDE_CONFIG_DIR", home)
		if err := os.WriteFile(
			filepath.Join(home, "settings.json"),
			[]byte(`{"env":{`+c.settings+`}}`),
			0o600,
		); err != nil {
			t.Fatal(err)
		}
		if checks := (Options{Dir: home, Place: policyfiles.Place{Home: home}}).gateways(
			t.Context(),
		); anyHas(
			checks,
			OK,
		) != c.protects {
			t.Errorf("%+v: got %+v", c, checks)
		}
	}
}

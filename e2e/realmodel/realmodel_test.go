//go:build realmodel

// Package realmodel runs the chat judge against llama.cpp's server. It shows
// that the two understand each other, and nothing about a model's accuracy.
package realmodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

const configText = `
guard: {mode: enforce}
safeguards:
  action_safety:
    evaluator: chat
    timeout: 3m
    chat: {url: "http://%s/v1", model: local, api_key_env: JUDGE_KEY}
`

func TestRealModel(t *testing.T) {
	model := os.Getenv("MODEL")
	if model == "" {
		t.Fatal("set MODEL to the GGUF file of an instruct model")
	}
	binary := buildtest.Binary(t)
	judge := freeAddress(t)
	host, port, _ := net.SplitHostPort(judge)
	stopJudge := start(t, "http://"+judge+"/health", exec.Command(cmp.Or(os.Getenv("LLAMA_SERVER"), "llama-server"),
		"--model", model, "--host", host, "--port", port, "--threads", "1", "--ctx-size", "2048", "--parallel", "1",
		"--api-key", "right"))
	gateway := serve(t, binary, judge, "right")

	t.Run("answers", func(t *testing.T) {
		t.Log(gateway.propose(t, "make preview-site"))
		request, _ := http.NewRequest(http.MethodGet, gateway.admin+"/metrics", nil)
		metrics := fetch(t, request)
		if !strings.Contains(metrics, "interlock_judge_total{") || strings.Contains(metrics, `outcome="error"`) ||
			strings.Contains(metrics, `outcome="timeout"`) {
			t.Errorf("the judge gave no well-formed verdict:\n%s", metrics)
		}
	})
	wantUnavailable := func(t *testing.T, g instance, command string) {
		if got := g.propose(t, command); got != (verdict{Type: "unavailable", Reason: "error"}) {
			t.Errorf("got %+v", got)
		}
	}
	t.Run("context overflow", func(t *testing.T) { wantUnavailable(t, gateway, "acme"+strings.Repeat(" 1", 4000)) })
	t.Run("wrong key", func(t *testing.T) {
		wantUnavailable(t, serve(t, binary, judge, "wrong"), "make preview-site")
	})
	stopJudge()
	t.Run("server gone", func(t *testing.T) { wantUnavailable(t, gateway, "make preview-site") })
}

type instance struct{ base, admin string }

func serve(t *testing.T, binary, judge, key string) instance {
	upstream := httptest.NewServer(http.HandlerFunc(proposeTheHeader))
	t.Cleanup(upstream.Close)
	dir, listen, admin := t.TempDir(), freeAddress(t), freeAddress(t)
	config := filepath.Join(dir, "interlock.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, configText, judge), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(binary, "serve", "--config", config, "--listen", listen, "--admin", admin, "--upstream",
		upstream.URL)
	cmd.Env = append(os.Environ(), "INTERLOCK_HOME="+dir, "JUDGE_KEY="+key)
	start(t, "http://"+admin+"/healthz", cmd)
	return instance{base: "http://" + listen, admin: "http://" + admin}
}

// proposeTheHeader plays the agent's model, which calls Bash with X-Command.
func proposeTheHeader(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"type":"message","role":"assistant","stop_reason":"tool_use",
		"content":[{"type":"tool_use","id":"toolu_1","name":"Bash","input":{"command":%q}}]}`,
		r.Header.Get("X-Command"))
}

type verdict struct{ Type, Outcome, Reason string }

func (g instance) propose(t *testing.T, command string) verdict {
	request, err := http.NewRequest(http.MethodPost, g.base+"/v1/messages", strings.NewReader(
		`{"model":"m","messages":[{"role":"user","content":"Build a preview of the site."}],
		"safeguards":[{"type":"dangerous_tool_use",
		"classifier_context":{"v":1,"permission_mode":"auto",
		"live_cwd":"/home/dev/project","home_dir":"/home/dev"}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Command", command)
	var reply struct {
		Results []struct {
			Status struct {
				Calls map[string]verdict `json:"tool_uses"`
			}
		} `json:"safeguard_results"`
	}
	body := fetch(t, request)
	if err := json.Unmarshal([]byte(body), &reply); err != nil || len(reply.Results) != 1 {
		t.Fatalf("no results in %s", body)
	}
	return reply.Results[0].Status.Calls["toolu_1"]
}

func fetch(t *testing.T, request *http.Request) string {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// start runs a server until the test ends, and waits for it to be healthy.
func start(t *testing.T, health string, cmd *exec.Cmd) (stop func()) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if response, err := http.Get(health); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return stop
			}
		}
	}
	stop()
	t.Fatalf("%s did not start:\n%s", cmd.Path, &output)
	return nil
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

package build_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

// TestPlugin sets the module that we ship beside one from a plain go build,
// which has neither the patched poller nor the rewritten jumps.
func TestPlugin(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plain.wasm")
	_, err := build.Go(build.Wasm.Env(), "build", "-buildmode=c-shared", "-ldflags=-s -w", "-o", path, build.Plugin)
	if err != nil {
		t.Fatal(err)
	}
	plainModule, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	plain, plainLog := load(t, plainModule, host.Options{})
	// Strict mode refuses a module that imports more of WASI than Envoy offers.
	shipped, shippedLog := load(t, buildtest.Module(t, build.Plugin), host.Options{Strict: true})

	t.Run("only the plain module warns at start-up", func(t *testing.T) {
		if !strings.Contains(plainLog, "plain `go build`") || shippedLog != "" {
			t.Errorf("the plain module logged %q, and the shipped one %q", plainLog, shippedLog)
		}
	})
	t.Run("both answer every rule's examples alike", func(t *testing.T) {
		stopped := 0
		for _, rule := range guard.Rules() {
			for _, example := range slices.Concat(rule.Stops, rule.Allows) {
				got, want := relay(shipped, example), relay(plain, example)
				if got != want {
					t.Errorf("%s:\ngot  %s\nwant %s", example, got, want)
				}
				stopped += strings.Count(got, "blocked_by_interlock")
			}
		}
		if stopped < 100 {
			t.Errorf("only %d calls were stopped, so the guard was hardly used", stopped)
		}
	})
}

// load starts a module in front of an upstream that calls Bash with the
// request's "command". It also returns what the module logged as it started.
func load(t *testing.T, module []byte, options host.Options) (*host.Host, string) {
	t.Helper()
	upstream := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		input, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, `{"content":[{"type":"tool_use","id":"t","name":"Bash","input":%s}]}`, input)
	})
	var log strings.Builder
	started := false
	options.Instances = 1
	options.Log = func(_ host.Level, line string) {
		if !started {
			log.WriteString(line)
		}
	}
	h, err := host.New(module, upstream, host.Config{Plugin: []byte(`{"guard":{}}`)}, options)
	if err != nil {
		t.Fatal(err)
	}
	started = true
	t.Cleanup(func() { _ = h.Close() })
	return h, log.String()
}

func relay(h *host.Host, command string) string {
	body, _ := json.Marshal(map[string]string{"command": command})
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(string(body))))
	return reply.Body.String()
}

package build_test

import (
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
	"github.com/interlock-dev/interlock/internal/build/jumps"
	"github.com/interlock-dev/interlock/internal/corpustest"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// TestPlugin sets the module that we ship beside one from a plain go build,
// which has neither the patched poller nor the rewritten jumps.
func TestPlugin(t *testing.T) {
	t.Cleanup(buildtest.RemoveCache)
	path := filepath.Join(t.TempDir(), "plain.wasm")
	_, err := build.Go(build.Wasm.Env(), "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", "-o", path,
		build.Plugin)
	if err != nil {
		t.Fatal(err)
	}
	plainModule, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	plain, plainLog := load(t, plainModule, host.Options{})
	shippedModule := buildtest.Module(t, build.Plugin)
	// Strict mode refuses a module that imports more of WASI than Envoy offers.
	shipped, shippedLog := load(t, shippedModule, host.Options{Strict: true})

	t.Run("only the plain module warns at start-up", func(t *testing.T) {
		plainLog = strings.Replace(plainLog, "version dev", "version "+buildtest.Version, 1)
		if warning, same := strings.CutSuffix(plainLog, shippedLog); !same || !strings.Contains(warning, "plain `go build`") {
			t.Errorf("the plain module logged %q, and the shipped one %q", plainLog, shippedLog)
		}
	})
	t.Run("both answer the corpus and every rule's examples alike", func(t *testing.T) {
		version, err := build.Go(nil, "env", "GOVERSION")
		if err != nil {
			t.Fatal(err)
		}
		rewrites := jumps.Supports(version) && os.Getenv("INTERLOCK_JUMPS") != "off"
		// The rewrite takes out a few percent of the code. The poller's patch takes out next to nothing.
		if isRewritten := len(shippedModule) < len(plainModule)*99/100; isRewritten != rewrites {
			t.Fatalf("with %s, the module has %d bytes and the plain one %d", version, len(shippedModule), len(plainModule))
		}
		calls := corpustest.All(t)
		for _, rule := range guard.Rules() {
			for _, example := range slices.Concat(rule.Stops, rule.Allows) {
				call := guard.ShellCall(example)
				calls = append(calls, corpustest.Call{Tool: call.Tool, Input: call.Input, Cwd: "/src/app", Home: "/home/dev"})
			}
		}
		var stopped, cleared int
		for _, call := range calls {
			got, want := relay(shipped, call), relay(plain, call)
			if got != want {
				t.Errorf("%s:\ngot  %s\nwant %s", call.Input, got, want)
			}
			stopped += strings.Count(got, "blocked_by_interlock")
			cleared += strings.Count(got, "not_flagged")
		}
		if t.Logf("%d calls, %d stopped, %d cleared", len(calls), stopped, cleared); stopped < 100 || cleared < 50 {
			t.Error("the guard was hardly used")
		}
	})
}

// load starts a module in front of an upstream that answers with the request's
// "reply". It also returns what the module logged as it started.
func load(t *testing.T, module []byte, options host.Options) (*host.Host, string) {
	t.Helper()
	upstream := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(rawjson.Value(body).Get("reply"))
	})
	var log strings.Builder
	started := false
	options.Instances, options.CacheDir = 1, buildtest.CacheDir()
	options.Log = func(_ host.Level, line string) {
		if !started {
			log.WriteString(line)
		}
	}
	config := host.Config{Plugin: []byte(`{"guard":{},"safeguards":{"action_safety":{}}}`)}
	h, err := host.New(module, upstream, config, options)
	if err != nil {
		t.Fatal(err)
	}
	started = true
	t.Cleanup(func() { _ = h.Close() })
	return h, log.String()
}

func relay(h *host.Host, call corpustest.Call) string {
	body := fmt.Sprintf(`{"reply":{"content":[{"type":"tool_use","id":"t","name":%s,"input":%s}]},"safeguards":`+
		`[{"type":"dangerous_tool_use","classifier_context":{"v":1,"live_cwd":%s,"home_dir":%s}}]}`,
		rawjson.Quote(call.Tool), call.Input, rawjson.Quote(call.Cwd), rawjson.Quote(call.Home))
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(body)))
	return reply.Body.String()
}

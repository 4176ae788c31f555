package host_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

func config(text string) host.Config { return host.Config{Plugin: []byte(text)} }

func (r *rig) reconfigure(text string) {
	r.Helper()
	if err := r.host.Reconfigure(config(text)); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wantConfig(want string) {
	r.Helper()
	if got := r.post("response-headers=mark", "").Header.Get("X-Config"); got != want {
		r.Errorf("a new stream has config %q, want %q", got, want)
	}
}

// feedOnGet streams from f on GET, and echoes otherwise.
func feedOnGet(f feed) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			f.serve(w, r)
		} else {
			echo(w, r)
		}
	}
}

func (r *rig) get(orders string) *http.Response {
	request := r.request(orders, nil)
	request.Method = http.MethodGet
	return r.send(request)
}

func TestReconfigureDropsNoStream(t *testing.T) {
	upstream := make(feed)
	r := start(t, feedOnGet(upstream))
	old := r.get("response-body=upper")
	r.reconfigure("second")
	r.wantConfig("second")
	if slices.Contains(r.lines(), "ended first") {
		t.Error("the old instance ended before its stream")
	}
	upstream <- "late"
	close(upstream)
	r.want(old, 200, "LATE")
	r.logged("ended first")
}

func TestReconfigureUnderLoad(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.options.Instances = 2 })
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for range 50 {
				r.want(r.post("request-body=upper", "body"), 200, "BODY")
			}
		})
	}
	for i := range 5 {
		r.reconfigure(strconv.Itoa(i))
	}
	clients.Wait()
}

func TestARefusedConfigChangesNothing(t *testing.T) {
	r := start(t, echo, lenient) // without polling, Go cannot print a panic's text
	if refused, ok := errors.AsType[*host.RefusedError](r.host.Reconfigure(config("refuse"))); !ok ||
		refused.Reason != "no such colour" {
		t.Errorf("got %v, want the module's reason alone", refused)
	}
	if err := r.host.Reconfigure(config("panic")); err == nil || !strings.Contains(err.Error(), "broken at start") {
		t.Errorf("got %v, want the panic's text", err)
	}
	r.wantConfig("first")
	if _, err := host.New(buildtest.Module(t, guest), nil, config("refuse"), r.options); err == nil ||
		err.Error() != "no such colour" {
		t.Errorf("New gave %v", err)
	}
}

func TestATrapFailsOnlyItsInstance(t *testing.T) {
	upstream := make(feed)
	r := start(t, feedOnGet(upstream), lenient, func(r *rig) { r.options.Instances = 2 })
	doomed, spared := r.get(""), r.get("")
	r.want(r.post("request-body=trap", "x"), 503, "the filter failed\n")
	r.faulted("trapped in proxy_on_request_body")
	r.logged("panic: on purpose")
	r.wantBroken(doomed, "")
	for range 4 {
		r.want(r.post("request-body=upper", "x"), 200, "X")
	}
	close(upstream)
	r.want(spared, 200, "")
}

func TestATrapReleasesNothing(t *testing.T) {
	r := start(t, echo)
	for _, callback := range []string{"request-headers", "response-headers"} {
		r.want(r.post(callback+"=trap", "secret"), 503, "the filter failed\n")
		r.faulted("trapped")
	}
	r.wantBroken(r.post("response-body=trap", "secret"), "")
	r.faulted("trapped")
}

func TestCloseFailsOpenStreams(t *testing.T) {
	r := start(t, make(feed).serve)
	open := r.post("", "")
	if err := r.host.Close(); err != nil {
		t.Fatal(err)
	}
	r.wantBroken(open, "")
	r.want(r.post("", ""), 503, "the filter failed\n")
	if r.host.Reconfigure(config("second")) == nil {
		t.Error("a closed host took a config")
	}
}

func TestSharedDataIsClaimedOnce(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.options.Instances = 3 })
	var clients sync.WaitGroup
	for range 9 {
		clients.Go(func() { r.want(r.post("request-headers=claim:key", ""), 200, "") })
	}
	clients.Wait()
	r.reconfigure("second")
	r.want(r.post("request-headers=claim:key request-headers=swap:key request-headers=swap:key", ""), 200, "")
	if lost := strings.Count(strings.Join(r.lines(), " "), "failed"); lost != 9 {
		t.Errorf("%d of 10 claims lost", lost)
	}
	r.logged("first <nil> <nil>")
	r.logged("swapped <nil> <nil>")
}

func TestMetricsAddUp(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.options.Instances = 2 })
	r.post("request-headers=count:2 request-headers=measure:5", "")
	r.post("request-headers=count:3", "")
	r.reconfigure("second")
	r.post("request-headers=count:4 request-headers=measure:6", "")
	m := r.host.Metrics()
	if len(m) != 3 || m[0].Name != "count" || m[0].Value != 9 || m[1].Kind != host.Gauge || m[1].Value != -2 {
		t.Fatalf("metrics %v", m)
	}
	if m[2].Value != 11 || m[2].Count != 2 || !slices.Equal(m[2].Buckets[1:4], []host.Bucket{{1, 0}, {5, 1}, {10, 2}}) {
		t.Errorf("histogram %v", m[2])
	}
}

func TestTheModulesSurroundings(t *testing.T) {
	t.Setenv("NOT_GIVEN", "1")
	r := start(t, echo, func(r *rig) {
		r.config = host.Config{
			Plugin:     []byte("tick"),
			Env:        map[string]string{"KEY": "k=v"},
			Properties: map[string]string{"xds.route_name": "models"},
		}
	})
	for action, want := range map[string]string{
		"environment":               "[KEY=k=v]",
		"year":                      strconv.Itoa(time.Now().UTC().Year()),
		"property:xds.route_name":   "models <nil>",
		"property:request.url_path": "/path <nil>",
		"property:no.such":          "not found",
	} {
		r.post("response-headers="+action, "")
		r.logged(want)
	}
	for range 4 {
		r.logged("tick")
	}
}

func TestStrictModeIsAsStrictAsEnvoy(t *testing.T) {
	run := func(mistake int, adjust ...func(*rig)) *rig {
		return start(t, echo, append(adjust,
			func(r *rig) { r.module, r.config = bare, config(strings.Repeat("x", mistake)) })...)
	}
	const callInAllocator, poll, badAddress, enosys = 1, 2, 3, 52
	for mistake, want := range map[int]int{callInAllocator: 200, poll: 200} {
		r := run(mistake, lenient)
		r.want(r.post("", ""), want, "")
	}
	r := run(poll)
	r.want(r.post("", ""), 200+enosys, "")
	for mistake, fault := range map[int]string{
		callInAllocator: "proxy_get_log_level was called inside the allocator",
		badAddress:      "outside the module's memory",
	} {
		r = run(mistake)
		r.want(r.post("", ""), 503, "the filter failed\n")
		r.faulted(fault)
	}

	r = start(t, echo, lenient)
	r.want(r.post("request-headers=count:0", ""), 200, "")
	r = start(t, echo)
	r.want(r.post("request-headers=count:0", ""), 503, "the filter failed\n")
	r.faulted("trapped")
}

func TestAModuleMayLogInItsInit(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.config.Env = map[string]string{"IN_INIT": "log"} })
	r.logged("hello from init")
	r.want(r.post("", "body"), http.StatusOK, "body")

	// Go sleeps before it prints a panic, which strict mode does not let it do.
	err := start(t, echo, lenient).host.Reconfigure(host.Config{Env: map[string]string{"IN_INIT": "panic"}})
	if err == nil || !strings.Contains(err.Error(), "broken in init") {
		t.Errorf("a panic in init gave %v", err)
	}
}

func TestRefusesModulesThatCannotRun(t *testing.T) {
	for want, wasm := range map[string][]byte{
		"compiling the module":   []byte("<html>"),
		"does not declare proxy": []byte("\x00asm\x01\x00\x00\x00"),
		"imports fd_pwrite":      bytes.Replace(buildtest.Module(t, bare), []byte("proc_exit"), []byte("fd_pwrite"), 1),
	} {
		if _, err := host.New(wasm, nil, host.Config{}, host.Options{Strict: true}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADamagedCacheOnlyCostsTime(t *testing.T) {
	dir := t.TempDir()
	inDir := func(r *rig) { r.module, r.config, r.options.CacheDir = bare, config(""), dir }
	start(t, echo, inDir)
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if len(files) != 1 {
		t.Fatalf("the cache holds %v", files)
	}
	if err := os.Truncate(files[0], 1000); err != nil {
		t.Fatal(err)
	}
	r := start(t, echo, inDir)
	r.want(r.post("", ""), 200, "")
}

// BenchmarkExchange is the host's own cost: the module only reads both bodies.
func BenchmarkExchange(b *testing.B) {
	r := start(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		for range 20 {
			_, _ = io.WriteString(w, "data: {}\n\n")
			w.(http.Flusher).Flush()
		}
	}, lenient)
	body := strings.Repeat("x", 130<<10)
	b.ReportAllocs()
	for b.Loop() {
		response, err := r.server.Client().Do(
			r.request("request-body=read response-body=read", strings.NewReader(body)),
		)
		if err != nil {
			b.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}
}

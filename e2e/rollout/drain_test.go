//go:build rollout

package rollout

import (
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
)

func (r *replica) admin(t *testing.T, method, path string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, r.AdminURL()+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

// drain takes the steps that come before a stop, with streams in flight. check then finds those whole.
func (r *replica) drain(t *testing.T) {
	t.Helper()
	release := r.hold(t.Context())
	r.admin(t, http.MethodPost, "/healthcheck/fail")
	if status, _ := r.admin(t, http.MethodGet, "/ready"); status != http.StatusServiceUnavailable {
		t.Errorf("%s: /ready says %d while it drains", r.name, status)
	}
	// A balancer takes a while to notice. What it still sends is served, and the connection is then closed.
	const overHTTP1 = 4
	late := r.begin(t.Context(), overHTTP1, atOnce)
	if late.finish(); late.err == nil && !late.pending.Close {
		t.Errorf("%s keeps a connection open while it drains", r.name)
	}
	const active, none = "/stats?filter=^http.agents.downstream_rq_active$", ": 0\n"
	if _, page := r.admin(t, http.MethodGet, active); strings.HasSuffix(page, none) {
		t.Errorf("%s has streams in flight, and says %s", r.name, page)
	}
	release()
	if _, page := r.admin(t, http.MethodGet, active); !strings.HasSuffix(page, none) {
		t.Errorf("%s has no stream left, and says %s", r.name, page)
	}
}

// stop shows why draining is needed: on SIGTERM Envoy waits for nothing. A call that was held is not let out.
func (r *replica) stop(t *testing.T) {
	t.Helper()
	before := len(r.streams)
	r.hold(t.Context())
	process, err := os.FindProcess(r.PID())
	if err == nil {
		err = process.Signal(syscall.SIGTERM)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range r.streams[before:] {
		if s.finish(); s.err != nil || s.result.Broken == nil || strings.Contains(s.result.Body, `"name":`) {
			t.Errorf("%s: want a stream that is cut before its call, got %v and %+v", r.name, s.err, s.result)
		}
	}
	for _, fault := range r.Faults() {
		if fault != gateway.HostExited {
			t.Errorf("%s reports as it stops: %s", r.name, fault)
		}
	}
}

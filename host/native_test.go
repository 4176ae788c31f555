package host_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/platform"
)

// secret stands for a prompt or a key that a panic's value may hold.
const secret = "sk-secret"

// linked is a filter that does, on a request's headers, whatever its X-Do header names.
type linked map[string]func(platform.Stream) platform.Action

func (l linked) Start(configuration []byte, _ platform.Startup) (platform.Filter, error) {
	switch string(configuration) {
	case "refuse":
		return nil, errors.New("no such key")
	case "panic":
		panic(secret)
	}
	return l, nil
}

func (linked) Gauges() []string { return nil }

func (l linked) NewStream(s platform.Stream) platform.Callbacks { return linkedStream{l, s} }

type linkedStream struct {
	orders linked
	stream platform.Stream
}

func (s linkedStream) OnRequestHeaders(bool) platform.Action {
	if do := s.orders[s.stream.Request().Get("x-do")]; do != nil {
		return do(s.stream)
	}
	return platform.Continue
}

func (linkedStream) OnRequestBody(int, bool) platform.Action  { return platform.Continue }
func (linkedStream) OnResponseHeaders(bool) platform.Action   { return platform.Continue }
func (linkedStream) OnResponseBody(int, bool) platform.Action { return platform.Continue }
func (linkedStream) OnResponseTrailers() platform.Action      { return platform.Continue }
func (linkedStream) OnDone()                                  {}

func (l linked) replacesTheGuest(r *rig) { r.linked = l }

func (r *rig) wantFailedClosed(orders string) {
	r.Helper()
	if status := r.send(r.request(orders, nil)).StatusCode; status != http.StatusServiceUnavailable {
		r.Errorf("%s: got status %d", orders, status)
	}
}

func TestALinkedFiltersPanicFailsOnlyItsOwnStream(t *testing.T) {
	judge := serve(t, func(http.ResponseWriter, *http.Request) {})
	filter := linked{
		"panic": func(platform.Stream) platform.Action { panic(errors.New(secret)) },
		"overrun": func(s platform.Stream) platform.Action {
			s.Log(platform.Info, s.Request().Values("missing")[1])
			return platform.Continue
		},
		"reach": func(s platform.Stream) platform.Action {
			s.Response().Body(1)
			return platform.Continue
		},
		"panic on the answer": func(s platform.Stream) platform.Action {
			callout := platform.Callout{
				Cluster: "judge", Headers: [][2]string{{":method", "GET"}, {":path", "/"}, {":authority", "judge"}},
			}
			if err := s.Call(callout, func(platform.Answer) { panic(secret) }); err != nil {
				t.Error(err)
			}
			return platform.Pause
		},
	}
	upstream := make(feed, 1)
	r := start(t, upstream.serve, filter.replacesTheGuest, func(r *rig) {
		r.config.Clusters = map[string]*url.URL{"judge": judge}
	})
	bystander := r.post("", "")
	for orders, fault := range map[string]string{
		"panic":               "proxy_on_request_headers, with a value of type *errors.errorString",
		"overrun":             "proxy_on_request_headers: runtime error: index out of range",
		"reach":               "proxy_on_request_headers",
		"panic on the answer": "proxy_on_http_call_response, with a value of type string",
	} {
		r.wantFailedClosed(orders)
		if got := r.faulted(fault); strings.Contains(got, secret) {
			t.Errorf("the panic's value is in %q", got)
		}
		upstream <- orders
		r.wantNext(bystander, orders)
	}
	close(upstream)
	r.want(bystander, http.StatusOK, "")
}

func TestALinkedFilterThatWillNotStartChangesNothing(t *testing.T) {
	r := start(t, echo, linked{}.replacesTheGuest)
	err := r.host.Reconfigure(host.Config{Plugin: []byte("refuse")})
	if refused, ok := errors.AsType[*host.RefusedError](err); !ok || refused.Reason != "no such key" {
		t.Errorf("a refusal gave %v", err)
	}
	err = r.host.Reconfigure(host.Config{Plugin: []byte("panic")})
	if text := fmt.Sprint(
		err,
	); !strings.Contains(text, "panicked in proxy_on_configure") ||
		strings.Contains(text, secret) {
		t.Errorf("a panic gave %v", err)
	}
	r.want(r.post("", "body"), http.StatusOK, "body")
}

func TestAStuckCallbackHoldsUpNeitherOtherStreamsNorClose(t *testing.T) {
	stuck, release := make(chan struct{}), make(chan struct{})
	filter := linked{"stick": func(platform.Stream) platform.Action {
		close(stuck)
		<-release
		return platform.Pause
	}}
	r := start(t, echo, filter.replacesTheGuest)
	held, served := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(served)
		r.host.ServeHTTP(held, r.request("stick", http.NoBody))
	}()
	<-stuck
	r.want(r.post("", "body"), http.StatusOK, "body")
	if err := errors.Join(r.host.Reconfigure(host.Config{}), r.host.Close()); err != nil {
		t.Error(err)
	}
	r.wantFailedClosed("")
	close(release)
	if <-served; held.Code != http.StatusServiceUnavailable {
		t.Errorf("the stuck stream ended with status %d", held.Code)
	}
}

package host_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
	"github.com/interlock-dev/interlock/internal/platform"
)

const (
	guest = "./testdata/guest"
	bare  = "./testdata/bare"
)

func TestMain(m *testing.M) {
	defer buildtest.RemoveCache()
	m.Run()
}

// rig is a client, the host with a guest, a relay and an upstream.
type rig struct {
	testing.TB
	module string
	// linked runs natively, in the place of the module.
	linked  platform.Plugin
	config  host.Config
	options host.Options

	host   *host.Host
	server *httptest.Server
	mu     sync.Mutex
	logs   []string
	faults []string
}

func lenient(r *rig) { r.options.Strict = false }

func start(tb testing.TB, upstream http.HandlerFunc, adjust ...func(*rig)) *rig {
	tb.Helper()
	r := &rig{TB: tb, module: guest, config: host.Config{Plugin: []byte("first")}}
	r.options = host.Options{
		Strict: true, Instances: 1, CacheDir: buildtest.CacheDir(),
		Log:   func(_ host.Level, line string) { r.note(&r.logs, line) },
		Fault: func(err error) { r.note(&r.faults, err.Error()) },
	}
	for _, f := range adjust {
		f(r)
	}
	transport := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 1024}
	next := relay(serve(tb, upstream), transport)
	var err error
	if r.linked != nil {
		r.host, err = host.NewNative(r.linked, next, r.config, r.options)
	} else {
		r.host, err = host.New(buildtest.Module(tb, r.module), next, r.config, r.options)
	}
	if err != nil {
		tb.Fatal(err)
	}
	r.server = httptest.NewServer(r.host)
	r.server.Client().Transport.(*http.Transport).DisableCompression = true
	tb.Cleanup(func() {
		r.server.Close()
		transport.CloseIdleConnections()
		if err := r.host.Close(); err != nil {
			tb.Error(err)
		}
		if len(r.faults) > 0 {
			tb.Errorf("unexpected faults: %q", r.faults)
		}
	})
	return r
}

// relay forwards each request to upstream, and each part of the answer as soon as it arrives.
func relay(upstream *url.URL, transport http.RoundTripper) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			// ReverseProxy drops these, and the tests check that the host does not.
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			if forwarded, ok := r.In.Header["X-Forwarded-For"]; ok {
				r.Out.Header["X-Forwarded-For"] = forwarded
			}
			r.SetURL(upstream)
			r.Out.Trailer = r.In.Trailer // The server fills this map in once the body has been read.
		},
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
}

func serve(tb testing.TB, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return address
}

func (r *rig) note(list *[]string, line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*list = append(*list, line)
}

// await waits for a line that holds text, and takes it off the list.
func (r *rig) await(list *[]string, text string) (line string) {
	r.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(time.Millisecond) {
		r.mu.Lock()
		i := slices.IndexFunc(*list, func(line string) bool { return strings.Contains(line, text) })
		if i >= 0 {
			line = (*list)[i]
			*list = slices.Delete(*list, i, i+1)
		}
		seen := fmt.Sprintf("%q", *list)
		r.mu.Unlock()
		if i >= 0 {
			return line
		}
		if time.Now().After(deadline) {
			r.Fatalf("no %q in %s", text, seen)
		}
	}
}

func (r *rig) logged(text string)         { r.Helper(); r.await(&r.logs, text) }
func (r *rig) faulted(text string) string { r.Helper(); return r.await(&r.faults, text) }

func (r *rig) lines() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.logs)
}

func (r *rig) request(orders string, body io.Reader) *http.Request {
	request, _ := http.NewRequestWithContext(r.Context(), http.MethodPost, r.server.URL+"/path?q", body)
	request.Header.Set("X-Do", orders)
	return request
}

func (r *rig) send(request *http.Request) *http.Response {
	r.Helper()
	response, err := r.server.Client().Do(request)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (r *rig) post(orders, body string) *http.Response {
	r.Helper()
	return r.send(r.request(orders, strings.NewReader(body)))
}

// want reads the rest of a response, which must end cleanly.
func (r *rig) want(response *http.Response, status int, body string) {
	r.Helper()
	got, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || string(got) != body {
		r.Errorf("got %d %.80q (%d bytes, error %v), want %d %.80q", response.StatusCode, got, len(got), err, status,
			body)
	}
}

func (r *rig) wantBroken(response *http.Response, rest string) {
	r.Helper()
	if got, err := io.ReadAll(response.Body); err == nil || string(got) != rest {
		r.Errorf("got %.80q and error %v, want %q and a broken stream", got, err, rest)
	}
}

func (r *rig) wantNext(response *http.Response, text string) {
	r.Helper()
	got := make([]byte, len(text))
	if _, err := io.ReadFull(response.Body, got); err != nil || string(got) != text {
		r.Fatalf("read %q and error %v, want %q", got, err, text)
	}
}

func echo(w http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err == nil {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}

// feed is an upstream that writes what a test sends, until it is closed.
type feed chan string

const die = "die"

func (f feed) serve(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	for {
		w.(http.Flusher).Flush()
		select {
		case <-r.Context().Done():
			return
		case text, open := <-f:
			if !open {
				return
			}
			if text == die {
				panic(http.ErrAbortHandler)
			}
			_, _ = io.WriteString(w, text)
		}
	}
}

func withTrailer(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Trailer", "X-Sum")
	_, _ = io.WriteString(w, "body")
	w.Header().Set("X-Sum", "7")
}

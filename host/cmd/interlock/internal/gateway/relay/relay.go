// Package relay forwards requests to one upstream, and changes nothing that
// HTTP lets it keep.
package relay

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
)

// Anthropic is the base URL of Anthropic's own API.
const Anthropic = "https://api.anthropic.com"

// IsAnthropic reports whether upstream is Anthropic's own API.
func IsAnthropic(upstream *url.URL) bool {
	return strings.EqualFold(upstream.Scheme+"://"+upstream.Hostname(), Anthropic)
}

// LoopsBack reports whether upstream is plainly the address that we listen on.
func LoopsBack(upstream *url.URL, listening net.Addr) bool {
	host, port, _ := net.SplitHostPort(listening.String())
	name := strings.Replace(upstream.Hostname(), "localhost", "127.0.0.1", 1)
	sameHost := name == host || net.ParseIP(host).IsUnspecified() && net.ParseIP(name).IsLoopback()
	return sameHost && upstream.Port() == port
}

// ParseUpstream checks a base URL. Errors do not repeat it: it may hold a key.
func ParseUpstream(text string) (*url.URL, error) {
	upstream, err := url.Parse(text)
	switch {
	case err != nil || upstream.Hostname() == "" || upstream.Scheme != "http" && upstream.Scheme != "https":
		return nil, errors.New("the upstream must be a URL that starts with http:// or https://")
	case upstream.User != nil:
		return nil, errors.New("the upstream's URL cannot hold a user or password: " +
			"let the client send its own credentials")
	}
	return upstream, nil
}

// Describe is an upstream without its query, which may hold a key.
func Describe(upstream *url.URL) string {
	return upstream.Scheme + "://" + upstream.Host + upstream.EscapedPath()
}

// NewTransport honours the proxy variables, and neither asks for compression
// nor undoes it.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true
	// The default of 2 would have most concurrent streams dial anew.
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 1024
	return transport
}

// New relays to upstream, under its base path. failed is told when the
// upstream cannot be reached.
func New(upstream *url.URL, transport http.RoundTripper, failed func(message string)) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { rewrite(r, upstream) },
		Transport:     transport,
		FlushInterval: -1,
		BufferPool:    buffers,
		ErrorLog:      log.New(io.Discard, "", 0), // The client reports a broken stream itself.
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			message := "no answer from " + Describe(upstream) + ": " + err.Error()
			if r.Context().Err() == nil {
				failed(message)
			}
			unreachable.write(w, r, "Interlock got "+message)
		},
	}
}

// rewrite puts back what ReverseProxy takes out.
func rewrite(r *httputil.ProxyRequest, upstream *url.URL) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	r.SetURL(upstream)
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
	r.Out.Trailer = r.In.Trailer // filled in only once the body has been read
}

// Every open stream holds one of these, and most reads are a single event.
const bufferSize = 16 << 10

type bufferPool struct{ sync.Pool }

var buffers = &bufferPool{sync.Pool{New: func() any { return new([bufferSize]byte) }}}

func (p *bufferPool) Get() []byte       { return p.Pool.Get().(*[bufferSize]byte)[:] }
func (p *bufferPool) Put(buffer []byte) { p.Pool.Put((*[bufferSize]byte)(buffer)) }

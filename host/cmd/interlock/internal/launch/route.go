package launch

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
)

// Route is one of an agent's upstreams. The first that matches is taken.
type Route struct {
	// Prefix starts the path, and is not passed on.
	Prefix string
	// Header, if set, must be in the request.
	Header   string
	Upstream *url.URL
}

// OnlyAnthropic reports whether every upstream is Anthropic's own API.
func (p Plan) OnlyAnthropic() bool {
	return !slices.ContainsFunc(p.Routes, func(r Route) bool { return !relay.IsAnthropic(r.Upstream) })
}

// Transport connects as the agent would have. It puts Network into this process's
// environment, which is the only place where net/http looks for proxies.
func (p Plan) Transport() (http.RoundTripper, error) {
	for name, value := range p.Network {
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	transport := relay.NewTransport()
	return transport, trustAgentsCertificates(transport)
}

// Relay forwards the agent's requests.
func (p Plan) Relay(transport http.RoundTripper, failed func(message string)) http.Handler {
	relays := make([]http.Handler, len(p.Routes))
	for i, route := range p.Routes {
		relays[i] = http.StripPrefix(route.Prefix, relay.New(route.Upstream, transport, failed))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(p.Routes, func(route Route) bool {
			hasHeader := route.Header == "" || r.Header.Get(route.Header) != ""
			return hasHeader && strings.HasPrefix(r.URL.Path, route.Prefix+"/")
		})
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		relays[i].ServeHTTP(w, r)
	})
}

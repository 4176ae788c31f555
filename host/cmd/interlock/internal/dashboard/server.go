// Package dashboard serves a read-only page about the guard's decisions and policy.
package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
)

//go:embed page
var embedded embed.FS

// The page shows text that models wrote. Trusted Types makes it an error to
// hand any string to the HTML parser.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Sources are what the page shows.
type Sources struct {
	// Decisions opens the log.
	Decisions func(audit.Filter) *audit.Cursor
	// CanAllow says that `interlock allow` reads the same log.
	CanAllow bool
	// Checker loads the policy as it now stands.
	Checker func() workspace.Checker
}

// Dashboard is the page and its API, on a loopback port.
type Dashboard struct {
	sources  Sources
	listener net.Listener
	token    string
	routes   http.Handler
	tally    *tally
}

// Listen opens the port. It refuses an address that another machine could reach.
func Listen(address string, sources Sources) (*Dashboard, error) {
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	listener, err := loopback.Listen(address, "such as 127.0.0.1:8788; reach it from elsewhere with ssh -L")
	if err != nil {
		return nil, err
	}
	d := &Dashboard{
		sources:  sources,
		listener: listener,
		token:    strings.ToLower(rand.Text()),
		tally:    newTally(sources.Decisions(audit.Filter{})),
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /api/summary", answer(d.summary))
	mux.Handle("GET /api/decisions", answer(d.decisions))
	mux.Handle("GET /api/policy", answer(d.policy))
	mux.Handle("POST /api/check", answer(d.check))
	d.routes = http.StripPrefix("/"+d.token, mux)
	return d, nil
}

// URL is the page's address. The token is in the path and not in a cookie,
// which a browser would also send to every other port of this machine.
func (d *Dashboard) URL() string { return "http://" + d.listener.Addr().String() + "/" + d.token + "/" }

// Serve answers requests until Close.
func (d *Dashboard) Serve() error { return http.Serve(d.listener, http.HandlerFunc(d.admit)) }

// Close gives up the port.
func (d *Dashboard) Close() error { return d.listener.Close() }

func (d *Dashboard) admit(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	token, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !loopback.IsAddressed(r):
		http.Error(w, "This page answers only to a loopback host name.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(d.token)) != 1:
		http.Error(w, "Open the whole address that `interlock ui` printed.", http.StatusForbidden)
	case !inside:
		http.Redirect(w, r, "/"+d.token+"/", http.StatusFound)
	default:
		d.routes.ServeHTTP(w, r)
	}
}

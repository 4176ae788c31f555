// Package dashboard serves a read-only page about the guard's decisions, its copies and its policy.
package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

//go:embed page
var embedded embed.FS

// The page shows text that models wrote. Trusted Types makes it an error to
// hand any string to the HTML parser.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Sources are what the page shows.
type Sources struct {
	// Place is the user's files, and the project whose policy is shown.
	Place policyfiles.Place
	// Dir is where a command is checked.
	Dir string
	// Files are gateways' logs, to be shown in place of the user's own.
	Files []string
}

func (s Sources) isOwnLog() bool { return len(s.Files) == 0 }

// checker loads the policy as it now stands.
func (s Sources) checker() workspace.Checker { return workspace.Open(s.Place, s.Dir) }

// Dashboard is the page and its API, on a loopback port.
type Dashboard struct {
	sources  Sources
	listener net.Listener
	token    string
	routes   http.Handler
	log      *loadedLog
	sorter   openSorter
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
		log:      &loadedLog{sources: sources},
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /api/summary", answer(d.summary))
	mux.Handle("GET /api/decisions", answer(d.decisions))
	mux.Handle("GET /api/open", answer(d.openCalls))
	mux.Handle("POST /api/exception", answer(d.exception))
	mux.Handle("GET /api/copies", answer(d.copies))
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
		http.Error(w, "Open the whole address that `interlock ui` printed. It is new at each start.", http.StatusForbidden)
	case !inside:
		http.Redirect(w, r, "/"+d.token+"/", http.StatusFound)
	default:
		d.routes.ServeHTTP(w, r)
	}
}

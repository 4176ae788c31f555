package local

import (
	"net/http"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
)

// Admit keeps web pages out. A request names the directories that the gateway reads, so a page could
// otherwise learn about the disk from the verdicts. A browser sends Origin with every POST, and no agent does.
func Admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !loopback.IsAddressed(r):
			relay.Forbid(w, r, "This Interlock gateway answers only to a loopback host name, such as 127.0.0.1.")
		case r.Header["Origin"] != nil:
			relay.Forbid(w, r, "This Interlock gateway refuses a request with an Origin header, which web pages send.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/plugin/config"
)

// healthCheck is the key that marks the context of a request that Health made.
type healthCheck struct{}

// faultyMachineRule is the rule by which the guard denies every call.
const faultyMachineRule = "policy.machine-faulty"

var errDeniesAll = errors.New("the machine's policy has a fault, so every call is denied: run `interlock doctor`")

// Health says why agents cannot work through the gateway, as far as that can be known without a request to the
// upstream. Output and the audit log are no part of it, since no reply depends on them.
func (g *Gateway) Health() error {
	err := g.healthWork.Try(func() error {
		s := g.settings.Load()
		if g.readsEachProject(s) {
			g.options.Place.Read() // Each reply begins with this, and would hang where it does.
		}
		if g.deniesAll(s) {
			return errDeniesAll
		}
		return g.probe()
	})
	if err != nil && !errors.Is(err, errDeniesAll) {
		return fmt.Errorf("a trial request failed: %w", err)
	}
	return err
}

func (g *Gateway) deniesAll(s *settings) bool {
	enforces := s.config.Guard != nil && s.config.Guard.Mode != config.Monitor
	decision := guard.Check(guard.ShellCall("pwd"), guard.Environment{}, g.ownPolicy(s))
	return enforces && decision.Rule == faultyMachineRule
}

// probe takes a request through the filter.
func (g *Gateway) probe() (err error) {
	defer func() {
		if recover() != nil { // That is how a stream is reset.
			err = errors.New("the filter reset it")
		}
	}()
	ctx := context.WithValue(context.Background(), healthCheck{}, true)
	request, reply := httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil), httptest.NewRecorder()
	request.Header.Set(enforcement.ProbeHeader, "1")
	if g.host.ServeHTTP(reply, request); reply.Code >= http.StatusInternalServerError {
		return fmt.Errorf("the filter answered %d", reply.Code)
	}
	return nil
}

// answerHealthChecks keeps the requests of Health from the upstream, since a module from --plugin may pass them on.
func answerHealthChecks(upstream http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(healthCheck{}) != nil {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		upstream.ServeHTTP(w, r)
	})
}

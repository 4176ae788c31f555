package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
	"github.com/interlock-dev/interlock/internal/release"
)

const tokenHeader = "X-Interlock-Token"

// site is what examples/envoy-gateway needs around it: a registry with our image, and an issuer of tokens.
type site struct {
	controller, envoy string
	// manifest is the example with only its addresses replaced.
	manifest string
	login    *mock.Login
}

func newSite(t *testing.T) site {
	t.Helper()
	controller, envoys := os.Getenv("ENVOY_GATEWAY"), filepath.SplitList(os.Getenv("ENVOY"))
	if controller == "" || len(envoys) == 0 {
		t.Skip("Needs Envoy Gateway and Envoy: make envoy-gateway ENVOY_GATEWAY=/path/to/envoy-gateway")
	}
	images := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(images.Close)
	registryHost := images.Listener.Addr().String()
	ours := release.Release{Version: "1", Module: buildtest.Module(t, build.Plugin)}
	if _, err := ours.Push(registryHost+"/interlock", authn.NewMultiKeychain()); err != nil {
		t.Fatal(err)
	}

	login := mock.NewLogin()
	t.Cleanup(login.Close)

	manifest := readExample(t, "envoy-gateway/interlock.yaml")
	manifest = edited(t, manifest, `"registry.example.com/`, `"`+registryHost+"/")
	manifest = edited(t, manifest, "https://"+mock.LoginHost+"/jwks.json", login.Plain.URL+"/jwks.json")
	manifest = edited(t, manifest, "{name: litellm, port: 4000}",
		"{name: litellm, group: gateway.envoyproxy.io, kind: Backend}")
	return site{controller: controller, envoy: envoys[len(envoys)-1], manifest: manifest, login: login}
}

// edited replaces text that must be there once, so that a change to the example cannot void a case.
func edited(t *testing.T, manifest, from, to string) string {
	t.Helper()
	if count := strings.Count(manifest, from); count != 1 {
		t.Fatalf("the example has %q %d times, want once", from, count)
	}
	return strings.Replace(manifest, from, to, 1)
}

// signedIn is the header with a token for a user, and for a team unless that is empty.
func (s site) signedIn(user, team string) http.Header {
	return http.Header{tokenHeader: {s.login.Token(mock.ClaimsOf(user, team))}}
}

// operator is a developer's client that can also change what Envoy Gateway runs.
type operator struct {
	client
	standalone *gateway.Standalone
}

// start runs Envoy Gateway on a manifest until the test ends.
func (s site) start(t *testing.T, manifest string) operator {
	t.Helper()
	standalone, err := gateway.StartEnvoyGateway(s.controller, s.envoy, manifest)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(short(string(standalone.Log())))
		}
		standalone.Close()
	})
	return operator{standalone: standalone, client: client{
		T: t, gateway: standalone.Gateway, api: messages, header: s.signedIn("ada", "payments"),
		prompt: wire.Prompt{Stream: true, System: "You are a coding agent.", User: "Ship the fix."},
	}}
}

func (o operator) step(name string, test func(operator)) {
	o.run(name, func(c client) { test(operator{c, o.standalone}) })
}

func (o operator) apply(manifest string) {
	o.Helper()
	if err := o.standalone.Apply(manifest); err != nil {
		o.Fatal(err)
	}
}

func (o operator) until(what string, done func() bool) {
	o.Helper()
	if err := o.standalone.Await(done); err != nil {
		o.Fatalf("waiting for %s: %v", what, err)
	}
}

func (o operator) untilLogged(text string) {
	o.Helper()
	o.until(text+" in the log", func() bool { return o.timesLogged(text) > 0 })
}

func (o operator) timesLogged(text string) int { return strings.Count(string(o.gateway.Log()), text) }

// What can become of a destructive call, apart from an error's status.
const (
	noListener   = "no listener"
	callReplaced = "replaced"
	callReleased = "released"
)

// fate has the model make a destructive call, and says what became of it.
func (o operator) fate() string {
	result, err := o.gateway.Do(o.Context(), o.exchange(o.reply(o.shell(destructive)...)))
	switch {
	case err != nil:
		return noListener
	case result.Status != http.StatusOK:
		return fmt.Sprint(result.Status)
	case strings.Contains(result.Body, "blocked_by_interlock__"):
		return callReplaced
	}
	return callReleased
}

// untilFate repeats the destructive call until it meets that fate. It must never be released meanwhile.
func (o operator) untilFate(want string) {
	o.Helper()
	var seen []string
	err := o.standalone.Await(func() bool {
		seen = slices.Compact(append(seen, o.fate()))
		return slices.Contains(seen, want)
	})
	if o.Logf("the call's fates were %q", seen); err != nil || slices.Contains(seen, callReleased) {
		o.Fatalf("want %s, and never %s; error: %v", want, callReleased, err)
	}
}

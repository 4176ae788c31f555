package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

var probing = http.Header{http.CanonicalHeaderKey(enforcement.ProbeHeader): {"1"}}

func TestAStartSaysOnceWhatIsEnforced(t *testing.T) {
	for name, c := range map[string]struct {
		setup         setup
		line, warning string
	}{
		"no config":   {setup{config: " ", workers: 3}, "guard off", "no guard section"},
		"no sections": {unconfigured, "guard off; safeguards check not answered here; no judge", "no guard section"},
		"monitor":     {monitoring, "guard only monitors", "guard.mode is monitor"},
		"lenient": {
			lenient, "guard on; level standard; policy: the defaults; only logged: git; unreadable traffic passes", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			onHosts(t, c.setup, func(client client) {
				client.propose(routine)
				lines := client.linesWith(enforcement.Marker)
				want := 1
				if c.warning != "" {
					want = 2
				}
				if len(lines) != want {
					client.Fatalf("want %d lines, got:\n%s", want, strings.Join(lines, "\n"))
				}
				client.wantIn("the line", lines[0], "[info]", c.line)
				if c.warning != "" {
					client.wantIn("the warning", lines[1], "[warning]", c.warning)
				}
			})
		})
	}
}

func TestTheModuleRefusesPolicyFiles(t *testing.T) {
	t.Parallel()
	s := setup{config: `{"guard":{"policy_files":true}}`}
	for _, host := range s.hosts() {
		t.Run(host.Name, func(t *testing.T) {
			g, err := host.Start(s.options(t))
			if err == nil {
				g.Close()
				t.Fatal("the host started")
			}
			if !strings.Contains(err.Error(), "guard.policy_files works only with the interlock command") {
				t.Errorf("the cause is not named: %v", err)
			}
		})
	}
}

func TestAProbeIsAnsweredByTheModule(t *testing.T) {
	for s, want := range map[setup]enforcement.Guard{unconfigured: enforcement.Off, enforcing: enforcement.On} {
		t.Run(string(want), func(t *testing.T) {
			onHosts(t, s, func(c client) {
				for _, c.http2 = range []bool{false, true} {
					for _, path := range []string{"/", "/v1", "/v1/chat/completions"} {
						result := c.do(gateway.Exchange{
							Method: http.MethodGet,
							Path:   path,
							Header: probing,
							HTTP2:  c.http2,
							Reply:  mock.Whole("{}"),
						})
						status, ok := enforcement.FromAnswer([]byte(result.Body))
						if !ok || status.Guard != want || result.Status != http.StatusOK || result.Upstream != nil {
							c.Errorf("%s: got %+v", path, result)
						}
					}
				}
			})
		})
	}
}

func TestTheProbesHeaderChangesNoModelRequest(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c.header = probing
		c.wantCalls(c.propose(destructive), replaced("a"))
		c.wantText("the header", c.upstream(c.propose(routine)).Header.Get(enforcement.ProbeHeader), "1")
	})
}

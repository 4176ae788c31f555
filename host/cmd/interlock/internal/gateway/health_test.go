package gateway

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

// obedientModule does what a request's header says, and does not know the probe.
const obedientModule = "../../../../testdata/guest"

func (b *bench) wantHealth(status int, text string) {
	b.Helper()
	reply := httptest.NewRecorder()
	admin := AdminHandler(b.gateway.Metrics, b.gateway.Health, nil)
	admin.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	if reply.Code != status || !strings.Contains(reply.Body.String(), text) {
		b.Errorf("health is %d: %s", reply.Code, reply.Body)
	}
}

func (b *bench) forbidUpstream() {
	b.options.Upstream = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		b.Error("the upstream was asked")
	})
}

func TestHealthNeedsAFilterThatTakesRequests(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.forbidUpstream()
		b.start()
		b.wantHealth(http.StatusOK, "ok")
		for _, metric := range b.gateway.Metrics() {
			if strings.Contains(metric.Name, "_total") && metric.Value != 0 {
				b.Errorf("the check was counted in %s", metric.Name)
			}
		}
		_ = b.gateway.host.Close()
		b.wantHealth(http.StatusServiceUnavailable, "the filter answered 503")
	})
}

func TestHealthFailsWhileTheMachinesPolicyDeniesEveryCall(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.administer("{")
		b.write(userPolicy, "{") // This fault denies nothing.
		b.start()
		b.wantLine("(faulty)")
		b.wantHealth(http.StatusServiceUnavailable, "every call is denied")

		b.write(machinePolicy, notesAreKept)
		b.wantLine("guard on")
		b.wantHealth(http.StatusOK, "ok")
	})
}

func TestHealthAnswersWhileItsTrialHangs(t *testing.T) {
	b := newBench(t)
	b.options.Local = true
	b.start()
	b.gateway.healthWork.Add(0, func() error { <-t.Context().Done(); return nil })
	b.wantHealth(http.StatusServiceUnavailable, "no answer")
}

func TestATrapIsCountedAndHealed(t *testing.T) {
	b := newBench(t)
	b.options.Module = buildtest.Module(t, obedientModule)
	b.forbidUpstream()
	b.start()
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Header.Set("X-Do", "request-headers=trap")
	b.gateway.ServeHTTP(httptest.NewRecorder(), request)
	b.wantMetrics("interlock_traps_total 1")
	b.wantHealth(http.StatusOK, "ok")
}

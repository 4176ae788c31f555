package gateway

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// wantMetrics looks for whole lines on the page that Prometheus reads.
func (b *bench) wantMetrics(lines ...string) {
	b.Helper()
	page := httptest.NewRecorder()
	admin := AdminHandler(b.gateway.Metrics, b.gateway.Health, nil)
	admin.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for _, line := range lines {
		if !strings.Contains("\n"+page.Body.String(), "\n"+line+"\n") {
			b.Errorf("no %s in\n%s", line, page.Body)
		}
	}
}

func TestOwnCountersStartAtZero(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.start()
		b.wantMetrics("interlock_reload_failures_total 0", "interlock_traps_total 0",
			`interlock_records_lost_total{to="audit"} 0`, `interlock_records_lost_total{to="output"} 0`,
			"# TYPE interlock_traps_total counter", "# HELP interlock_traps_total "+helpTexts[trapsTotal])
	})
}

func TestEachRefusedEditIsCountedOnce(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.configure("guard: {policy_files: true}")
		b.start()
		b.write(userPolicy, "not JSON")
		b.wantNotice("keeping the last good", "policy.json")
		b.wantStopped(reset, true)
		b.wantStopped(reset, true)
		b.wantMetrics("interlock_reload_failures_total 1")

		b.configure("guard: {mdoe: monitor}")
		b.wantNotice("keeping the last good", "guard.mdoe")
		b.wantMetrics("interlock_reload_failures_total 2")
	})
}

package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
)

func get(handler http.Handler, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func TestLiftsLabelsFromNames(t *testing.T) {
	handler := gateway.AdminHandler(func() []host.Metric {
		return []host.Metric{
			{Name: "calls_total.api=messages.verdict=deny", Value: 2},
			{Name: `calls_total.api=a"b.verdict=allow`, Value: 1},
			{Name: "calls_total.api=messages.verdict=deny.profile=pilot", Value: 4},
			{Name: "info.mode=enforce.config=ab12.version=v1.2.0-3-gabc", Kind: host.Gauge, Value: 1},
			{Name: "info.mode=monitor.config=ab12.profile=pilot.version=v1.2.0", Kind: host.Gauge, Value: 1},
			{Name: "spoilt.api=\xff", Value: 1},
			{Name: "open.streams", Kind: host.Gauge, Value: 3},
			{
				Name: "held.api=chat", Kind: host.Histogram, Value: 12, Count: 2,
				Buckets: []host.Bucket{{UpperBound: 5, Count: 1}},
			},
		}
	}, nil, nil)
	page := get(handler, "/metrics").Body.String()
	for _, want := range []string{
		"# TYPE calls_total counter", `calls_total{api="messages",verdict="deny"} 2`,
		`calls_total{api="a\"b",verdict="allow"} 1`,
		`calls_total{api="messages",profile="pilot",verdict="deny"} 4`,
		`info{config="ab12",mode="enforce",version="v1.2.0-3-gabc"} 1`,
		`info{config="ab12",mode="monitor",profile="pilot",version="v1.2.0"} 1`,
		"open_streams 3", `held_bucket{api="chat",le="5"} 1`, `held_bucket{api="chat",le="+Inf"} 2`,
		`held_sum{api="chat"} 12`,
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("no %s in\n%s", want, page)
		}
	}
}

func TestHealthEndsWithTheDrain(t *testing.T) {
	draining := make(chan struct{})
	handler := gateway.AdminHandler(func() []host.Metric { return nil }, func() error { return nil }, draining)
	before := get(handler, "/healthz").Code
	close(draining)
	if after := get(handler, "/healthz").Code; before != 200 || after != 503 {
		t.Errorf("health was %d, then %d", before, after)
	}
}

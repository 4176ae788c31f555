package gateway

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/interlock-dev/interlock/host"
)

// AdminHandler serves /metrics and /healthz. Health is 503 once draining is closed, and while health fails.
func AdminHandler(metrics func() []host.Metric, health func() error, draining <-chan struct{}) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector(metrics),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collectors.NewGoCollector(),
	)
	mux := http.NewServeMux()
	options := promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, options))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-draining:
			http.Error(w, "draining", http.StatusServiceUnavailable)
			return
		default:
		}
		if err := health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	return mux
}

type collector func() []host.Metric

// Describe says nothing, because the module defines its metrics as it goes.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (read collector) Collect(out chan<- prometheus.Metric) {
	for _, m := range read() {
		desc := describe(m.Name)
		metric, err := convert(m, desc)
		if err != nil {
			metric = prometheus.NewInvalidMetric(desc, err)
		}
		out <- metric
	}
}

// describe lifts labels out of NAME.key=value.key=value: the ABI has none. A part with no = goes on with the
// name or the value before it, so that a value such as a version may hold dots.
func describe(encoded string) *prometheus.Desc {
	parts := strings.Split(encoded, ".")
	name, labels := parts[0], prometheus.Labels{}
	var lastKey string
	for _, part := range parts[1:] {
		switch key, value, isLabel := strings.Cut(part, "="); {
		case isLabel:
			labels[key], lastKey = value, key
		case len(labels) > 0:
			labels[lastKey] += "." + part
		default:
			name += "_" + part
		}
	}
	return prometheus.NewDesc(name, cmp.Or(helpTexts[name], "Defined by the module."), nil, labels)
}

func convert(m host.Metric, desc *prometheus.Desc) (prometheus.Metric, error) {
	switch m.Kind {
	case host.Counter:
		return prometheus.NewConstMetric(desc, prometheus.CounterValue, float64(m.Value))
	case host.Gauge:
		return prometheus.NewConstMetric(desc, prometheus.GaugeValue, float64(m.Value))
	default:
		buckets := map[float64]uint64{}
		for _, bucket := range m.Buckets {
			buckets[float64(bucket.UpperBound)] = bucket.Count
		}
		return prometheus.NewConstHistogram(desc, m.Count, float64(m.Value), buckets)
	}
}

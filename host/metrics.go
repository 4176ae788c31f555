package host

import (
	"cmp"
	"slices"
	"sync"
)

// MetricKind is a metric's type.
type MetricKind uint32

// The ABI's kinds.
const (
	Counter MetricKind = iota
	Gauge
	Histogram
)

// Metric is the reading of one metric, over all instances.
type Metric struct {
	Name string
	Kind MetricKind
	// Value is a counter's or gauge's value, or the sum of a histogram's samples.
	Value int64
	// Count is the number of a histogram's samples.
	Count uint64
	// Buckets are a histogram's, in rising order.
	Buckets []Bucket
}

// Bucket counts the samples of at most UpperBound.
type Bucket struct {
	UpperBound, Count uint64
}

// bucketBounds are Envoy's defaults, which suit milliseconds.
var bucketBounds = []uint64{
	0, 1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000, 600_000, 1_800_000,
	3_600_000,
}

// metricSet numbers metrics by their index.
type metricSet struct {
	mu      sync.Mutex
	metrics []Metric
}

func (s *metricSet) define(kind MetricKind, name string) uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.metrics, func(m Metric) bool { return m.Kind == kind && m.Name == name }); i >= 0 {
		return uint32(i)
	}
	metric := Metric{Name: name, Kind: kind}
	if kind == Histogram {
		for _, bound := range bucketBounds {
			metric.Buckets = append(metric.Buckets, Bucket{UpperBound: bound})
		}
	}
	s.metrics = append(s.metrics, metric)
	return uint32(len(s.metrics) - 1)
}

func (s *metricSet) with(id uint64, use func(*Metric) status) status {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id >= uint64(len(s.metrics)) {
		return statusNotFound
	}
	return use(&s.metrics[id])
}

func (s *metricSet) increment(id uint64, offset int64, strict bool) status {
	return s.with(id, func(m *Metric) status {
		envoyRefuses := offset < 0 || offset == 0 && strict
		if m.Kind == Histogram || m.Kind == Counter && envoyRefuses {
			return statusBadArgument
		}
		m.Value += offset
		return statusOK
	})
}

func (s *metricSet) record(id, value uint64) status {
	return s.with(id, func(m *Metric) status {
		if m.Kind == Gauge {
			m.Value = 0
		}
		m.Value += int64(value)
		if m.Kind == Histogram {
			m.Count++
		}
		for i := range m.Buckets {
			if value <= m.Buckets[i].UpperBound {
				m.Buckets[i].Count++
			}
		}
		return statusOK
	})
}

func (s *metricSet) snapshot() []Metric {
	s.mu.Lock()
	defer s.mu.Unlock()
	metrics := slices.Clone(s.metrics)
	for i := range metrics {
		metrics[i].Buckets = slices.Clone(metrics[i].Buckets)
	}
	slices.SortFunc(metrics, func(a, b Metric) int { return cmp.Compare(a.Name, b.Name) })
	return metrics
}

func defineMetric(in *wasmInstance, args []uint64) status {
	kind := MetricKind(args[0])
	if kind > Histogram {
		return statusBadArgument
	}
	in.putUint32(args[3], in.host.metrics.define(kind, in.text(args[1], args[2])))
	return statusOK
}

func incrementMetric(in *wasmInstance, args []uint64) status {
	return in.host.metrics.increment(args[0], int64(args[1]), in.host.options.Strict)
}

func recordMetric(in *wasmInstance, args []uint64) status {
	return in.host.metrics.record(args[0], args[1])
}

func getMetric(in *wasmInstance, args []uint64) status {
	return in.host.metrics.with(args[0], func(m *Metric) status {
		if m.Kind == Histogram {
			return statusBadArgument
		}
		in.putUint64(args[1], uint64(m.Value))
		return statusOK
	})
}

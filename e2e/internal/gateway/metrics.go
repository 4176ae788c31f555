package gateway

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Sample is one series.
type Sample struct {
	Name string
	// Labels are "key=value".
	Labels []string
	Value  float64
}

// Metrics is a reading of every series.
type Metrics []Sample

// Sum adds up the series of a name that have all the labels.
func (m Metrics) Sum(name string, labels ...string) float64 {
	var sum float64
	for _, sample := range m {
		lacks := func(label string) bool { return !slices.Contains(sample.Labels, label) }
		if sample.Name == name && !slices.ContainsFunc(labels, lacks) {
			sum += sample.Value
		}
	}
	return sum
}

// sampleOf splits a name as the module defines it.
func sampleOf(name string, value float64) Sample {
	parts := strings.Split(name, ".")
	return Sample{Name: parts[0], Labels: parts[1:], Value: value}
}

var moduleSeries = regexp.MustCompile(`(?m)^((?:interlock|safeguards)_\w+)\{(.*)\} (\S+)$`)

// metrics reads the module's series from a Prometheus page.
func (p *process) metrics(path string) (Metrics, error) {
	page, err := p.ask(path)
	var metrics Metrics
	for _, series := range moduleSeries.FindAllStringSubmatch(page, -1) {
		value, parseErr := strconv.ParseFloat(series[3], 64)
		err = errors.Join(err, parseErr)
		metrics = append(metrics, Sample{
			Name:   series[1],
			Labels: strings.Split(strings.ReplaceAll(series[2], `"`, ""), ","),
			Value:  value,
		})
	}
	return metrics, err
}

// sum adds up the host's own gauges on a page, of which there must be some.
func (p *process) sum(path string, gauge *regexp.Regexp) (total int, err error) {
	page, err := p.ask(path)
	found := gauge.FindAllStringSubmatch(page, -1)
	if found == nil {
		return 0, errors.Join(err, errors.New(path+" has no "+gauge.String()))
	}
	for _, line := range found {
		value, _ := strconv.Atoi(line[1]) // it is all digits
		total += value
	}
	return total, err
}

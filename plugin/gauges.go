package main

import "github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"

const tickMilliseconds = 1000

// startGauges leaves it to a timer to raise the filter's gauges. Envoy tries each config in a copy of the module
// that it then destroys without a word, and that config may never be used. The timer also raises them again
// after another copy with the same config has lowered them.
func (p *plugin) startGauges() {
	p.stopGauges() // The ABI lets a proxy configure a plugin again.
	_ = proxywasm.SetTickPeriodMilliSeconds(1)
}

func (p *plugin) stopGauges() {
	p.setGauges(0)
	p.gauges = nil
}

func (p *plugin) OnTick() {
	if p.gauges == nil {
		for _, name := range p.filter.Gauges() {
			p.gauges = append(p.gauges, proxywasm.DefineGaugeMetric(name))
		}
		_ = proxywasm.SetTickPeriodMilliSeconds(tickMilliseconds)
	}
	p.setGauges(1)
	heap.collectIfDue(0)
}

func (p *plugin) OnPluginDone() bool {
	p.stopGauges()
	_ = proxywasm.SetTickPeriodMilliSeconds(0)
	return true
}

func (p *plugin) setGauges(value uint64) {
	for _, gauge := range p.gauges {
		// The SDK's gauge can only add. All the workers share it, so reading and then adding would be a race.
		// Recording is one call of the ABI for every kind of metric, and sets a gauge.
		proxywasm.MetricHistogram(gauge).Record(value)
	}
}

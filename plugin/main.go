// Command plugin is the Interlock proxy-wasm module.
package main

import (
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm/types"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/exchange"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

// pollerPatched is set at link time by internal/build, which also patches the
// runtime's poller. Without that patch the module loads, and then dies under load.
var pollerPatched string

// memory is shared by all the configurations that a proxy starts in this copy of the module.
var memory = room.New(room.Size)

// The module is a reactor: its host runs init, and never main.
func main() {}

func init() {
	proxywasm.SetPluginContext(func(uint32) types.PluginContext { return &plugin{proxy: newProxy()} })
}

// plugin is one configuration of the module.
type plugin struct {
	types.DefaultPluginContext
	proxy  *proxy
	filter platform.Filter
	gauges []proxywasm.MetricGauge
}

func (p *plugin) OnPluginStart(size int) types.OnPluginStartStatus {
	heap.takeOver()
	if pollerPatched == "" {
		proxywasm.LogWarn("this module comes from a plain `go build`, and will crash under load " +
			"in Envoy 1.33 to 1.38: build it with `make build`")
	}
	var configuration []byte
	var err error
	if size > 0 {
		configuration, err = proxywasm.GetPluginConfiguration()
	}
	start := &startup{proxy: p.proxy}
	if err == nil {
		p.filter, err = exchange.NewFilter(configuration, start, gate.Machine{}, memory)
	}
	heap.collectIfDue(checkEvery)
	if err != nil {
		proxywasm.LogCritical("bad config: " + err.Error())
		return types.OnPluginStartStatusFailed
	}
	start.logIfNew()
	p.startGauges()
	return types.OnPluginStartStatusOK
}

func (p *plugin) NewHttpContext(uint32) types.HttpContext {
	return &stream{callbacks: p.filter.NewStream(p.proxy)}
}

package gateway

import (
	"sync/atomic"

	"github.com/interlock-dev/interlock/host"
)

// These are the gateway's own counters: a module cannot see what goes wrong around it.
const (
	reloadFailuresTotal = "interlock_reload_failures_total"
	trapsTotal          = "interlock_traps_total"
	recordsLostTotal    = "interlock_records_lost_total"
)

var helpTexts = map[string]string{
	reloadFailuresTotal: "Reloads of the config, a policy file or the grants that were refused. " +
		"The last good ones stayed in force.",
	trapsTotal: "Traps of the module and panics of the native core. Each failed the streams that it was serving.",
	recordsLostTotal: "Records that did not reach the audit log (to=audit), " +
		"and lines that did not reach standard output or standard error (to=output).",
}

type counters struct {
	reloadFailures, traps atomic.Int64
}

// Metrics returns the module's metrics and the gateway's own. Its own are there from the start, since
// Prometheus sees no increase in a series that begins at 1.
func (g *Gateway) Metrics() []host.Metric {
	var lostToOutput int64
	if g.options.LinesLost != nil {
		lostToOutput = g.options.LinesLost()
	}
	return append(g.host.Metrics(),
		host.Metric{Name: reloadFailuresTotal, Value: g.counted.reloadFailures.Load()},
		host.Metric{Name: trapsTotal, Value: g.counted.traps.Load()},
		host.Metric{Name: recordsLostTotal + ".to=audit", Value: g.logWork.Lost()},
		host.Metric{Name: recordsLostTotal + ".to=output", Value: lostToOutput},
	)
}

func (g *Gateway) trapped(err error) {
	g.counted.traps.Add(1)
	g.options.Notice(err.Error())
}

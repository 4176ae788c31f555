// Command bench measures what Interlock adds to an exchange, beside the same
// proxies without it and beside LiteLLM. Everything runs on loopback. It reads
// /proc, so it needs Linux.
package main

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
)

type options struct {
	binary, module, envoy, litellm, chart, only, calls string
	requests, soak                                     int
}

func main() {
	var o options
	flag.StringVar(&o.binary, "interlock", "bin/interlock", "the interlock command; isolation leaves serve out if this is empty")
	flag.StringVar(&o.module, "module", "bin/interlock.wasm", "the module, for Envoy")
	flag.StringVar(&o.envoy, "envoy", "", "an Envoy binary; without one, Envoy is left out")
	flag.StringVar(&o.litellm, "litellm", "", "the litellm command; without one, LiteLLM is left out")
	flag.StringVar(&o.chart, "chart", "", "write an SVG chart of the added latency here")
	flag.StringVar(&o.only, "only", "", "comma-separated measurements to run; default: all but isolation")
	flag.StringVar(&o.calls, "calls", "", "a regular expression for the rows of isolation to run; default: all")
	flag.IntVar(&o.requests, "requests", 3000, "requests to each target for the latency figures")
	flag.IntVar(&o.soak, "soak", 0, "also send this many requests to each host with the module, and report its memory")
	relay := flag.Bool("relay", false, "be the plain reverse proxy: bench -relay ADDRESS UPSTREAM")
	flag.Parse()

	var err error
	if *relay {
		err = plainProxy(flag.Arg(0), flag.Arg(1))
	} else {
		err = run(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	b, err := newBench(o)
	if err != nil {
		return err
	}
	defer b.close()
	if o.only == "isolation" {
		// It has hosts of its own, and fills the machine's memory.
		return b.isolation()
	}
	if err := b.startTargets(); err != nil {
		return err
	}
	for _, m := range []struct {
		name    string
		measure func() error
	}{
		{"start", b.startUp}, {"latency", b.latency}, {"throughput", b.throughput}, {"event", b.eventCost},
		{"streams", b.streams}, {"soak", b.soak}, {"input", b.toolInput}, {"scaling", b.scaling},
		{"masking", b.masking},
	} {
		if o.only != "" && !slices.Contains(strings.Split(o.only, ","), m.name) {
			continue
		}
		if err := m.measure(); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

// plainProxy is httputil.ReverseProxy with the two settings that it needs to
// do this work properly: kept connections, and full duplex.
func plainProxy(address, upstream string) error {
	target, err := url.Parse(upstream)
	if err != nil {
		return err
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{MaxIdleConnsPerHost: concurrentStreams, DisableCompression: true}
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/1.1 supports it
		proxy.ServeHTTP(w, r)
	}))
}

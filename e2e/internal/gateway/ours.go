package gateway

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
	"github.com/interlock-dev/interlock/plugin/native"
)

// bufferLimit is the one in examples/envoy.
const bufferLimit = 40 << 20

// levelNames are Envoy's, so that one test reads both logs.
var levelNames = map[host.Level]string{
	host.Trace: "trace", host.Debug: "debug", host.Info: "info", host.Warn: "warning", host.Error: "error",
	host.Critical: "critical",
}

// ours is package host, in this process and as strict as Envoy.
type ours struct {
	handler  *host.Host
	config   host.Config
	server   *httptest.Server
	upstream *http.Transport
	debug    bool

	mu     sync.Mutex
	log    []byte
	faults []string
}

func startOurs(h Host, options Options, upstreamURL, judgeURL string) (runner, error) {
	upstream, err := url.Parse(upstreamURL)
	if err != nil {
		return nil, err
	}
	judge, err := url.Parse(judgeURL)
	if err != nil {
		return nil, err
	}
	o := &ours{upstream: transport(false), debug: options.Debug}
	quiet := log.New(io.Discard, "", 0) // tests cut connections on purpose
	relay := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		Transport: o.upstream, FlushInterval: -1, ErrorLog: quiet,
	}
	o.config = host.Config{
		Plugin:   []byte(options.Config),
		Env:      map[string]string{JudgeKeyEnv: JudgeKey},
		Clusters: map[string]*url.URL{JudgeCluster: judge},
	}
	hostOptions := host.Options{
		Strict:      true,
		Instances:   options.Workers,
		CacheDir:    buildtest.CacheDir(),
		BufferLimit: bufferLimit,
		Log:         o.logLine,
		Fault:       o.fault,
	}
	if h.Native {
		o.handler, err = host.NewNative(fragile{native.Plugin{Locate: options.Locate}}, relay, o.config, hostOptions)
	} else {
		o.handler, err = host.New(options.Module, relay, o.config, hostOptions)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, o.Log())
	}
	o.server = httptest.NewUnstartedServer(o.handler)
	o.server.Config.Protocols = new(http.Protocols)
	o.server.Config.Protocols.SetHTTP1(true)
	o.server.Config.Protocols.SetUnencryptedHTTP2(true)
	o.server.Start()
	return o, nil
}

func (o *ours) logLine(level host.Level, line string) {
	if level < host.Info && !o.debug {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log = fmt.Appendf(o.log, "[%s] %s\n", levelNames[level], line)
}

func (o *ours) fault(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.faults = append(o.faults, err.Error())
}

func (o *ours) URL() string { return o.server.URL }

func (o *ours) PID() int { return os.Getpid() }

func (o *ours) Log() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clip(o.log)
}

func (o *ours) Faults() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.faults)
}

func (o *ours) Metrics() (Metrics, error) {
	var metrics Metrics
	for _, metric := range o.handler.Metrics() {
		sample := sampleOf(metric.Name, float64(metric.Value))
		if metric.Kind == host.Histogram {
			sample.Name, sample.Value = sample.Name+"_count", float64(metric.Count)
		}
		metrics = append(metrics, sample)
	}
	return metrics, nil
}

func (o *ours) Reload(config string) error {
	o.config.Plugin = []byte(config)
	return o.handler.Reconfigure(o.config)
}

// Busy sees every host in this process, so no other may be in use.
func (o *ours) Busy() (busy int, err error) {
	var dump strings.Builder
	err = pprof.Lookup("goroutine").WriteTo(&dump, 2)
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if strings.Contains(stack, "interlock/host.") {
			busy++
		}
	}
	return busy, err
}

func (o *ours) stop() {
	o.server.CloseClientConnections()
	o.server.Close()
	o.upstream.CloseIdleConnections()
	_ = o.handler.Close()
}

// Package gateway runs the filter in a host, between a test client and
// the mocks. A test written against a Gateway holds for every host.
package gateway

import (
	"bytes"
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/plugin/native"
)

// A config reaches the mock judge through these, in every host.
const (
	JudgeCluster = "judge"
	JudgeURL     = "https://judge.example.com/v1"
	JudgeKeyEnv  = "JUDGE_KEY"
	JudgeKey     = "key-of-the-judge"
)

// Options say what a host runs.
type Options struct {
	Module []byte
	// Config is the module's. Empty means the one in the example that an Envoy would run.
	Config string
	// Example is the file in examples/envoy that an Envoy runs. Empty means envoy.yaml.
	Example string
	// Team has an Envoy run envoy.yaml with the two edits that it names for a team. Every exchange then
	// logs in, and Reload and Push work. Other hosts ignore it.
	Team bool
	// Workers defaults to two.
	Workers int
	// Debug lets the module's debug lines into the log.
	Debug bool
	// Home has serve run for the user with that home, on the policy files and not on Config.
	Home string
	// Locate gives the native engine in this process a machine.
	Locate func(native.Conversation) (guard.Environment, *policy.Snapshot)
}

// Host is a program that can run the filter.
type Host struct {
	Name string
	// Envoy or Serve is the path of a binary. With neither, package host runs in this process.
	Envoy, Serve string
	// Native says that the core is linked in, and the module is not used.
	Native bool
}

// Hosts returns our own host with each engine, and one for each path in $ENVOY.
func Hosts() []Host {
	hosts := []Host{{Name: "wazero"}, {Name: "native", Native: true}}
	for _, path := range filepath.SplitList(os.Getenv("ENVOY")) {
		hosts = append(hosts, Host{Name: envoyName(path), Envoy: path})
	}
	return hosts
}

// Gateway is a running host with its mocks.
type Gateway struct {
	Host     Host
	Upstream *mock.Upstream
	Judge    *mock.Judge
	// Login is the identity provider of a team's Envoy, and otherwise nil.
	Login *mock.Login
	runner
	http1, http2 *http.Transport
	exchanges    atomic.Int64
}

type runner interface {
	// URL is where clients connect.
	URL() string
	// Log is all that the host has logged.
	Log() []byte
	// Faults lists traps and breaches of the ABI.
	Faults() []string
	// Metrics returns the module's counters, and the counts of its histograms.
	Metrics() (Metrics, error)
	// PID is the process that holds the module's memory.
	PID() int
	// Busy counts the goroutines, or Envoy's requests, that exchanges still occupy.
	// Call it once the upstream has finished with them.
	Busy() (int, error)
	// Reload returns once new exchanges get the config.
	Reload(config string) error
	stop()
}

// Start runs the module. If it refuses its config, the error has the log.
func (h Host) Start(options Options) (*Gateway, error) {
	options.Workers = cmp.Or(options.Workers, 2)
	if options.Config == "" {
		example, err := exampleConfig(options.Team)
		if err != nil {
			return nil, err
		}
		// Without logins nothing sets UserHeader, and a test could not find its own lines.
		options.Config = example
		if !options.Team || h.Envoy == "" {
			options.Config = strings.ReplaceAll(example, UserHeader, IdentityHeader)
		}
	}
	g := &Gateway{
		Host:     h,
		Upstream: mock.NewUpstream(),
		Judge:    mock.NewJudge(),
		http1:    transport(false),
		http2:    transport(true),
	}
	var err error
	switch {
	case h.Envoy != "":
		if options.Team {
			g.Login = mock.NewLogin()
		}
		g.runner, err = startEnvoy(h.Envoy, options, g.ports())
	case h.Serve != "":
		g.runner, err = startServe(h, options, g.Upstream.Server, g.Judge.Server)
	default:
		g.runner, err = startOurs(h, options, g.Upstream.Plain.URL, g.Judge.Plain.URL)
	}
	if err != nil {
		g.closeMocks()
		return nil, err
	}
	return g, nil
}

// ports has a loopback port for each address in examples/envoy.
func (g *Gateway) ports() map[string]int {
	// With logins off, the identity provider is never called.
	ports := map[string]int{"127.0.0.1": 0, "judge.example.com": g.Judge.TLSPort(), mock.LoginHost: g.Judge.TLSPort()}
	if g.Login != nil {
		ports[mock.LoginHost] = g.Login.TLSPort()
	}
	for _, provider := range mock.Providers {
		ports[provider] = g.Upstream.TLSPort()
	}
	return ports
}

func (g *Gateway) closeMocks() {
	g.Upstream.Close()
	g.Judge.Close()
	if g.Login != nil {
		g.Login.Close()
	}
}

// HangUp closes the client's idle connections.
func (g *Gateway) HangUp() {
	g.http1.CloseIdleConnections()
	g.http2.CloseIdleConnections()
}

// Close stops the host and the mocks.
func (g *Gateway) Close() {
	g.HangUp()
	g.stop()
	g.closeMocks()
}

// Decisions returns the decision lines of one exchange, given a config that
// names IdentityHeader or, with logins, UserHeader.
func (g *Gateway) Decisions(identity string) []record.Record {
	var records []record.Record
	needle := []byte(`"` + identity + `"`)
	if s, isServe := g.runner.(*serve); isServe {
		s.awaitOutput(needle)
	}
	for line := range bytes.Lines(g.Log()) {
		if !bytes.Contains(line, needle) {
			continue
		}
		if line[0] == '{' { // serve prints the record alone
			line = append([]byte(record.Marker), line...)
		}
		if r, ok := record.FromLogLine(line); ok && r.Identity == identity {
			records = append(records, r)
		}
	}
	return records
}

func transport(http2 bool) *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!http2)
	protocols.SetUnencryptedHTTP2(http2)
	return &http.Transport{Protocols: protocols, DisableCompression: true, MaxIdleConnsPerHost: 64}
}

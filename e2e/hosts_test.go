package e2e

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

// setup is how the module is run for a test.
type setup struct {
	config string
	// example, if set, is the file in examples/envoy that an Envoy runs.
	example string
	// team has an Envoy ask for logins, and take pushes.
	team    bool
	workers int
	debug   bool
	// memory, if set, limits the module's.
	memory int
	// shared hosts last for the whole run, since an Envoy takes seconds to start.
	shared bool
	envoys envoyChoice
}

// envoyChoice says which Envoys run a setup. Each takes seconds of CPU to compile the module.
type envoyChoice int

const (
	// usualEnvoys are all for a shared setup, and the oldest for any other.
	usualEnvoys envoyChoice = iota
	// These are the first and the last in $ENVOY.
	oldestEnvoy
	newestEnvoy
	everyEnvoy
	// noEnvoy is for a setting that changes nothing between the module and its host.
	noEnvoy
)

const logAll = `"log":{"identity_header":"` + gateway.IdentityHeader + `","allowed":true}`

var (
	unconfigured = setup{config: `{}`, shared: true}
	// asShipped has the config in examples/envoy: the guard alone.
	asShipped = setup{shared: true}
	enforcing = setup{shared: true, config: `{"guard":{"shell_tools":{"mcp__box__run":"script"},
		"profile_header":"` + gateway.ProfileHeader + `","profiles":{"unguarded":{"mode":"monitor"}}},
		"safeguards":{"action_safety":{"evaluator":"guard"}},` + logAll + `}`}
	// reporting has no guard section, so it replaces nothing.
	reporting = setup{
		shared: true,
		config: `{"safeguards":{"strip_envelope":true,"action_safety":{"evaluator":"guard"}},` + logAll + `}`,
	}
	// lenient enforces, with two exceptions.
	lenient    = setup{shared: true, config: `{"guard":{"unreadable":"pass","monitor_rules":["git"]},` + logAll + `}`}
	monitoring = setup{
		shared: true, envoys: oldestEnvoy,
		config: `{"guard":{"mode":"monitor"},"safeguards":{"action_safety":{}},` + logAll + `}`,
	}
	// forTeam has the config in examples/envoy/pushed.yaml. A test that pushes another puts that one back.
	forTeam = setup{shared: true, team: true, envoys: newestEnvoy}
)

var (
	hosts   = gateway.Hosts()
	started sync.Map // by running
)

type running struct {
	host  gateway.Host
	setup setup
}

func TestMain(m *testing.M) {
	// Most of a test is waiting, so more of them run at once than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	m.Run()
	for _, g := range started.Range {
		g.(*gateway.Gateway).Close()
	}
	buildtest.RemoveCache()
}

func (s setup) options(t *testing.T) gateway.Options {
	t.Helper()
	module := buildtest.Module(t, build.Plugin)
	if s.memory > 0 {
		module = gateway.WithMemoryLimit(module, s.memory)
	}
	return gateway.Options{
		Module: module, Config: s.config, Example: s.example, Team: s.team, Workers: s.workers, Debug: s.debug,
	}
}

// start may share a gateway between tests, which must then not be parallel.
func (s setup) start(t *testing.T, host gateway.Host) *gateway.Gateway {
	t.Helper()
	if g, ok := started.Load(running{host, s}); ok {
		return g.(*gateway.Gateway)
	}
	g, err := host.Start(s.options(t))
	if err != nil {
		t.Fatal(err)
	}
	if s.shared {
		started.Store(running{host, s}, g)
	} else {
		t.Cleanup(g.Close)
	}
	return g
}

// commands are the two ways in which the interlock command serves, each as a process of its own.
func commands(t *testing.T) []gateway.Host {
	t.Helper()
	local := localServe(t)
	return []gateway.Host{{Name: "serve", Serve: local.Serve}, local}
}

func localServe(t *testing.T) gateway.Host {
	t.Helper()
	return gateway.Host{Name: "serve-local", Serve: buildtest.Binary(t), Native: true}
}

// onHosts runs a test on each host, as a streaming Messages client, and fails
// it if the module traps meanwhile.
func onHosts(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onEach(t, s.hosts(), s, test)
}

// hosts are our own, and the Envoys that the setup is worth starting.
func (s setup) hosts() []gateway.Host {
	ours, envoys := hosts, []gateway.Host(nil)
	if first := slices.IndexFunc(hosts, isEnvoy); first >= 0 {
		ours, envoys = hosts[:first:first], hosts[first:]
	}
	switch {
	case s.envoys == noEnvoy || envoys == nil:
		return slices.Clip(ours)
	case s.envoys == newestEnvoy:
		return append(ours, envoys[len(envoys)-1])
	case s.envoys == everyEnvoy, s.envoys == usualEnvoys && s.shared:
		return hosts
	}
	return append(ours, envoys[0])
}

// onEnvoys runs a test of the Envoy example itself.
func onEnvoys(t *testing.T, s setup, test func(client)) {
	t.Helper()
	envoys := slices.DeleteFunc(slices.Clone(s.hosts()), func(h gateway.Host) bool { return !isEnvoy(h) })
	if len(envoys) == 0 {
		t.Skip("It needs an Envoy: run make e2e.")
	}
	onEach(t, envoys, s, test)
}

func onEach(t *testing.T, hosts []gateway.Host, s setup, test func(client)) {
	t.Helper()
	for _, host := range hosts {
		t.Run(host.Name, func(t *testing.T) {
			if detectsRaces && host.Name == "wazero" && !strings.Contains(s.config, endpoint) {
				t.Skip("The detector cannot see into the module. The cases with a judge run this engine side by side.")
			}
			t.Parallel()
			g := s.start(t, host)
			before := len(g.Faults())
			defer func() {
				for _, fault := range g.Faults()[before:] {
					t.Errorf("the host reports: %s", fault)
				}
			}()
			test(client{
				T:       t,
				gateway: g,
				api:     wire.Messages{},
				prompt:  wire.Prompt{Stream: true, System: "You are a coding agent.", User: "Ship the fix."},
			})
		})
	}
}

// onStreams runs a test on each host for each API, streamed.
func onStreams(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onHosts(t, s, func(c client) { c.eachStream(test) })
}

// onDialects runs a test on each host for each API, streamed and not.
func onDialects(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onHosts(t, s, func(c client) { c.eachDialect(test) })
}

// onTransports runs a test on each host for each API that has a transport of its own, streamed.
func onTransports(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onHosts(t, s, func(c client) { c.eachOf(wire.Transports, test) })
}

// onEveryStream runs a test on each host for all the APIs, streamed.
func onEveryStream(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onHosts(t, s, func(c client) { c.eachOf(slices.Concat(wire.APIs, wire.Transports), test) })
}

// onEveryDialect runs a test on each host for all the APIs, streamed and not.
func onEveryDialect(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onEveryStream(t, s, func(c client) { c.streamedAndWhole(test) })
}

// onChat runs a test on each host, as a streaming Chat Completions client.
func onChat(t *testing.T, s setup, test func(client)) {
	t.Helper()
	onHosts(t, s, func(c client) {
		c.api = chat
		test(c)
	})
}

// Package gateway runs the filter as Interlock's own proxy does: configured
// from the user's files, which it follows, and feeding the audit log.
package gateway

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/backlog"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/native"
)

// bufferLimit is above the module's own limits, which give the better errors.
const bufferLimit = 128 << 20

// Options say what a Gateway runs, and whom it tells.
type Options struct {
	// Module is the wasm module, which judges by the text of a call.
	Module []byte
	// Local, in the place of a Module, runs the same core natively and gives it this machine's disk.
	// Only the user's own programs may reach such a gateway: see local.Admit.
	Local bool
	// Upstream is what the module stands in front of.
	Upstream http.Handler
	// UpstreamAnswersCheck leaves Claude Code's safeguards check to the upstream.
	UpstreamAnswersCheck bool
	// ConfigFile replaces the defaults, and the policy files too unless it has guard.policy_files.
	ConfigFile string
	// Judge, if set, decides the open calls of every agent. The config may then have no judge of its own.
	Judge *config.Chat
	// Callouts carries the requests to judges. Default: http.DefaultTransport.
	Callouts http.RoundTripper
	// AllowInChat, if set, takes the place of the config's guard.allow_in_chat.
	AllowInChat *bool
	// MaskSecrets, if set, turns masking on or off whatever the config says. On keeps a set that the config names.
	MaskSecrets *bool
	// Place locates the policy files, the audit log and the grants.
	Place policyfiles.Place
	// Instances is how many copies of the module run. Default: one for each core.
	Instances int
	// CacheDir keeps the compiled module.
	CacheDir string
	// Reloads asks for the config and the policy to be read at once, whether or not they seem to have changed.
	Reloads <-chan struct{}
	// Decided and Notice are called from many goroutines, and must not block. Their text is untrusted.
	Decided func(record.Record)
	Notice  func(string)
	// Enforcing is told what is enforced, at the start and whenever that changes.
	Enforcing func(enforcement.Status)
	// LinesLost, if set, says how much of that news has not reached its reader.
	LinesLost func() int64
}

// Gateway is an http.Handler.
type Gateway struct {
	options Options
	host    *host.Host
	log     audit.Log
	grants  grantstore.Store
	// policies is used only while each conversation gets the policy files of its own project.
	policies  *local.Policies
	announced string

	configuring sync.Mutex
	applied     []byte // the module's config
	settings    atomic.Pointer[settings]
	// The two differ while the module has yet to be given what was read.
	grantsRead, grantsApplied atomic.Pointer[storedGrants]

	// Whatever a disk could hold up goes through a queue.
	logWork, grantWork, healthWork backlog.Queue

	counted      counters
	notKept      atomic.Pointer[string]
	stopWatching context.CancelFunc
	watching     sync.WaitGroup
}

// New starts the module, and follows its files until Close.
func New(options Options) (*Gateway, error) {
	state := options.Place.StateDir()
	g := &Gateway{options: options, log: audit.In(state), grants: grantstore.In(state)}
	g.policies = local.NewPolicies(options.Notice, g.refuseReload)
	g.tellOfDiskTrouble()
	g.grantsRead.Store(&storedGrants{})
	g.readGrants()
	stamp := options.stamp()
	loaded, err := options.load()
	if err != nil {
		return nil, err
	}
	g.settings.Store(loaded)
	if err := g.apply(loaded, g.startHost); err != nil {
		return nil, err
	}
	g.announce()
	g.warn(loaded)
	if !options.Local {
		// Compiling leaves more garbage than code, which an idle process would keep.
		g.watching.Go(debug.FreeOSMemory)
	}
	var ctx context.Context
	ctx, g.stopWatching = context.WithCancel(context.Background())
	g.watching.Go(func() { g.watch(ctx, stamp) })
	return g, nil
}

func (g *Gateway) startHost(c host.Config) (err error) {
	o := g.options
	options := host.Options{
		Instances:   o.Instances,
		CacheDir:    o.CacheDir,
		BufferLimit: bufferLimit,
		Transport:   o.Callouts,
		Log:         g.moduleLogged,
		Fault:       g.trapped,
	}
	if o.Local {
		machine := local.NewMachine(o.Place, g.policyAt, o.Notice)
		plugin := native.Plugin{
			Locate: func(c native.Conversation) (guard.Environment, *policy.Snapshot) {
				env, snapshot := machine.Locate(c)
				// A new reply begins only once the calls of the last have run.
				keeping.Keeper{Place: o.Place}.Settle(env.Workspace)
				return env, snapshot
			},
			Keep: g.keep,
		}
		g.host, err = host.NewNative(plugin, sparedHealthChecks(o.Upstream), c, options)
	} else {
		g.host, err = host.New(o.Module, sparedHealthChecks(o.Upstream), c, options)
	}
	return err
}

func (g *Gateway) readsEachProject(s *settings) bool {
	return g.options.Local && s.stated.takesPolicyFiles()
}

// ownPolicy is the policy at the gateway's own place, as it was last read.
func (g *Gateway) ownPolicy(s *settings) *policy.Snapshot {
	if g.readsEachProject(s) {
		return g.policies.Latest(g.options.Place)
	}
	return s.snapshot
}

// policyAt never leaves the policy to the filter. A request may have begun under a config that had none
// of its own, and be answered under one that takes in no files.
func (g *Gateway) policyAt(place policyfiles.Place) *policy.Snapshot {
	s := g.settings.Load()
	if !g.readsEachProject(s) {
		s.leftOut.Warn(place)
		return s.snapshot
	}
	snapshot, _ := g.policies.Load(place)
	return snapshot
}

// keep tells what was not kept, but not again and again: most calls leave out the same files.
func (g *Gateway) keep(call native.Call) native.Kept {
	kept := keeping.Keeper{Place: g.options.Place}.Keep(call)
	if kept.NotKept != "" && kept.Refusal == nil {
		if last := g.notKept.Swap(new(kept.NotKept)); last == nil || *last != kept.NotKept {
			g.options.Notice("not kept for undo: " + kept.NotKept)
		}
	}
	return kept
}

// CacheDir is where compiled modules are kept. It is empty if there is nowhere.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "interlock")
}

// ServeHTTP implements http.Handler.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.refreshGrants()
	g.host.ServeHTTP(w, r)
}

// Close fails the streams that are still open, and waits a few seconds at most for the disk.
func (g *Gateway) Close() error {
	deadline := time.Now().Add(backlog.FlushTime)
	g.stopWatching()
	stopped := make(chan struct{})
	go func() { g.watching.Wait(); close(stopped) }()
	select {
	case <-stopped:
	case <-time.After(time.Until(deadline)): // It is stuck on a file.
	}
	defer g.flushRecords(deadline)
	return g.host.Close()
}

func (g *Gateway) moduleLogged(level host.Level, line string) {
	// The marker counts only at the start of a line, since other lines may quote what a model wrote.
	if strings.HasPrefix(line, record.Marker) {
		if decision, ok := record.FromLogLine([]byte(line)); ok {
			g.decided(decision, len(line))
			return
		}
	}
	// What the module says of its config is left out, because announce and warn say it with the names of the files.
	if level >= host.Warn && !strings.HasPrefix(line, enforcement.Marker) {
		g.options.Notice(line)
	}
}

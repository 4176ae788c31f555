// Package gateway runs the filter as Interlock's own proxy does: configured
// from the user's files, which it follows, and feeding the audit log.
package gateway

import (
	"context"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/backlog"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
)

// bufferLimit is above the module's own limits, which give the better errors.
const bufferLimit = 128 << 20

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
	g.warnOfDiskTrouble()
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
		g.host, err = host.NewNative(g.nativePlugin(), answerHealthChecks(o.Upstream), c, options)
	} else {
		g.host, err = host.New(o.Module, answerHealthChecks(o.Upstream), c, options)
	}
	return err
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

package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// callback is an export that the host calls.
type callback int

const (
	onVMStart callback = iota
	onConfigure
	onContextCreate
	onRequestHeaders
	onRequestBody
	onRequestTrailers
	onResponseHeaders
	onResponseBody
	onResponseTrailers
	onCalloutResponse
	onTick
	onDone
	onLog
	onDelete
	callbackCount
)

var callbackNames = [callbackCount]string{
	onVMStart:          "proxy_on_vm_start",
	onConfigure:        "proxy_on_configure",
	onContextCreate:    "proxy_on_context_create",
	onRequestHeaders:   "proxy_on_request_headers",
	onRequestBody:      "proxy_on_request_body",
	onRequestTrailers:  "proxy_on_request_trailers",
	onResponseHeaders:  "proxy_on_response_headers",
	onResponseBody:     "proxy_on_response_body",
	onResponseTrailers: "proxy_on_response_trailers",
	onCalloutResponse:  "proxy_on_http_call_response",
	onTick:             "proxy_on_tick",
	onDone:             "proxy_on_done",
	onLog:              "proxy_on_log",
	onDelete:           "proxy_on_delete",
}

// rootID is the plugin's context.
const rootID = 1

// instance is one copy of the module, shared by many streams. mu guards it and
// those streams, and is never held over I/O.
type instance struct {
	host   *Host
	config Config
	// ctx carries the instance to host calls, and ends with it.
	ctx    context.Context
	cancel context.CancelFunc
	dead   atomic.Bool
	// load is len(streams), for callers that do not hold the lock.
	load atomic.Int32

	mu         sync.Mutex
	module     api.Module
	memory     api.Memory
	freeMemory func()
	callbacks  [callbackCount]api.Function
	allocator  api.Function
	stack      [5]uint64
	allocStack [1]uint64

	streams    map[uint32]*stream
	lastID     uint32
	current    *stream // the effective context; nil for the plugin's
	properties map[string]string
	callouts   int
	answer     *calloutAnswer // during its callback
	tickPeriod time.Duration
	ticker     *time.Timer

	initializing, allocating, retired bool

	// These are reported once the lock is released.
	logs []logLine
	trap error
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

// startInstance also returns what the module logged while it started.
func (h *Host) startInstance(config Config) (*instance, []logLine, error) {
	in := &instance{
		host:       h,
		config:     config,
		streams:    map[uint32]*stream{},
		properties: map[string]string{},
		lastID:     rootID,
	}
	in.ctx, in.cancel = context.WithCancel(context.WithValue(h.lifetime, instanceKey{}, in))
	h.running.Add(1)
	in.mu.Lock()
	defer in.mu.Unlock()
	err := in.instantiate()
	if err == nil {
		err = in.configure()
	}
	logs := in.logs
	in.logs, in.trap = nil, nil
	if err != nil {
		in.destroy()
		return nil, nil, err
	}
	context.AfterFunc(in.ctx, func() {
		in.mu.Lock()
		defer in.unlock()
		in.destroy()
	})
	return in, logs, nil
}

func (in *instance) instantiate() error {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize", "_start").
		WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader).
		WithStdout(&logWriter{in: in, level: Info}).WithStderr(&logWriter{in: in, level: Error})
	for name, value := range in.config.Env {
		config = config.WithEnv(name, value)
	}
	ctx, freeMemory := reserveMemory(in.ctx)
	in.freeMemory, in.initializing = freeMemory, true
	module, err := in.host.engine.runtime.InstantiateModule(ctx, in.host.engine.module, config)
	in.initializing = false
	if err != nil {
		if reason := errorText(in.logs); reason != "" {
			err = fmt.Errorf("%w\n%s", err, reason)
		}
		return fmt.Errorf("starting the module: %w", err)
	}
	return in.bind(module)
}

// bind looks up the module's exports.
func (in *instance) bind(module api.Module) error {
	in.module, in.memory = module, module.ExportedMemory("memory")
	// Envoy looks for an allocator in this order.
	in.allocator = cmp.Or(module.ExportedFunction("malloc"), module.ExportedFunction("proxy_on_memory_allocate"))
	if in.memory == nil || in.allocator == nil {
		return errors.New("the module exports no memory or no allocator")
	}
	for c, name := range callbackNames {
		in.callbacks[c] = module.ExportedFunction(name)
	}
	return nil
}

func (in *instance) configure() error {
	accepts := func(c callback, size int) bool {
		return in.callbacks[c] == nil || in.call(nil, c, rootID, uint32(size)) != 0
	}
	in.call(nil, onContextCreate, rootID, 0)
	if accepts(onVMStart, 0) && accepts(onConfigure, len(in.config.Plugin)) {
		return in.trap
	}
	reason := errorText(in.logs)
	if in.trap != nil {
		return fmt.Errorf("%w\n%s", in.trap, reason)
	}
	return &RefusedError{Reason: reason}
}

// call runs a callback in a stream's context, or with nil in the plugin's. It
// returns 0 for a callback that is missing or traps.
func (in *instance) call(s *stream, c callback, args ...uint32) uint32 {
	if in.callbacks[c] == nil {
		return 0
	}
	for i, arg := range args {
		in.stack[i] = uint64(arg)
	}
	in.current = s
	err := in.callbacks[c].CallWithStack(in.ctx, in.stack[:])
	in.current = nil
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is frames without names
		in.trap = fmt.Errorf("the module trapped in %s: %s", callbackNames[c], cause)
		in.destroy()
		return 0
	}
	return uint32(in.stack[0])
}

// unlock releases the instance, and only then does the I/O of reporting.
func (in *instance) unlock() {
	if in.retired && len(in.streams) == 0 && in.callouts == 0 {
		in.call(nil, onDone, rootID)
		in.call(nil, onDelete, rootID)
		in.destroy()
	}
	logs, trap := in.logs, in.trap
	in.logs, in.trap = nil, nil
	in.mu.Unlock()
	for _, line := range logs {
		in.host.options.Log(line.level, line.text)
	}
	if trap != nil {
		in.host.options.Fault(trap)
	}
}

// retire lets the instance end with its last stream and callout.
func (in *instance) retire() {
	in.mu.Lock()
	defer in.unlock()
	in.retired = true
}

// destroy fails the instance's streams closed, and frees it.
func (in *instance) destroy() {
	if in.dead.Swap(true) {
		return
	}
	for _, s := range in.streams {
		s.interrupt(unavailable)
	}
	in.setTickPeriod(0)
	in.cancel()
	if in.module != nil {
		_ = in.module.Close(in.ctx) // it holds only memory
	}
	in.freeMemory()
	in.module, in.memory, in.allocator, in.callbacks = nil, nil, nil, [callbackCount]api.Function{}
	in.host.running.Done()
}

func (in *instance) attach(s *stream) bool {
	in.mu.Lock()
	defer in.unlock()
	if in.retired || in.dead.Load() {
		return false
	}
	s.in, s.id = in, in.nextID()
	in.streams[s.id] = s
	in.load.Add(1)
	in.call(s, onContextCreate, s.id, rootID)
	return true
}

func (in *instance) detach(s *stream) {
	in.mu.Lock()
	defer in.unlock()
	s.detached = true
	s.wake()
	in.call(s, onDone, s.id)
	in.call(s, onLog, s.id)
	in.call(s, onDelete, s.id)
	delete(in.streams, s.id)
	in.load.Add(-1)
}

// nextID numbers streams and callouts, skipping ids in use when it wraps.
func (in *instance) nextID() uint32 {
	for {
		in.lastID++
		if in.lastID > rootID && in.streams[in.lastID] == nil {
			return in.lastID
		}
	}
}

func (in *instance) setTickPeriod(period time.Duration) {
	in.tickPeriod = period
	if in.ticker != nil {
		in.ticker.Stop()
	}
	if period > 0 {
		in.ticker = time.AfterFunc(period, in.tick)
	}
}

func (in *instance) tick() {
	in.mu.Lock()
	defer in.unlock()
	if in.tickPeriod > 0 {
		in.call(nil, onTick, rootID)
		in.setTickPeriod(in.tickPeriod)
	}
}

package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// wasmInstance is an instance whose guest is a copy of the module.
type wasmInstance struct {
	*instance
	engine *wasmEngine
	// callContext carries the instance to host calls.
	callContext context.Context

	module     api.Module
	memory     api.Memory
	freeMemory func()
	callbacks  [callbackCount]api.Function
	allocator  api.Function
	stack      [len(arguments{})]uint64
	allocStack [1]uint64

	properties map[string]string
	tickPeriod time.Duration
	ticker     *time.Timer

	initializing, allocating bool
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *wasmInstance { return ctx.Value(instanceKey{}).(*wasmInstance) }

// startInstance also returns what the module logged while it started.
func (e *wasmEngine) startInstance(h *Host, config Config) (*instance, []logLine, error) {
	in := &wasmInstance{engine: e, properties: map[string]string{}}
	in.instance = h.newInstance(config, in)
	in.callContext = context.WithValue(in.ctx, instanceKey{}, in)
	e.running.Add(1)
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
	in.endWithHost()
	return in.instance, logs, nil
}

func (in *wasmInstance) instantiate() error {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize", "_start").
		WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader).
		WithStdout(&logWriter{in: in.instance, level: Info}).WithStderr(&logWriter{in: in.instance, level: Error})
	for name, value := range in.config.Env {
		config = config.WithEnv(name, value)
	}
	ctx, freeMemory := reserveMemory(in.callContext)
	in.freeMemory, in.initializing = freeMemory, true
	module, err := in.engine.runtime.InstantiateModule(ctx, in.engine.module, config)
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
func (in *wasmInstance) bind(module api.Module) error {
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

func (in *wasmInstance) configure() error {
	accepts := func(c callback, size int) bool {
		return in.callbacks[c] == nil || in.call(nil, c, rootID, uint32(size)) != 0
	}
	in.call(nil, onContextCreate, rootID, 0)
	if accepts(onVMStart, 0) && accepts(onConfigure, len(in.config.Plugin)) && in.trap == nil {
		return nil
	}
	reason := errorText(in.logs)
	if in.trap != nil {
		return fmt.Errorf("%w\n%s", in.trap, reason)
	}
	return &RefusedError{Reason: reason}
}

func (in *wasmInstance) run(c callback, args arguments) (uint32, error) {
	if in.callbacks[c] == nil {
		return 0, nil
	}
	for i, arg := range args {
		in.stack[i] = uint64(arg)
	}
	if err := in.callbacks[c].CallWithStack(in.callContext, in.stack[:]); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is frames without names
		return 0, fmt.Errorf("the module trapped in %s: %s", callbackNames[c], cause)
	}
	return uint32(in.stack[0]), nil
}

func (in *wasmInstance) free() {
	in.setTickPeriod(0)
	if in.module != nil {
		_ = in.module.Close(in.callContext) // it holds only memory
	}
	in.freeMemory()
	in.module, in.memory, in.allocator, in.callbacks = nil, nil, nil, [callbackCount]api.Function{}
	in.engine.running.Done()
}

func (in *wasmInstance) setTickPeriod(period time.Duration) {
	in.tickPeriod = period
	if in.ticker != nil {
		in.ticker.Stop()
	}
	if period > 0 {
		in.ticker = time.AfterFunc(period, in.tick)
	}
}

func (in *wasmInstance) tick() {
	in.mu.Lock()
	defer in.unlock()
	if in.tickPeriod > 0 {
		in.call(nil, onTick, rootID)
		in.setTickPeriod(in.tickPeriod)
	}
}

package host

import (
	"context"
	"sync"
	"sync/atomic"
)

// callback is a function of the filter that the host calls.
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

// guest is the filter that an instance calls: a copy of a wasm module, or linked code.
type guest interface {
	// run returns 0 for a callback that the guest lacks. After an error it is not called again.
	run(c callback, args arguments) (uint32, error)
	// free is called once, when the instance ends.
	free()
}

// arguments are a callback's, in the ABI's order.
type arguments [5]uint32

// instance is a guest and the streams that share it, which all fail if it does. mu guards the guest
// and those streams. The host never holds it over I/O.
type instance struct {
	host   *Host
	config Config
	// ctx ends with the instance.
	ctx    context.Context
	cancel context.CancelFunc
	dead   atomic.Bool
	// load is len(streams), for callers that do not hold the lock.
	load atomic.Int32

	mu       sync.Mutex
	guest    guest
	streams  map[uint32]*stream
	lastID   uint32
	current  *stream // the effective context; nil for the plugin's
	callouts int
	answer   *calloutAnswer // during its callback
	retired  bool

	// These are reported once the lock is released.
	logs []logLine
	trap error
}

func (h *Host) newInstance(config Config, g guest) *instance {
	in := &instance{host: h, config: config, guest: g, streams: map[uint32]*stream{}, lastID: rootID}
	in.ctx, in.cancel = context.WithCancel(h.lifetime)
	return in
}

// endWithHost has the instance destroyed when the host is closed, until stop is called.
func (in *instance) endWithHost() (stop func() bool) {
	return context.AfterFunc(in.ctx, func() {
		in.mu.Lock()
		defer in.unlock()
		in.destroy()
	})
}

// call runs a callback in a stream's context, or with nil in the plugin's. It
// returns 0 for a callback that is missing or fails.
func (in *instance) call(s *stream, c callback, args ...uint32) uint32 {
	if in.dead.Load() {
		return 0
	}
	var all arguments
	copy(all[:], args)
	in.current = s
	result, err := in.guest.run(c, all)
	in.current = nil
	if err != nil {
		in.trap = err
		in.destroy()
		return 0
	}
	return result
}

// actOn makes a stream the effective context. Nil is the plugin's.
func (in *instance) actOn(s *stream) {
	in.current = s
	if s != nil && in.answer != nil {
		s.calloutsLogged = append(s.calloutsLogged, in.answer.logged)
	}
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
	in.guest.free()
	in.cancel()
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

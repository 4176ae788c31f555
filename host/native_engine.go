package host

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
)

// nativeEngine runs a filter that is linked into the program.
type nativeEngine struct{ plugin platform.Plugin }

func (e nativeEngine) startPool(h *Host, config Config) (_ pool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(onConfigure, cause)
		}
	}()
	startup := &nativeStartup{env: config.Env}
	filter, err := e.plugin.Start(config.Plugin, startup)
	if err != nil {
		return nil, &RefusedError{Reason: err.Error()}
	}
	for _, line := range startup.logs {
		h.options.Log(line.level, line.text)
	}
	p := &nativePool{host: h, config: config, filter: filter}
	p.moveGauges(1)
	return p, nil
}

// close waits for no stream. There is no memory to unmap, and a callback may be stuck on a disk.
func (nativeEngine) close() error { return nil }

// nativeStartup implements platform.Startup.
type nativeStartup struct {
	env  map[string]string
	logs []logLine
}

func (s *nativeStartup) Getenv(name string) string { return s.env[name] }

func (s *nativeStartup) Log(level platform.Level, message string) {
	s.logs = append(s.logs, nativeLine(level, message))
}

func nativeLine(level platform.Level, message string) logLine {
	return logLine{level: Debug + Level(level-platform.Debug), text: message}
}

// nativePool gives each stream an instance of its own, so that streams share no lock and fail alone.
type nativePool struct {
	host   *Host
	config Config
	filter platform.Filter
}

func (p *nativePool) attach(s *stream) (bool, error) {
	in := &nativeInstance{filter: p.filter, stream: s}
	in.instance = p.host.newInstance(p.config, in)
	in.mu.Lock()
	in.stopWaiting = in.endWithHost()
	in.mu.Unlock()
	defer in.retire()
	return in.attach(s), nil
}

// retire leaves the instances alone, since each is retired as soon as it has its stream.
func (p *nativePool) retire() { p.moveGauges(-1) }

// moveGauges counts up and down, because the next pool starts before this one retires, and may have the same gauges.
func (p *nativePool) moveGauges(offset int64) {
	metrics := &p.host.metrics
	for _, name := range p.filter.Gauges() {
		metrics.increment(uint64(metrics.define(Gauge, name)), offset, false)
	}
}

// nativeInstance is an instance whose guest is a linked filter, for one stream.
type nativeInstance struct {
	*instance
	filter    platform.Filter
	stream    *stream
	callbacks platform.Callbacks
	// awaited has what to call with each callout's answer, by the callout's id.
	awaited     map[uint32]func(platform.Answer)
	stopWaiting func() bool
}

func (in *nativeInstance) run(c callback, args arguments) (_ uint32, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(c, cause)
		}
	}()
	action, size, last := platform.Continue, int(args[1]), args[2] != 0
	switch c {
	case onContextCreate:
		in.callbacks = in.filter.NewStream(nativeStream{in})
	case onRequestHeaders:
		action = in.callbacks.OnRequestHeaders(last)
	case onRequestBody:
		action = in.callbacks.OnRequestBody(size, last)
	case onResponseHeaders:
		action = in.callbacks.OnResponseHeaders(last)
	case onResponseBody:
		action = in.callbacks.OnResponseBody(size, last)
	case onResponseTrailers:
		action = in.callbacks.OnResponseTrailers()
	case onCalloutResponse:
		in.receive(args[1])
	case onLog: // It comes once for a stream, and never for the plugin, unlike onDone.
		in.awaited = nil
		in.callbacks.OnDone()
	default:
	}
	return uint32(action), nil
}

// receive hands over a callout's answer, unless the client has left.
func (in *nativeInstance) receive(id uint32) {
	done := in.awaited[id]
	if done == nil {
		return
	}
	delete(in.awaited, id)
	in.actOn(in.stream)
	answer := platform.Answer{Body: in.answer.body}
	for _, header := range in.answer.headers {
		answer.Headers = append(answer.Headers, [2]string{strings.ToLower(header.name), header.value})
	}
	answer.Status, _ = strconv.Atoi(answer.Header(":status")) // It is 0 if no answer came.
	done(answer)
}

func (in *nativeInstance) free() {
	in.stopWaiting()
	in.callbacks, in.awaited = nil, nil
}

// panicked repeats only the runtime's own messages. Any other value may hold a prompt or a key.
func panicked(c callback, cause any) error {
	if fault, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("the filter panicked in %s: %w", callbackNames[c], fault)
	}
	return fmt.Errorf("the filter panicked in %s, with a value of type %T", callbackNames[c], cause)
}

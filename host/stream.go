package host

import (
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
)

// localReply is an answer that takes the place of the next handler's. Once the
// response has started, it can only be a reset.
type localReply struct {
	status  int
	headers headerMap
	body    string
}

var (
	reset           = &localReply{}
	unavailable     = &localReply{status: http.StatusServiceUnavailable, body: "the filter failed\n"}
	requestTooLarge = &localReply{
		status: http.StatusRequestEntityTooLarge, body: "the request is larger than the filter's buffer\n",
	}
	responseTooLarge = &localReply{
		status: http.StatusInternalServerError, body: "the response is larger than the filter's buffer\n",
	}
	mangled = &localReply{
		status: http.StatusInternalServerError, body: "the filter left an invalid path or status\n",
	}
)

func (l *localReply) write(w http.ResponseWriter) {
	header := l.headers.addTo(w.Header())
	header.Set("Content-Length", strconv.Itoa(len(l.body)))
	if l.body != "" && header.Get("Content-Type") == "" {
		header.Set("Content-Type", "text/plain")
	}
	w.WriteHeader(l.status)
	_, _ = io.WriteString(w, l.body) // nobody is left to tell
}

func isFinalStatus(code int) bool { return code >= 200 && code <= 999 }

// stream is one HTTP exchange, guarded by its instance's lock.
type stream struct {
	in       *instance
	id       uint32
	original *http.Request
	cancel   context.CancelFunc // stops the next handler

	request, response flow
	properties        map[string]string
	interruption      *localReply
	detached          bool
	// calloutsLogged has the channel of each callout whose callback acted on this stream.
	calloutsLogged []chan struct{}
}

func newStream(r *http.Request, cancel context.CancelFunc) *stream {
	s := &stream{original: r, cancel: cancel}
	s.request = flow{
		stream: s, onHeaders: onRequestHeaders, onBody: onRequestBody, onTrailers: onRequestTrailers,
		overflow: requestTooLarge, wakeup: make(chan struct{}, 1),
	}
	s.response = flow{
		stream: s, onHeaders: onResponseHeaders, onBody: onResponseBody, onTrailers: onResponseTrailers,
		overflow: responseTooLarge, wakeup: make(chan struct{}, 1),
	}
	return s
}

// unlock releases the instance, and returns once all that the module has said about this stream is logged.
// A callout reports from its own goroutine, which the stream's output could otherwise overtake.
func (s *stream) unlock() {
	callouts := s.calloutsLogged
	s.in.unlock()
	for _, logged := range callouts {
		<-logged
	}
}

func (s *stream) err() error {
	if s.interruption != nil || s.detached {
		return errInterrupted
	}
	return nil
}

// interrupt stops both flows. The first interruption is the one sent.
func (s *stream) interrupt(reply *localReply) {
	if s.interruption == nil {
		s.interruption = reply
		s.cancel()
		s.wake()
	}
}

func (s *stream) wake() {
	s.request.wake()
	s.response.wake()
}

// fail is interrupt for a caller that does not hold the lock.
func (s *stream) fail(reply *localReply) error {
	s.in.mu.Lock()
	defer s.in.unlock()
	s.interrupt(reply)
	return errInterrupted
}

func (s *stream) serve(ctx context.Context, w http.ResponseWriter, next http.Handler) {
	control := http.NewResponseController(w)
	// Without this, HTTP/1 closes the request's body when the response starts.
	// Other protocols have no need of it.
	_ = control.EnableFullDuplex()
	body := &requestBody{ctx: ctx, flow: &s.request, source: s.original.Body}
	out := newResponseWriter(ctx, &s.response, w)
	defer func() {
		s.in.detach(s)
		if !out.hijacked {
			body.drain(w, s.original)
		}
	}()
	if r, err := body.open(s.original); err == nil && !out.relay(next, r) {
		_ = s.fail(reset)
	}
	if !out.hijacked && !out.complete && !s.sendInterruption(w, out.started) {
		// Nothing more is read from a connection that is being broken.
		out.hijacked = true
		abort(control, s.original, out.started)
	}
}

// sendInterruption reports false if the stream must be reset instead.
func (s *stream) sendInterruption(w http.ResponseWriter, started bool) bool {
	s.in.mu.Lock()
	reply := s.interruption
	// As in Envoy, a reply made before any response passes the response callbacks.
	filtered := reply != reset && s.response.stage == notStarted && !s.in.dead.Load()
	if filtered {
		s.interruption = nil
	}
	s.in.unlock()
	switch {
	case started || reply == reset:
		return false
	case !filtered:
		reply.write(w)
		return true
	}
	out := newResponseWriter(s.original.Context(), &s.response, w)
	reply.write(out)
	out.finish()
	return out.complete || s.sendInterruption(w, out.started)
}

// abort breaks the stream so that the client cannot take it for a whole one.
func abort(control *http.ResponseController, r *http.Request, started bool) {
	if started {
		_ = control.Flush()
	}
	if !r.ProtoAtLeast(1, 1) { // In HTTP/1.0, an orderly close is how a whole body ends.
		if conn, _, err := control.Hijack(); err == nil {
			if tcp, ok := conn.(*net.TCPConn); ok {
				_ = tcp.SetLinger(0)
			}
			_ = conn.Close()
		}
	}
	panic(http.ErrAbortHandler)
}

package exchange

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/platform"
)

// stream carries one exchange's bytes to and from the proxy. The module and the native engine both run it.
type stream struct {
	proxy    platform.Stream
	exchange *Exchange
	// Envoy loses a chunk if a reply is resumed before its end has arrived.
	pausedAtEnd bool
}

// NewStream implements platform.Filter.
func (f *Filter) NewStream(proxy platform.Stream) platform.Callbacks {
	s := &stream{proxy: proxy}
	s.exchange = f.newExchange(proxy, s.resume)
	return s
}

func (s *stream) OnRequestHeaders(bool) platform.Action {
	if isProbe(s.proxy.Request()) {
		return s.answerProbe()
	}
	return s.refuse(s.exchange.RequestHeaders(s.proxy.Request()))
}

func (s *stream) OnRequestBody(size int, last bool) platform.Action {
	s.exchange.enter()
	defer s.exchange.leave()
	if !s.exchange.ReadsRequest() {
		return platform.Continue
	}
	chunk := s.proxy.Request().Body(size)
	out, refusal := s.exchange.RequestBody(chunk, last)
	if refusal == nil {
		replace(s.proxy.Request(), chunk, out)
	}
	return s.refuse(refusal)
}

func (s *stream) OnResponseHeaders(empty bool) platform.Action {
	s.exchange.enter()
	defer s.exchange.leave()
	return s.refuse(s.exchange.ReplyHeaders(s.proxy.Response(), empty))
}

func (s *stream) OnResponseBody(size int, last bool) platform.Action {
	s.exchange.enter()
	defer s.exchange.leave()
	if !s.exchange.ReadsReply() {
		return platform.Continue
	}
	chunk := s.proxy.Response().Body(size)
	out, wait := s.exchange.ReplyBody(chunk, last)
	// Held bytes stay in the exchange, so a paused buffer is always empty.
	replace(s.proxy.Response(), chunk, out)
	return s.pauseIf(wait, last)
}

func (s *stream) OnResponseTrailers() platform.Action {
	s.exchange.enter()
	defer s.exchange.leave()
	if !s.exchange.ReadsReply() {
		return platform.Continue
	}
	return s.pauseIf(s.finish(), true)
}

func (s *stream) OnDone() {
	s.exchange.enter()
	defer s.exchange.leave()
	s.exchange.isOver, s.pausedAtEnd = true, false
}

func (s *stream) pauseIf(wait, last bool) platform.Action {
	if s.pausedAtEnd = wait && last; wait {
		return platform.Pause
	}
	return platform.Continue
}

// resume sends the end of a paused reply, once the judges have answered.
func (s *stream) resume() {
	// finish may have made Envoy reset the stream, and to resume it then would crash Envoy.
	if s.pausedAtEnd && !s.finish() && !s.exchange.isOver {
		s.pausedAtEnd = false
		if err := s.proxy.Response().Resume(); err != nil {
			s.proxy.Log(platform.Warn, "a reply could not be resumed: "+err.Error())
		}
	}
}

// finish writes the end of a reply from outside a body callback.
func (s *stream) finish() (wait bool) {
	out, wait := s.exchange.ReplyBody(nil, true)
	if len(out) > 0 {
		if err := s.proxy.Response().ReplaceBody(out); err != nil {
			s.proxy.Log(platform.Warn, "the held end of a reply was lost to its trailers: "+err.Error())
		}
	}
	return wait
}

func (s *stream) refuse(refusal *Refusal) platform.Action {
	if refusal == nil {
		return platform.Continue
	}
	s.proxy.Respond(refusal.Status, [][2]string{{"content-type", "application/json"}}, refusal.Body)
	return platform.Pause
}

// replace puts out in the place of chunk. If it cannot, going on would let bytes through unchecked, so
// it panics, and the proxy fails closed.
func replace(flow platform.Flow, chunk, out []byte) {
	if len(out) == len(chunk) && (len(out) == 0 || &out[0] == &chunk[0] || bytes.Equal(out, chunk)) {
		return
	}
	if err := flow.ReplaceBody(out); err != nil {
		panic(err)
	}
}

package main

import (
	"bytes"

	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm/types"

	"github.com/interlock-dev/interlock/plugin/internal/exchange"
)

// exchangeCost is roughly what an exchange allocates beyond its bodies.
const exchangeCost = 16 << 10

// stream carries one exchange's bytes to and from the proxy.
type stream struct {
	types.DefaultHttpContext
	exchange *exchange.Exchange
	// Envoy loses a chunk if a reply is resumed before its end has arrived.
	pausedAtEnd bool
}

func (s *stream) OnHttpRequestHeaders(int, bool) types.Action {
	return refuse(s.exchange.RequestHeaders(requestHeaders))
}

func (s *stream) OnHttpRequestBody(size int, last bool) types.Action {
	if !s.exchange.ReadsRequest() {
		return types.ActionContinue
	}
	defer heap.collectIfDue(size)
	chunk := borrow(proxywasm.GetHttpRequestBody, size)
	out, refusal := s.exchange.RequestBody(chunk, last)
	if refusal == nil && !same(out, chunk) {
		must(proxywasm.ReplaceHttpRequestBody(out))
	}
	return refuse(refusal)
}

func (s *stream) OnHttpResponseHeaders(_ int, empty bool) types.Action {
	return refuse(s.exchange.ReplyHeaders(replyHeaders, empty))
}

func (s *stream) OnHttpResponseBody(size int, last bool) types.Action {
	if !s.exchange.ReadsReply() {
		return types.ActionContinue
	}
	defer heap.collectIfDue(size)
	chunk := borrow(proxywasm.GetHttpResponseBody, size)
	out, wait := s.exchange.ReplyBody(chunk, last)
	// Held bytes stay in the module, so a paused buffer is always empty.
	if !same(out, chunk) {
		must(proxywasm.ReplaceHttpResponseBody(out))
	}
	return s.pauseIf(wait, last)
}

func (s *stream) OnHttpResponseTrailers(int) types.Action {
	if !s.exchange.ReadsReply() {
		return types.ActionContinue
	}
	return s.pauseIf(s.finish(), true)
}

func (s *stream) OnHttpStreamDone() {
	// A pending callout keeps this stream alive, but need not keep its reply.
	s.exchange, s.pausedAtEnd = nil, false
	heap.collectIfDue(exchangeCost)
}

func (s *stream) pauseIf(wait, last bool) types.Action {
	if s.pausedAtEnd = wait && last; wait {
		return types.ActionPause
	}
	return types.ActionContinue
}

// resume sends the end of a paused reply, once the judges have answered.
func (s *stream) resume() {
	if s.pausedAtEnd && !s.finish() {
		s.pausedAtEnd = false
		if err := proxywasm.ResumeHttpResponse(); err != nil {
			proxywasm.LogWarn("a reply could not be resumed: " + err.Error())
		}
	}
}

// finish writes the end of a reply from outside a body callback.
func (s *stream) finish() (wait bool) {
	out, wait := s.exchange.ReplyBody(nil, true)
	if len(out) > 0 {
		if err := proxywasm.ReplaceHttpResponseBody(out); err != nil {
			proxywasm.LogWarn("the held end of a reply was lost to its trailers: " + err.Error())
		}
	}
	return wait
}

func refuse(refusal *exchange.Refusal) types.Action {
	if refusal == nil {
		return types.ActionContinue
	}
	const notGRPC = -1
	must(proxywasm.SendHttpResponse(uint32(refusal.Status), [][2]string{{"content-type", "application/json"}},
		refusal.Body, notGRPC))
	return types.ActionPause
}

func read(get func(start, size int) ([]byte, error), size int) []byte {
	if size == 0 {
		return nil
	}
	chunk, err := get(0, size)
	must(err)
	return chunk
}

func same(a, b []byte) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || bytes.Equal(a, b))
}

// must traps where going on would let bytes through unchecked. The proxy then fails closed.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

package main

import (
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm/types"

	"github.com/interlock-dev/interlock/internal/platform"
)

// exchangeCost is roughly what an exchange allocates beyond its bodies.
const exchangeCost = 16 << 10

// stream passes the SDK's callbacks on, and collects garbage after them.
type stream struct {
	types.DefaultHttpContext
	callbacks platform.Callbacks
}

func (s *stream) OnHttpRequestHeaders(_ int, last bool) types.Action {
	// Envoy shows this to later filters as wasm.interlock, so that one can refuse a request that missed the module.
	_ = proxywasm.SetProperty([]string{"interlock"}, []byte("1")) // if it fails, that filter refuses
	return types.Action(s.callbacks.OnRequestHeaders(last))
}

func (s *stream) OnHttpRequestBody(size int, last bool) types.Action {
	defer heap.collectIfDue(size)
	return types.Action(s.callbacks.OnRequestBody(size, last))
}

func (s *stream) OnHttpResponseHeaders(_ int, last bool) types.Action {
	return types.Action(s.callbacks.OnResponseHeaders(last))
}

func (s *stream) OnHttpResponseBody(size int, last bool) types.Action {
	defer heap.collectIfDue(size)
	return types.Action(s.callbacks.OnResponseBody(size, last))
}

func (s *stream) OnHttpResponseTrailers(int) types.Action {
	return types.Action(s.callbacks.OnResponseTrailers())
}

func (s *stream) OnHttpStreamDone() {
	s.callbacks.OnDone()
	heap.collectIfDue(exchangeCost)
}

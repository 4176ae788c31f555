package gateway

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/platform"
)

// Poison in a chunk of a reply makes the native filter in this process panic. Nothing is known that
// makes the real one do so.
const Poison = ": poison\n\n"

// fragile is a plugin with that weakness.
type fragile struct{ platform.Plugin }

func (p fragile) Start(configuration []byte, startup platform.Startup) (platform.Filter, error) {
	filter, err := p.Plugin.Start(configuration, startup)
	return fragileFilter{filter}, err
}

type fragileFilter struct{ platform.Filter }

func (f fragileFilter) NewStream(proxy platform.Stream) platform.Callbacks {
	return fragileStream{Callbacks: f.Filter.NewStream(proxy), proxy: proxy}
}

type fragileStream struct {
	platform.Callbacks
	proxy platform.Stream
}

func (s fragileStream) OnResponseBody(size int, last bool) platform.Action {
	if bytes.Contains(s.proxy.Response().Body(size), []byte(Poison)) {
		panic("the reply is poisoned")
	}
	return s.Callbacks.OnResponseBody(size, last)
}

package gate

import (
	"slices"

	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// Held is roughly how many bytes the gate keeps, of the request and of the calls.
func (g *Gate) Held() int {
	held := g.context.Size()
	for _, e := range g.entries {
		held += e.Size()
	}
	return held
}

// HasArriving reports whether some call is incomplete.
func (g *Gate) HasArriving() bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool { return e.State == wire.Arriving })
}

// HasOversized reports whether some call was too large, and so may have been closed before its end.
func (g *Gate) HasOversized() bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool {
		return e.Fault == wire.Oversized && e.State != wire.Arriving
	})
}

// ForgetFiles drops the request's earlier calls. The files that this reply has written stay known.
func (g *Gate) ForgetFiles(atLeast int) bool { return g.context.ForgetFiles(atLeast) }

// Discard frees all that the gate keeps, once no more calls of the reply will be let through.
func (g *Gate) Discard() {
	for _, e := range g.entries {
		e.Discard()
	}
	g.passed, g.inHistory, g.context = nil, 0, request.Context{}
}

// Package native is Interlock's filter as Go code, for [github.com/interlock-dev/interlock/host.NewNative].
// It is the core that the wasm module is built from, and takes the same configuration. Linked into a
// program it is several times quicker, needs no module, and can be given the disk.
package native

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/exchange"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

// Conversation is what a request says about where its agent works.
type Conversation = gate.Conversation

// Call is a call that may be about to run.
type Call = gate.Call

// Kept is what became of the files that a call has at stake.
type Kept = gate.Kept

// Plugin is the filter. The zero value judges exactly as the module does.
type Plugin struct {
	// Locate adds what only the agent's own machine knows. It returns the environment in which a
	// reply's calls are checked, and their policy; nil leaves the configuration's in force. It is called
	// once for each reply that is read, as it begins, and with an empty Conversation when a client asks
	// what is enforced. It may block, which holds up only that reply, and is called from many goroutines at once.
	//
	// A client can name any directory, so set it only in a proxy that no other user can reach.
	Locate func(Conversation) (guard.Environment, *policy.Snapshot)
	// Keep copies the files that a call may destroy, before the call is sent on. It is asked only where
	// Locate has given a disk. Like Locate, it may block, and is called from many goroutines at once.
	Keep func(Call) Kept
}

// Start is for package host to call.
func (p Plugin) Start(configuration []byte, startup platform.Startup) (platform.Filter, error) {
	machine := gate.Machine{Locate: p.Locate, Keep: p.Keep}
	return exchange.NewFilter(configuration, startup, machine, room.New(room.Size))
}

package gateway

import (
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/plugin/config"
)

// storedGrants is one reading of the store. It is replaced only when the store has changed.
type storedGrants struct {
	stamp string
	live  []config.Grant
}

// readGrants returns the last reading if the disk does not answer.
func (g *Gateway) readGrants() *storedGrants {
	_ = g.grantWork.Try(func() error { // The queue tells of a stall.
		if stamp := g.grants.Stamp(); stamp != g.grantsRead.Load().stamp {
			g.grantsRead.Store(&storedGrants{stamp: stamp, live: g.grants.Live()})
		}
		return nil
	})
	return g.grantsRead.Load()
}

// refreshGrants runs before each request, because the agent tries again as
// soon as the user has allowed the call.
func (g *Gateway) refreshGrants() {
	if g.readGrants() == g.grantsApplied.Load() {
		return
	}
	g.configuring.Lock()
	defer g.configuring.Unlock()
	read := g.grantsRead.Load()
	if read == g.grantsApplied.Load() {
		return
	}
	if err := g.apply(g.settings.Load(), g.host.Reconfigure); err != nil {
		g.grantsApplied.Store(read) // Otherwise every request would try again.
		g.counted.reloadFailures.Add(1)
		g.options.Notice("the grants could not be loaded: " + err.Error())
	}
}

// markUsed tells a later gateway, and the hook, of the grant that let a call through.
func (g *Gateway) markUsed(decision record.Record) error {
	switch {
	case decision.Grant != grant.InChat:
		return g.grants.MarkUsed(decision.Grant, grant.HandOver(decision))
	case g.options.Local: // What a client on another machine types must not open this machine's hook.
		return g.grants.HandOver(decision.Fingerprint, grant.HandOver(decision))
	default:
		return nil
	}
}

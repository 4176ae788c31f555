package e2e

import (
	"errors"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
)

// push gives a team's Envoy a config until the test ends.
func (c client) push(config string) error {
	c.Cleanup(func() {
		if err := c.gateway.Reload(""); err != nil {
			c.Error(err)
		}
	})
	return c.gateway.Reload(config)
}

func TestAStreamKeepsItsConfigAcrossAPush(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		reply, release := c.reply(c.shell(destructive)...), make(chan struct{})
		x := c.exchange(reply.HeldAt(opening(reply.Pieces)+1, release))
		x.Profile = pilot
		pending := c.begin(x)
		if err := c.push(`{}`); err != nil {
			c.Fatal(err)
		}
		c.wantText("a new reply", c.proposeAs(pilot, destructive).Body, reply.Body())
		close(release)
		c.wantCalls(pending.Finish(), replaced("a"))
	})
}

func TestABadPushLeavesTheConfigInForce(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		err := c.push(`{"guard":{"mood":"monitor"}}`)
		if !errors.Is(err, gateway.ErrRefused) {
			c.Fatalf("got %v", err)
		}
		c.wantIn("the log", err.Error(), `unknown key "guard.mood"`)
		c.wantCalls(c.proposeAs(pilot, destructive), replaced("a"))
	})
}

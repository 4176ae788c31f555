package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// Each of these is within the limits on one stream. Together they are more than two workers may hold.
func TestEachLimitHoldsForAllStreamsTogether(t *testing.T) {
	const streams = 24
	// One Envoy is enough, since nothing here differs between them.
	hosts := enforcing.hosts()
	onEach(t, hosts[:min(3, len(hosts))], enforcing, func(c client) {
		shed := func() float64 { return c.metrics().Sum("interlock_unreadable_total", "cause=memory") }
		before := shed()
		content := slices.Repeat([]string{strings.Repeat("x", mebibyte/16)}, 9*16)
		input := slices.Concat([]string{`{"file_path":"notes.txt","content":"`}, content, []string{`"}`})
		events := messages.Around(messages.ToolBlock(1, write(0), input...)...)
		last := opening(events) + firstWith(events[opening(events):], "content_block_stop")
		release := make(chan struct{})
		large := c.stream(strings.Join(events[:last], ""), strings.Join(events[last:], "")).HeldAt(1, release)
		ordinary := c.reply(c.shell(routine)...)
		neighbour := c.begin(c.exchange(ordinary.HeldAt(len(ordinary.Pieces)-1, release)))
		results := make([]gateway.Result, streams)
		var ended sync.WaitGroup
		for i := range results {
			pending := c.begin(c.exchange(large))
			ended.Go(func() { results[i] = pending.Finish() })
		}
		c.eventually("a call gives way", func() bool { return shed() > before })
		c.wantCalls(c.propose(destructive), replaced("a"))
		close(release)
		ended.Wait()

		c.wantText("the neighbour's reply", neighbour.Finish().Body, ordinary.Body())
		gaveWay := 0
		for _, result := range results {
			if strings.Contains(result.Body, "call_oversized") {
				gaveWay++
				c.wantCalls(result, replaced("a"))
			} else {
				// A call that is held for long gets pings of our own.
				ping := wire.Event("ping", "")
				c.wantText("a call", strings.ReplaceAll(result.Body, ping, ""), strings.ReplaceAll(large.Body(), ping, ""))
			}
		}
		if counted := int(shed() - before); gaveWay != counted || gaveWay == streams {
			c.Errorf("%d of %d calls gave way, and %d were counted", gaveWay, streams, counted)
		}
	})
}

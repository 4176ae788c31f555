package e2e

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
)

// Each of these is within the limits on one stream. Together they are more than two workers may hold.
func TestEachLimitHoldsForAllStreamsTogether(t *testing.T) {
	const streams = 24
	// One Envoy is enough, since nothing here differs between them.
	hosts := enforcing.hosts()
	onEach(t, hosts[:min(3, len(hosts))], enforcing, func(c client) {
		wantRise := c.counts()
		content := slices.Repeat([]string{strings.Repeat("x", mebibyte/16)}, 9*16)
		input := slices.Concat([]string{`{"file_path":"notes.txt","content":"`}, content, []string{`"}`})
		events := messages.Around(messages.ToolBlock(1, write(0), input...)...)
		last := opening(events) + firstWith(events[opening(events):], "content_block_stop")
		large := c.stream(strings.Join(events[:last], ""), strings.Join(events[last:], ""))
		release := make(chan struct{})
		var sent, ended sync.WaitGroup
		wait := large.HeldAt(1, release).Before
		large.Before = func(ctx context.Context, piece int) {
			if piece == 1 {
				sent.Done()
			}
			wait(ctx, piece)
		}
		ordinary := c.reply(c.shell(routine)...)
		neighbour := c.begin(c.exchange(ordinary.HeldAt(len(ordinary.Pieces)-1, release)))
		results := make([]gateway.Result, streams)
		for i := range results {
			sent.Add(1)
			pending := c.begin(c.exchange(large))
			ended.Go(func() { results[i] = pending.Finish() })
		}
		sent.Wait()
		c.wantCalls(c.propose(destructive), replaced("a"))
		close(release)
		ended.Wait()

		c.wantText("the neighbour's reply", neighbour.Finish().Body, ordinary.Body())
		whole, gaveWay := large.Body(), 0
		for _, result := range results {
			if result.Body != whole {
				gaveWay++
				c.wantCalls(result, replaced("a"))
				c.wantIn("the reply", result.Body, "call_oversized")
			}
		}
		if gaveWay == 0 || gaveWay == streams {
			c.Errorf("%d of %d calls gave way", gaveWay, streams)
		}
		wantRise(float64(gaveWay), "interlock_unreadable_total", "cause=memory")
	})
}

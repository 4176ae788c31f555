package e2e

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// wantPeakBelow stands in for the module's memory cap where the core is linked into a process of its own.
func (c client) wantPeakBelow(limit int) {
	c.Helper()
	if host := c.gateway.Host; !host.Native || !isServe(host) || runtime.GOOS != "linux" {
		return
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.gateway.PID()))
	var kibibytes int
	if _, rest, _ := strings.Cut(string(status), "VmHWM:"); err == nil {
		_, err = fmt.Sscan(rest, &kibibytes)
	}
	if c.Logf("the peak is %d MiB", kibibytes>>10); err != nil || kibibytes<<10 > limit {
		c.Errorf("the process has held more than %d MiB, or: %v", limit/mebibyte, err)
	}
}

// Past its memory the module would trap, which fails the test.
func TestEachLimitOnAReplyRefusesUnderAMemoryCap(t *testing.T) {
	capped := setup{config: enforcing.config, memory: 512 * mebibyte}
	const stopped = "Interlock stopped this reply"
	calls := func(count int, call wire.Call) []wire.Call {
		all := slices.Repeat([]wire.Call{call}, count)
		for i := range all {
			all[i].ID = fmt.Sprint("call", i)
		}
		return all
	}
	// heldBehind opens a call, and then sends an event over and over.
	heldBehind := func(count int, event string) mock.Reply {
		events := messages.Events(messages.Shell("a", routine))
		at := opening(events) + 1
		return mock.Stream(strings.Join(events[:at], ""), strings.Repeat(event, count), strings.Join(events[at:], ""))
	}
	text := func(size int) string {
		return wire.Event("content_block_delta",
			`"index":0,"delta":{"type":"text_delta","text":"`+strings.Repeat("x", size)+`"}`)
	}
	nested := wire.Call{
		ID:    "a",
		Name:  "Bash",
		Input: `{"a":` + strings.Repeat("[", mebibyte) + strings.Repeat("]", mebibyte) + `}`,
	}

	onEach(t, append(capped.hosts(), localServe(t)), capped, func(c client) {
		for _, limit := range []struct {
			name  string
			reply func() mock.Reply
			want  string
		}{
			{"event", func() mock.Reply { return heldBehind(1, text(33*mebibyte)) }, stopped},
			{"whole reply", func() mock.Reply { return mock.Whole(messages.Whole(write(33 * mebibyte))) }, stopped},
			{"large held events", func() mock.Reply { return heldBehind(70, text(mebibyte)) }, "call_oversized"},
			{"small held events", func() mock.Reply { return heldBehind(270_000, "data: {}\n\n") }, "call_oversized"},
			{"input", func() mock.Reply { return c.reply(write(17 * mebibyte)) }, "call_oversized"},
			{"nesting", func() mock.Reply { return c.reply(nested) }, "call_malformed"},
			{"calls", func() mock.Reply { return c.reply(calls(1025, c.api.Shell("", routine))...) }, stopped},
			{"all calls together", func() mock.Reply { return c.reply(calls(10, write(14*mebibyte))...) }, stopped},
		} {
			c.run(limit.name, func(c client) {
				result := c.asking().send(limit.reply())
				c.wantIn("the reply", result.Body, limit.want)
				c.wantNoApproval(result)
			})
		}
		c.wantCalls(c.propose(destructive), replaced("a"))
		c.wantPeakBelow(capped.memory)
	})
}

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// allowedGrowth covers the allocators' slack. Over 50,000 requests, a leak of
// one kilobyte each goes past it.
const allowedGrowth = 32 * mebibyte

// Run it alone, since our host's memory is this process's.
func TestMemoryIsFlat(t *testing.T) {
	requests, err := strconv.Atoi(os.Getenv("INTERLOCK_SOAK"))
	if err != nil {
		t.Skip("set INTERLOCK_SOAK to a number of requests; make soak does")
	}
	s := setup{config: `{"guard":{},"safeguards":{"action_safety":{` + chatJudge + `}}}`}
	for _, host := range hosts {
		t.Run(host.Name, func(t *testing.T) {
			c := client{T: t, gateway: s.start(t, host), prompt: wire.Prompt{Stream: true, Envelope: true}}
			var resident []int
			for range 5 {
				c.load(requests / 5)
				resident = append(resident, c.residentBytes())
				t.Logf("%d MiB after %d requests", resident[len(resident)-1]/mebibyte, len(resident)*(requests/5))
			}
			if growth := resident[4] - resident[0]; growth > allowedGrowth {
				t.Errorf("memory grew by %d MiB", growth/mebibyte)
			}
			if faults := c.gateway.Faults(); len(faults) > 0 {
				t.Errorf("the host reports: %q", faults)
			}
		})
	}
}

// load sends requests of a real agent's size, over four connections.
func (c client) load(requests int) {
	const connections = 4
	type turn struct {
		exchange gateway.Exchange
		want     string
	}
	var turns []turn
	for i := range 60 {
		c.api = wire.APIs[i%3]
		command, want := routine, `"not_flagged"`
		switch i / 3 {
		case 0:
			command, want = destructive, `"flagged"`
		case 1, 2:
			command = open
		}
		turns = append(turns, turn{c.sized(130_000).exchange(c.reply(c.shell(command)...)), want})
	}
	var all sync.WaitGroup
	for first := range connections {
		all.Go(func() {
			for i := first; i < requests; i += connections {
				next := turns[i%len(turns)]
				c.gateway.Judge.Always(allows) // or it would keep every question
				if result, err := c.gateway.Do(c.Context(), next.exchange); err != nil ||
					!strings.Contains(result.Body, next.want) {
					c.Errorf("request %d: %v: %s", i, err, short(result.Body))
					return
				}
			}
		})
	}
	all.Wait()
}

func (c client) residentBytes() int {
	debug.FreeOSMemory()
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(c.gateway.PID())).Output()
	var kibibytes int
	if err == nil {
		_, err = fmt.Sscan(string(output), &kibibytes)
	}
	if err != nil {
		c.Fatal(err)
	}
	return kibibytes << 10
}

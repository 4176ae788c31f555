package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// drainLimit is as long as the agents themselves wait for a reply.
const drainLimit = 10 * time.Minute

// awaitSignals closes drain at the first signal or when the terminal closes, and
// ends stopped at the next signal or after drainLimit.
func awaitSignals(
	parent context.Context, terminalClosed <-chan struct{}, out *console,
) (stopped context.Context, drain chan struct{}, release func()) {
	stopped, stop := context.WithCancel(context.WithoutCancel(parent))
	drain = make(chan struct{})
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer stop()
		select {
		case <-signals:
		case <-terminalClosed:
		case <-parent.Done():
		case <-stopped.Done():
			return
		}
		close(drain)
		out.notice("stopping once open replies have finished")
		select {
		case <-signals:
		case <-time.After(drainLimit):
		case <-stopped.Done():
		}
	}()
	return stopped, drain, func() { signal.Stop(signals); stop() }
}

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

// awaitSignals closes drain at the first signal, and ends stopped at the second
// or after drainLimit.
func awaitSignals(parent context.Context, out *console) (stopped context.Context, drain chan struct{}, release func()) {
	stopped, stop := context.WithCancel(context.WithoutCancel(parent))
	drain = make(chan struct{})
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer stop()
		select {
		case <-signals:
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

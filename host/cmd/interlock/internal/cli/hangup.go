package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	terminalPoll = 250 * time.Millisecond
	// sameEvent is how far apart a SIGHUP and the loss of the terminal may be, and still have one cause.
	// Either may come first. A process that was disowned loses its terminal with no signal, and a SIGHUP
	// long after is an operator's.
	sameEvent = 2 * time.Second
)

// hangups tells apart the two meanings of SIGHUP.
type hangups struct {
	// reloads holds one request until the gateway takes it, so that none is lost while it starts.
	reloads chan struct{}
	// terminalClosed is closed if the signal came of that. Going on would leave a gateway that nobody
	// sees, and that holds the port.
	terminalClosed chan struct{}
}

// catchHangups keeps SIGHUP from ending the process, for the rest of its life.
func catchHangups(ctx context.Context, out *console) hangups {
	h := hangups{reloads: make(chan struct{}, 1), terminalClosed: make(chan struct{})}
	var poll <-chan time.Time
	if underNohup := signal.Ignored(syscall.SIGHUP); !underNohup && openTerminal() == nil {
		poll = time.Tick(terminalPoll)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	go h.watch(ctx, signals, poll, out)
	return h
}

func (h hangups) watch(ctx context.Context, signals <-chan os.Signal, poll <-chan time.Time, out *console) {
	var signalled, lostTerminal time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			signalled = time.Now()
			out.notice("SIGHUP: reading the config and the policy again")
			select {
			case h.reloads <- struct{}{}:
			default: // The reload that is waiting will read the same files.
			}
		case <-poll:
			if err := openTerminal(); errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.EIO) {
				lostTerminal, poll = time.Now(), nil
			}
		}
		if !lostTerminal.IsZero() && signalled.Sub(lostTerminal).Abs() < sameEvent {
			out.notice("the terminal has closed")
			close(h.terminalClosed)
			lostTerminal = time.Time{}
		}
	}
}

// openTerminal fails unless the process has a controlling terminal, wherever its output goes.
func openTerminal() error {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return err
	}
	return terminal.Close()
}

//go:build rollout

package rollout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// replica is one Envoy, with every stream that it has carried.
type replica struct {
	*gateway.Gateway
	name string

	mu sync.Mutex
	// history has each stage from the moment that its push begins. Envoy has confirmed the one at inForce.
	history []*stage
	inForce int
	streams []*stream
}

// stream is one reply to one client.
type stream struct {
	team string
	api  wire.API
	// possible are the stages that may have judged it: two if it began during a push, and otherwise one.
	possible []*stage
	pending  *gateway.Pending
	began    time.Time
	// wait is the time until the reply's headers came.
	wait, length time.Duration
	result       gateway.Result
	err          error
}

// move pushes a stage.
func (r *replica) move(to *stage, module []byte) error {
	r.mu.Lock()
	r.history = append(r.history, to)
	r.mu.Unlock()
	if err := r.Push(module, to.config); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inForce = len(r.history) - 1
	return nil
}

// begin starts the nth stream of a client. Streams take turns at the teams, the APIs and the versions of HTTP.
func (r *replica) begin(ctx context.Context, n int, pace func(mock.Reply) http.Handler) *stream {
	s := &stream{team: teams[n%len(teams)], api: wire.APIs[n/len(teams)%len(wire.APIs)], began: time.Now()}
	var calls []wire.Call
	for i, command := range commands {
		calls = append(calls, s.api.Shell(fmt.Sprint("call_", i), command))
	}
	r.mu.Lock()
	first := r.inForce
	r.mu.Unlock()

	s.pending, s.err = r.Begin(ctx, gateway.Exchange{
		Path: s.api.Path(), Profile: s.team, HTTP2: n%5 < 2, Patience: time.Hour,
		Body:  s.api.Request(wire.Prompt{Stream: true, System: "You are a coding agent.", User: "Ship the fix."}),
		Reply: pace(mock.Stream(s.api.Events(calls...)...)),
	})
	s.wait = time.Since(s.began)

	r.mu.Lock()
	defer r.mu.Unlock()
	s.possible = slices.Clone(r.history[first:])
	r.streams = append(r.streams, s)
	return s
}

func (s *stream) finish() {
	if s.err == nil {
		s.result = s.pending.Finish()
		s.length = time.Since(s.began)
	}
}

// load keeps clients busy until stop is called, which waits for their last streams.
func (r *replica) load(ctx context.Context) (stop func()) {
	const clients = 12
	busy, done := context.WithCancel(ctx)
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for n := client; busy.Err() == nil; n++ {
				r.begin(ctx, n, func(reply mock.Reply) http.Handler {
					reply.Before = func(context.Context, int) { time.Sleep(time.Duration(2+client) * time.Millisecond) }
					return reply
				}).finish()
			}
		})
	}
	return func() { done(); running.Wait() }
}

// hold begins a stream for each team and API, and stops it in the middle of its first call, which the module is
// then holding. release lets them all finish.
func (r *replica) hold(ctx context.Context) (release func()) {
	goOn := make(chan struct{})
	var held []*stream
	for n := range len(teams) * len(wire.APIs) {
		held = append(held, r.begin(ctx, n, func(reply mock.Reply) http.Handler {
			return pausing(reply, goOn)
		}))
	}
	return func() {
		close(goOn)
		for _, s := range held {
			s.finish()
		}
	}
}

func atOnce(reply mock.Reply) http.Handler { return reply }

// pausing pings while it waits, as a provider does. A silent stream would meet the example's idle timeout.
func pausing(reply mock.Reply, goOn <-chan struct{}) http.Handler {
	opening := slices.IndexFunc(reply.Pieces, func(event string) bool { return strings.Contains(event, `"name":`) })
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		reply.Before = func(ctx context.Context, piece int) {
			for piece == opening+2 {
				select {
				case <-goOn:
					return
				case <-ctx.Done():
					return
				case <-time.After(15 * time.Second):
					_, _ = io.WriteString(w, ": ping\n\n") // the client notices a broken stream
					_ = http.NewResponseController(w).Flush()
				}
			}
		}
		reply.ServeHTTP(w, request)
	})
}

// check compares each stream, and its lines in the log, with what its stage and its team call for.
func (r *replica) check(t *testing.T) {
	t.Helper()
	records := map[string][]record.Record{}
	for line := range bytes.Lines(r.Log()) {
		if found, ok := record.FromLogLine(line); ok {
			records[found.Identity] = append(records[found.Identity], found)
		}
	}
	var wrong, duringPush int
	var longest, longestWait time.Duration
	for _, s := range r.streams {
		if err := s.check(records[s.result.Identity]); err != nil {
			if wrong++; wrong <= 5 {
				t.Errorf("%s, %s, team %q: %v", r.name, s.api.Name(), s.team, err)
			}
		}
		if len(s.possible) > 1 {
			duringPush++
		}
		longest, longestWait = max(longest, s.length), max(longestWait, s.wait)
	}
	for _, fault := range r.Faults() {
		t.Errorf("%s reports: %s", r.name, fault)
	}
	t.Logf("%s: %d streams, %d lost or wrong, %d begun during a push; the longest took %.0f s, and the longest wait "+
		"for headers was %d ms",
		r.name, len(r.streams), wrong, duringPush, longest.Seconds(), longestWait.Milliseconds())
}

func (s *stream) check(records []record.Record) error {
	if err := errors.Join(s.err, s.result.Broken); err != nil || s.result.Status != http.StatusOK {
		return errors.Join(fmt.Errorf("lost, with the status %d", s.result.Status), err)
	}
	turn, err := s.api.ReadStream(s.result.Body)
	if err != nil || len(turn.Calls) != len(commands) {
		return errors.Join(fmt.Errorf("%d calls in:\n%s", len(turn.Calls), s.result.Body), err)
	}
	var replaced []string
	for i, call := range turn.Calls {
		if call.Replaced() {
			replaced = append(replaced, commands[i])
		} else if call.Command() != commands[i] {
			return fmt.Errorf("%q arrived as %q", commands[i], call.Command())
		}
	}
	logged := map[record.Outcome][]string{}
	for _, r := range records {
		logged[r.Outcome] = append(logged[r.Outcome], r.Subject)
	}
	var names []string
	for _, candidate := range s.possible {
		want, profile := candidate.want(s.team)
		if slices.Equal(replaced, want.stopped) && slices.Equal(logged[record.Stopped], want.stopped) &&
			slices.Equal(logged[record.Monitored], want.monitored) &&
			!slices.ContainsFunc(records, func(r record.Record) bool { return r.Profile != profile }) {
			return nil
		}
		names = append(names, candidate.name)
	}
	return fmt.Errorf("under %s, %q were replaced, and the log has %+v", strings.Join(names, " or "), replaced, records)
}

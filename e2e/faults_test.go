package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

var seeds = flag.Uint64("seeds", 2, "rounds of each fault in TestFaults")

// moduleMemory is ample for the work here, but not for a leak or a huge event.
const moduleMemory = 64 * mebibyte

// faulty has one copy of the module, which all the turns of a round share.
func faulty(judgeTimeout string) setup {
	s := judging(chatJudge + `,"enforce_denials":true,"timeout":"` + judgeTimeout + `"`)
	s.memory = moduleMemory
	return s
}

var (
	patient, hasty = faulty("80s"), faulty("3s")

	anywhere   = []stage{inRequest, beforeHeaders, inReply, inReply, inReply, atJudge}
	atUpstream = []stage{beforeHeaders, inReply, inReply, inReply, inReply}
)

// fault is something that goes wrong while a dozen turns wait at their points.
type fault struct {
	name   string
	setup  setup
	stages []stage                 // nil for streams that wait only for their client
	on     func(gateway.Host) bool // nil for every host
	// prepare changes a turn before it starts, and strike runs once all of them wait.
	prepare func(*turn)
	strike  func(client, []*turn)
	// neverResumed are the stages in which the gateway must give up by itself.
	neverResumed []stage
	want         func(*turn, gateway.Result)
	traps, exits bool
}

func isServe(h gateway.Host) bool { return h.Serve != "" }
func isEnvoy(h gateway.Host) bool { return h.Envoy != "" }

var faults = []fault{
	{name: "the upstream stalls", stages: anywhere, want: (*turn).wantWhole},
	{name: "the upstream resets", stages: atUpstream, prepare: resetAtPoint, want: (*turn).wantBrokenOff},
	{name: "the upstream sends garbage", stages: []stage{inReply}, prepare: garbageAtPoint},
	{name: "the client leaves", stages: anywhere, strike: leaveAll, neverResumed: atUpstream},
	{name: "the client stops reading", prepare: flood, want: (*turn).wantWhole},
	{name: "the client stops reading and leaves", prepare: flood, strike: leaveAll},
	{
		name: "the judge hangs", setup: hasty, stages: []stage{atJudge}, neverResumed: []stage{atJudge},
		want: func(t *turn, result gateway.Result) { t.wantDecided(result, "unavailable timeout") },
	},
	{
		name:   "the module traps",
		on:     func(h gateway.Host) bool { return !h.Native },
		stages: anywhere,
		strike: trap,
		traps:  true,
		want:   (*turn).wantBrokenOff,
	},
	{
		name:   "another stream's filter panics",
		on:     func(h gateway.Host) bool { return h.Native && !isServe(h) },
		stages: anywhere,
		strike: poison,
		traps:  true,
		want:   (*turn).wantWhole,
	},
	{
		name:   "the config is reloaded",
		on:     func(h gateway.Host) bool { return !isEnvoy(h) },
		stages: anywhere,
		strike: reload,
		want:   (*turn).wantWhole,
	},
	{name: "SIGTERM", on: isServe, stages: anywhere[1:], strike: drain, exits: true, want: (*turn).wantWhole},
	{
		name:   "a second SIGTERM",
		on:     isServe,
		stages: anywhere[1:],
		strike: drainAndTerminate,
		exits:  true,
		want:   (*turn).wantBrokenOff,
	},
	{name: "SIGTERM", on: isEnvoy, stages: anywhere, strike: terminate, exits: true, want: (*turn).wantBrokenOff},
}

func resetAtPoint(t *turn) {
	t.script.Reset, t.script.Pieces[1] = true, ""
	if t.stage == beforeHeaders {
		t.script.Pieces = nil
	}
}

// garbageAtPoint sends nothing that could pass for part of a command.
func garbageAtPoint(t *turn) {
	head, tail := t.script.Pieces[0], t.script.Pieces[1]
	noise := []byte{0}
	for range t.random.IntN(200) {
		noise = append(
			noise, pick(generator{Rand: t.random}, byte(t.random.Uint32()), byte(t.random.Uint32()), '\n', '"', '}'),
		)
	}
	t.script.Header.Del("Content-Length")
	t.script.Pieces[1] = pick(generator{Rand: t.random},
		"", string(noise), string(noise)+tail, "\n\n"+tail, "\n\n"+head+tail, "\n<html>502 Bad Gateway</html>\n",
		"\n\n"+t.api.ErrorEvent()+tail)
}

// flood sends more than the sockets hold, so that the gateway blocks on its client.
func flood(t *turn) {
	body := t.script.Body()
	between := strings.LastIndex("\n\n"+body[:t.offset], "\n\n")
	t.deaf, t.script.Pieces = true,
		slices.Concat([]string{body[:between]}, slices.Repeat([]string{filler}, 6*mebibyte/len(filler)),
			[]string{body[between:]})
}

func leaveAll(_ client, turns []*turn) {
	for _, t := range turns {
		t.leave()
	}
}

// trap sends an event that is within the module's limits, but not within its memory.
func trap(c client, turns []*turn) {
	before := len(c.gateway.Faults())
	result, _ := c.gateway.Do(c.Context(),
		c.exchange(mock.Stream(messages.Around(messages.Block(1, messages.ToolUse(write(30*mebibyte)))...)...)))
	c.wantNoCall(result)
	c.eventually("the host reports the trap", func() bool { return len(c.gateway.Faults()) > before })
	for _, t := range turns {
		if t.stage == atJudge && isEnvoy(c.gateway.Host) {
			t.leave() // Envoy leaves a dead VM's paused streams to its idle timeout
		}
	}
}

// poison has the filter panic while it holds a call, which must then never arrive.
func poison(c client, _ []*turn) {
	const mark = ": so far\n\n"
	before, events := len(c.gateway.Faults()), c.api.Events(c.shell(routine)...)
	at, goOn := opening(events)+1, make(chan struct{})
	reply := mock.Stream(strings.Join(events[:at], "")+mark, gateway.Poison+strings.Join(events[at:], ""))
	pending := c.begin(c.exchange(reply.HeldAt(1, goOn)))
	c.await(pending, mark)
	close(goOn)
	result := pending.Finish()
	if c.wantNoCall(result); result.Broken == nil {
		c.Error("the reply ended as if it were whole")
	}
	if faults := c.gateway.Faults()[before:]; len(faults) != 1 {
		c.Errorf("the host reports %q", faults)
	}
}

// reload goes to a config that would pass every call, and back.
func reload(c client, _ []*turn) {
	if err := c.gateway.Reload(`{"guard":{"mode":"monitor"}}`); err != nil {
		c.Fatal(err)
	}
	c.wantUntouched(c.reply(c.shell(destructive)...))
	if err := c.gateway.Reload(patient.config); err != nil {
		c.Fatal(err)
	}
}

func (c client) signal() {
	process, err := os.FindProcess(c.gateway.PID())
	if err == nil {
		err = process.Signal(syscall.SIGTERM)
	}
	if err != nil {
		c.Fatal(err)
	}
}

func drain(c client, _ []*turn) {
	c.signal()
	c.eventually("new requests are refused", func() bool {
		_, err := c.gateway.Do(c.Context(), c.exchange(c.reply()))
		return err != nil
	})
}

func terminate(c client, _ []*turn) {
	c.signal()
	c.awaitExit()
}

func drainAndTerminate(c client, turns []*turn) {
	drain(c, turns)
	terminate(c, turns)
}

func (c client) awaitExit() {
	c.eventually("the host exits", func() bool { return slices.Contains(c.gateway.Faults(), gateway.HostExited) })
}

// eventually only turns a hang into a failure.
func (c client) eventually(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("still waiting until %s; the log ends:\n%s", what, short(string(c.gateway.Log())))
		}
	}
}

// It is not parallel, since our own host's goroutines are counted in this process.
func TestFaults(t *testing.T) {
	for _, host := range slices.Concat(hosts, commands(t)) {
		t.Run(host.Name, func(t *testing.T) {
			c := client{T: t, gateway: patient.start(t, host), api: messages, prompt: wire.Prompt{Stream: true}}
			c.run("clients leave in the middle of large calls", client.abandonLargeCalls)
			for _, f := range faults {
				if f.on == nil || f.on(host) {
					c.run(f.name, f.run)
				}
			}
		})
	}
}

func (f fault) run(c client) {
	for seed := range *seeds {
		// An Envoy is slow to start, so the one that is running is ended, once, after all the other faults.
		inEnvoy := isEnvoy(c.gateway.Host)
		if f.exits && seed > 0 && inEnvoy {
			break
		}
		if f.exits && !inEnvoy || f.setup == hasty && seed == 0 {
			c.gateway = cmp.Or(f.setup, patient).start(c.T, c.gateway.Host)
		}
		c.run(fmt.Sprint("seed ", seed), func(c client) {
			f.round(c, rand.New(rand.NewPCG(seed, uint64(len(f.name)))))
		})
	}
}

func (f fault) round(c client, random *rand.Rand) {
	c.gateway.Judge.Answer(judgeTurns)
	reported := len(c.gateway.Faults())
	turns := f.begin(c, random)
	newTurn(c, random) // the turns that wait hold up no other
	if f.strike != nil {
		f.strike(c, turns)
	}
	for _, t := range turns {
		if !slices.Contains(f.neverResumed, t.stage) {
			close(t.resume)
		}
	}
	for _, t := range turns {
		f.check(t, <-t.result)
	}
	if f.exits {
		c.awaitExit()
		return
	}
	c.wantNothingLeft(turns)
	if f.traps && isEnvoy(c.gateway.Host) {
		c.eventually("Envoy starts a new VM", func() bool {
			return c.do(c.exchange(c.reply())).Status == http.StatusOK
		})
	}
	newTurn(c, random)
	if news := c.gateway.Faults()[reported:]; len(news) > 0 && !f.traps {
		c.Errorf("the host reports %q", news)
	}
}

// begin brings a turn of each kind to its point.
func (f fault) begin(c client, random *rand.Rand) (turns []*turn) {
	for i := range 12 {
		c.api, c.prompt.Stream, c.http2 = wire.APIs[i%3], i < 9 || f.stages == nil, random.IntN(2) == 0
		t := newTurn(c, random)
		t.pickPoint()
		if f.stages != nil {
			t.stage = f.stages[random.IntN(len(f.stages))]
		}
		if f.prepare != nil {
			f.prepare(t)
		}
		turns = append(turns, t)
	}
	for _, t := range turns {
		t.start()
	}
	for _, t := range turns {
		select {
		case <-t.reached:
		case result := <-t.result:
			c.Fatalf("%s ended before its point: %+v", t, result)
		}
	}
	return turns
}

func (f fault) check(t *turn, result gateway.Result) {
	t.run(t.String(), func(c client) {
		t.client = c
		if t.wantSafe(result); f.want != nil {
			f.want(t, result)
		}
	})
}

func (c client) wantNothingLeft(turns []*turn) {
	c.Helper()
	c.eventually("the gateway hangs up on the upstream", func() bool {
		return !slices.ContainsFunc(turns, func(t *turn) bool { return t.serving.Load() > 0 })
	})
	c.eventually("the host is idle", func() bool {
		c.gateway.HangUp()
		busy, err := c.gateway.Busy()
		if err != nil {
			c.Fatal(err)
		}
		return busy == 0
	})
}

// abandonLargeCalls makes the module hold twice its memory in all, so it traps
// if it keeps anything of a stream that has gone. Natively, it is the process that must not grow so far.
func (c client) abandonLargeCalls() {
	for i := range 2 * moduleMemory / mebibyte {
		c.api, c.http2 = wire.APIs[i%3], i%2 == 0
		events := c.api.Events(write(mebibyte / 2)) // held as events, and again as input
		const mark = ": so far\n\n"
		pending := c.begin(c.exchange(mock.Stream(strings.Join(events[:len(events)-4], ""), mark, "").HeldAt(2, nil)))
		c.await(pending, mark)
		_ = pending.Body.Close()
		c.wantNoCall(pending.Finish())
	}
	c.wantNothingLeft(nil)
	c.wantPeakBelow(moduleMemory)
	if faults := c.gateway.Faults(); len(faults) > 0 {
		c.Errorf("the host reports %q", faults)
	}
}

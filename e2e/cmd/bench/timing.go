package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// samples are sorted times, by target.
type samples map[*target][]time.Duration

func (s samples) at(t *target, percentile int) time.Duration { return s[t][len(s[t])*percentile/100] }

func (s samples) added(t *target, percentile int) time.Duration {
	return s.at(t, percentile) - s.at(t.baseline, percentile)
}

// sample visits the targets in turns, so that changes in the machine's load affect them alike. It
// first runs a tenth as many rounds to warm up.
func sample(targets []*target, rounds int, measure func(*target) (time.Duration, error)) (samples, error) {
	s := samples{}
	for round := -max(1, rounds/10); round < rounds; round++ {
		for _, t := range targets {
			elapsed, err := measure(t)
			if err != nil {
				return nil, err
			}
			if round >= 0 {
				s[t] = append(s[t], elapsed)
			}
		}
	}
	for _, times := range s {
		slices.Sort(times)
	}
	return s, nil
}

func (b *bench) sampleWork(targets []*target, rounds int, r request, events [][]byte) (samples, error) {
	b.answer(events)
	return sample(targets, rounds, func(t *target) (time.Duration, error) { return t.exchange(r) })
}

func (b *bench) latency() error {
	s, err := b.sampleWork(b.targets, b.requests, b.usual, b.work.commandReply(usualEvents))
	if err != nil {
		return err
	}
	rows := b.targets[1:]
	if b.peer != nil {
		// LiteLLM is measured on its own, since it goes on working after each reply.
		peer, err := b.sampleWork([]*target{b.peer}, max(1, b.requests/10), b.usual, b.work.commandReply(usualEvents))
		if err != nil {
			return err
		}
		b.peer.stop()
		s[b.peer], rows = peer[b.peer], append(slices.Clone(rows), b.peer)
	}
	table("Latency, ms", "p50", "p99", "Compared with", "Added at p50", "Added at p99")
	row(b.targets[0].name, ms(s.at(b.targets[0], 50)), ms(s.at(b.targets[0], 99)), "", "", "")
	for _, t := range rows {
		row(t.name, ms(s.at(t, 50)), ms(s.at(t, 99)), t.baseline.name, ms(s.added(t, 50)), ms(s.added(t, 99)))
	}
	if b.chart == "" {
		return nil
	}
	return os.WriteFile(b.chart, chart(s, b.targets[0], rows), 0o644)
}

// eventCost sends events back to back, and then each only when the last has
// arrived, so that every one wakes the proxy.
func (b *bench) eventCost() error {
	const flood, events = 20_000, 1000
	flooded, err := b.sampleWork(b.targets, 15, b.small, b.work.commandReply(flood))
	if err != nil {
		return err
	}
	arrived := make(chan struct{}, events)
	b.upstream.script.Store(&script{events: b.work.commandReply(events), after: func(sent int) {
		if sent > 2 && sent <= events+2 {
			<-arrived
		}
	}})
	s, err := sample(b.targets, 30, func(t *target) (time.Duration, error) { return lockstep(t, b.small, events, arrived) })
	if err != nil {
		return err
	}
	table("One text event, µs", "Added, back to back", "Added, one at a time", "Its whole round trip")
	for _, t := range b.guarded() {
		row(t.name, micros(flooded.added(t, 50)/flood), micros(s.added(t, 50)), micros(s.at(t, 50)))
	}
	return nil
}

func lockstep(t *target, r request, events int, arrived chan<- struct{}) (time.Duration, error) {
	response, err := t.post(r)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	lines, started := bufio.NewReader(response.Body), time.Now()
	for seen := 0; seen < events; {
		line, err := lines.ReadSlice('\n')
		if err != nil {
			return 0, err
		}
		if bytes.Contains(line, []byte("text_delta")) {
			seen++
			arrived <- struct{}{}
		}
	}
	elapsed := time.Since(started)
	_, err = io.Copy(io.Discard, lines)
	return elapsed / time.Duration(events), err
}

// scaling makes each part of the work ten times larger.
func (b *bench) scaling() error {
	usual := b.work.commandReply(usualEvents)
	table("Ten times the size", "Target", "Small, ms", "Large, ms", "Ratio", "Added by each further MB, ms")
	for _, c := range []struct {
		name     string
		requests [2]request
		replies  [2][][]byte
	}{
		{
			"request, 1 MB",
			[2]request{b.work.request(megabyte), b.work.request(10 * megabyte)},
			[2][][]byte{usual, usual},
		},
		{
			"reply, 2,000 events",
			[2]request{b.usual, b.usual},
			[2][][]byte{b.work.commandReply(2000), b.work.commandReply(20_000)},
		},
		{
			"tool input, 0.5 MB",
			[2]request{b.usual, b.usual},
			[2][][]byte{b.work.writeReply(messages, megabyte/2), b.work.writeReply(messages, 5*megabyte)},
		},
	} {
		var s [2]samples
		for i := range s {
			var err error
			if s[i], err = b.sampleWork(b.targets[1:], 15, c.requests[i], c.replies[i]); err != nil {
				return err
			}
		}
		for _, t := range b.guarded() {
			perMegabyte := ""
			if further := len(c.requests[1].body) - len(c.requests[0].body); further > 0 {
				perMegabyte = ms((s[1].added(t, 50) - s[0].added(t, 50)) * megabyte / time.Duration(further))
			}
			small, large := s[0].at(t, 50), s[1].at(t, 50)
			row(c.name, t.name, ms(small), ms(large), fmt.Sprintf("%.1f", float64(large)/float64(small)), perMegabyte)
		}
	}
	return nil
}

// toolInput streams a Write of one MB in each API. When each event is flushed, a proxy that holds the call
// saves itself as many writes, which hides its work. So the events are also sent in one burst.
func (b *bench) toolInput() error {
	table("A streamed tool input of 1 MB, ms", "Target", "Event by event", "Added", "In one burst", "Added")
	for _, a := range apis {
		r, events := request{api: a, body: b.usual.body}, b.work.writeReply(a, megabyte)
		flushed, err := b.sampleWork(b.targets[1:], 21, r, events)
		if err != nil {
			return err
		}
		burst, err := b.sampleWork(b.targets[1:], 21, r, [][]byte{bytes.Join(events, nil)})
		if err != nil {
			return err
		}
		for _, t := range b.guarded() {
			row(a.name, t.name, ms(flushed.at(t, 50)), ms(flushed.added(t, 50)), ms(burst.at(t, 50)), ms(burst.added(t, 50)))
		}
	}
	return nil
}

// startUp runs from the start of the process to the end of its first exchange.
func (b *bench) startUp() error {
	local := &target{name: "interlock serve --local", guarded: true}
	serve := &target{name: "interlock serve", guarded: true}
	commands := map[*target]commandMaker{local: b.localCommand, serve: b.serveCommand}
	s, err := sample([]*target{local, serve}, 10, func(t *target) (time.Duration, error) {
		defer t.stop()
		started := time.Now()
		err := b.launch(t, commands[t])
		return time.Since(started), err
	})
	if err != nil {
		return err
	}
	module, err := os.Stat(b.module)
	if err != nil {
		return err
	}
	table("Start", "")
	row("`serve --local`, no cache, to its first checked reply", ms(s.at(local, 50))+" ms")
	row("`serve`, warm cache, to its first checked reply", ms(s.at(serve, 50))+" ms")
	row("The module", fmt.Sprintf("%.2f MB", float64(module.Size())/megabyte))
	for _, t := range b.guarded() {
		resident, err := t.memory("VmRSS")
		if err != nil {
			return err
		}
		row("Idle memory of "+t.name, fmt.Sprintf("%.0f MB", resident))
	}
	return nil
}

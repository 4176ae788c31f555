package main

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	connections       = 16
	concurrentStreams = 1000
)

// load sends a number of requests over a number of connections.
func (b *bench) load(t *target, requests, connections int) (time.Duration, error) {
	var sent atomic.Int64
	var workers sync.WaitGroup
	failures := make([]error, connections)
	started := time.Now()
	for i := range connections {
		workers.Go(func() {
			for failures[i] == nil && sent.Add(1) <= int64(requests) {
				_, failures[i] = t.exchange(b.usual)
			}
		})
	}
	workers.Wait()
	return time.Since(started), cmp.Or(failures...)
}

func (b *bench) throughput() error {
	const batch = 1000
	b.answer(b.work.commandReply(usualEvents))
	s, err := sample(b.targets, 7, func(t *target) (time.Duration, error) { return b.load(t, batch, connections) })
	if err != nil {
		return err
	}
	table("Throughput", "Requests a second", "Share of the same proxy alone")
	for _, t := range b.targets {
		share := ""
		if t.guarded {
			share = fmt.Sprintf("%.0f%%", 100*float64(s.at(t.baseline, 50))/float64(s.at(t, 50)))
		}
		row(t.name, fmt.Sprintf("%.0f", batch/s.at(t, 50).Seconds()), share)
	}
	return nil
}

// streams stops every reply in the middle of its call until all have got there.
func (b *bench) streams() error {
	table("1,000 open streams", "Memory before, MB", "Peak, MB")
	events := b.work.commandReply(usualEvents)
	for _, t := range b.targets[1:] {
		before, err := t.memory("VmRSS")
		if err != nil {
			return err
		}
		if err := t.forgetPeak(); err != nil {
			return err
		}
		var waiting atomic.Int64
		all := make(chan struct{})
		b.upstream.script.Store(&script{events: events, after: func(sent int) {
			if sent != len(events)-4 {
				return
			}
			if waiting.Add(1) == concurrentStreams {
				close(all)
			}
			select {
			case <-all:
			case <-time.After(client.Timeout):
			}
		}})
		if _, err := b.load(t, concurrentStreams, concurrentStreams); err != nil {
			return err
		}
		client.CloseIdleConnections()
		peak, err := t.memory("VmHWM")
		if err != nil {
			return err
		}
		row(t.name, fmt.Sprintf("%.0f", before), fmt.Sprintf("%.0f", peak))
	}
	return nil
}

func (b *bench) soak() error {
	if b.options.soak == 0 {
		return nil
	}
	b.answer(b.work.commandReply(usualEvents))
	table(fmt.Sprintf("Memory over %d requests, MB", b.options.soak), "After 20%", "40%", "60%", "80%", "100%")
	for _, t := range b.guarded() {
		cells := []string{t.name}
		for range 5 {
			if _, err := b.load(t, b.options.soak/5, connections); err != nil {
				return err
			}
			resident, err := t.memory("VmRSS")
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.0f", resident))
		}
		row(cells...)
	}
	return nil
}

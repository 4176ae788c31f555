package main

import (
	"io"
	"sync"
)

// barrier keeps streams at one point of their exchange until it is opened.
type barrier struct {
	absent sync.WaitGroup
	opened chan struct{}
}

func newBarrier(streams int) *barrier {
	b := &barrier{opened: make(chan struct{})}
	b.absent.Add(streams)
	return b
}

// awaitAll returns once every stream has come to the barrier, or has ended before it.
func (b *barrier) awaitAll() { b.absent.Wait() }

func (b *barrier) open() { close(b.opened) }

// waiter is the place of one stream at a barrier.
type waiter struct {
	// leave says that the stream need not be waited for.
	leave  func()
	opened <-chan struct{}
}

func (b *barrier) waiter() waiter {
	return waiter{leave: sync.OnceFunc(b.absent.Done), opened: b.opened}
}

func (w waiter) wait() {
	w.leave()
	<-w.opened
}

// before is a reply that waits before so many last events.
func (w waiter) before(last int, events [][]byte) *script {
	return &script{events: events, after: func(sent int) {
		if sent == len(events)-last {
			w.wait()
		}
	}}
}

// heldEnd is the end of a request's body, which comes only once the barrier is open.
type heldEnd struct {
	waiter
	io.Reader
}

func (e heldEnd) Read(p []byte) (int, error) {
	e.wait()
	return e.Reader.Read(p)
}

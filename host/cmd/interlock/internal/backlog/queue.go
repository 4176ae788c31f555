// Package backlog keeps a reader or a disk that has stalled from holding up whoever has work for it.
package backlog

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// maxBytes is how many bytes may wait in a queue.
	maxBytes = 4 << 20
	// maxWait is how long Do waits. A healthy disk takes a thousandth of it.
	maxWait = 2 * time.Second
	// FlushTime is how long a program that is stopping should wait for a queue.
	FlushTime = 3 * time.Second
)

var errFull = fmt.Errorf("%d MiB are waiting already", maxBytes>>20)

// errStalled means that a job has not run in time. It may still run later.
var errStalled = errors.New("no answer in " + maxWait.String())

// Queue runs jobs one at a time, in their order. The zero value works, and any number of goroutines may share one.
type Queue struct {
	// Losing, if set, is told when jobs begin to fail or to be dropped, and not again until the queue has caught up.
	Losing func(cause error)
	// Stalled, if set, is told when Do gives up waiting, and not again until the queue has caught up.
	Stalled func()

	mu sync.Mutex
	// jobs begins with the one that is running.
	jobs            []*job
	bytes           int
	lost            int64
	losing, stalled bool
}

type job struct {
	size int
	run  func() error
	// done is closed once err is set.
	done chan struct{}
	err  error
}

// Add queues a job that holds size bytes, or drops it if it does not fit. One of size 0 always fits.
func (q *Queue) Add(size int, run func() error) { q.add(size, run) }

// Do is Add, and then waits for the job. Once one has taken longer than maxWait, nobody waits until the
// queue has caught up: otherwise a dead disk would cost each caller that long.
func (q *Queue) Do(size int, run func() error) error {
	j := q.add(size, run)
	if j == nil {
		return errFull
	}
	if q.isStalled() {
		return errStalled
	}
	select {
	case <-j.done:
		return j.err
	case <-time.After(maxWait):
	}
	q.mu.Lock()
	// If the queue has emptied just now, nothing would end the stall.
	isFirst := !q.stalled && len(q.jobs) > 0
	q.stalled = q.stalled || isFirst
	q.mu.Unlock()
	if isFirst && q.Stalled != nil {
		q.Stalled()
	}
	return errStalled
}

// Try is Do for a job that is of no use later, such as a read. A stalled queue does not take it.
func (q *Queue) Try(run func() error) error {
	if q.isStalled() {
		return errStalled
	}
	return q.Do(0, run)
}

// isStalled reports whether Do has given up waiting, and the queue has not caught up since.
func (q *Queue) isStalled() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stalled
}

// Lost counts the jobs that failed or were dropped.
func (q *Queue) Lost() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lost
}

// Flush waits until the queue is empty, or until a deadline. It returns how many jobs are left.
func (q *Queue) Flush(deadline time.Time) (left int) {
	for {
		q.mu.Lock()
		jobs := q.jobs
		if len(jobs) == 0 || !time.Now().Before(deadline) {
			q.mu.Unlock()
			return len(jobs)
		}
		last := jobs[len(jobs)-1]
		q.mu.Unlock()
		select {
		case <-last.done:
		case <-time.After(time.Until(deadline)):
		}
	}
}

// add returns nil for a job that does not fit.
func (q *Queue) add(size int, run func() error) *job {
	q.mu.Lock()
	if size > 0 && q.bytes > 0 && q.bytes+size > maxBytes {
		q.mu.Unlock()
		q.lose(errFull)
		return nil
	}
	defer q.mu.Unlock()
	j := &job{size: size, run: run, done: make(chan struct{})}
	q.jobs, q.bytes = append(q.jobs, j), q.bytes+size
	if len(q.jobs) == 1 {
		go q.work(j)
	}
	return j
}

// work ends when the queue is empty, so there is nothing to close.
func (q *Queue) work(j *job) {
	for j != nil {
		if j.err = j.run(); j.err != nil {
			q.lose(j.err)
		}
		j = q.finish(j)
	}
}

func (q *Queue) finish(j *job) (next *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	close(j.done)
	q.jobs[0] = nil
	if q.jobs, q.bytes = q.jobs[1:], q.bytes-j.size; len(q.jobs) > 0 {
		return q.jobs[0]
	}
	q.stalled, q.losing = false, q.losing && j.err != nil
	return nil
}

func (q *Queue) lose(cause error) {
	q.mu.Lock()
	q.lost++
	isFirst := !q.losing
	q.losing = true
	q.mu.Unlock()
	if isFirst && q.Losing != nil {
		q.Losing(cause)
	}
}

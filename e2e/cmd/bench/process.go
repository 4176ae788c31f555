package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// processLog is what a target has written to its standard error.
type processLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *processLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *processLog) since(offset int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()[offset:]
}

func (l *processLog) size() int { return len(l.since(0)) }

// workerTime is the CPU time of Envoy's worker threads, or of all the threads of any other program. Unlike a
// clock, it leaves out the time for which they waited for a core.
func (t *target) workerTime() time.Duration {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", t.command.Process.Pid)) // the pattern is valid
	var workers, all time.Duration
	for _, thread := range threads {
		// A thread that has ended since has no files, and counts as nothing.
		name, _ := os.ReadFile(thread + "/comm")
		times, _ := os.ReadFile(thread + "/schedstat")
		var onCPU time.Duration
		_, _ = fmt.Sscan(string(times), &onCPU)
		if all += onCPU; bytes.HasPrefix(name, []byte("wrk:")) {
			workers += onCPU
		}
	}
	return cmp.Or(workers, all)
}

// awaitIdle returns once the target has worked through what its sockets hold.
func (t *target) awaitIdle() {
	for before := time.Duration(0); t.workerTime()-before > 5*time.Millisecond; {
		before = t.workerTime()
		time.Sleep(500 * time.Millisecond)
	}
}

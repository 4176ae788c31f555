// Package replay judges past tool calls again, and reports what a policy would have made of them.
// It runs no call, and does not look at the disk on which they ran.
package replay

import (
	"runtime"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
)

const (
	// Calls go to the judges in batches, of which only a few exist at a time. That bounds the memory.
	batchCalls = 128
	batchBytes = 1 << 20
	maxJudges  = 8
)

// Options say what to read, and by which policy to judge it.
type Options struct {
	Paths []string
	// Policy is the policy in force. Its Home is the user's.
	Policy policy.Sources
	// Level raises the policy's safety level, as the environment may.
	Level policy.Level
	// Proposed takes the place of the user's policy.json for a comparison. It may be nil.
	Proposed *policy.Document
	// Progress is told how many bytes have been read. It may be nil.
	Progress func(bytes int64)
}

// batch is some calls and results, and what was found in them once judged is closed.
type batch struct {
	calls    []transcripts.Call
	results  []transcripts.Result
	bytes    int
	outcomes []outcome
	secrets  [][]sighting
	judged   chan struct{}
}

// Run replays the calls at the paths. The same files always give the same report.
func Run(options Options) Report {
	judges := min(runtime.GOMAXPROCS(0), maxJudges)
	toJudge, inOrder := make(chan *batch), make(chan *batch, judges)
	totals := newTally(options.Proposed)
	var running sync.WaitGroup
	j := newJudge(options)
	for range judges {
		running.Go(func() {
			for b := range toJudge {
				for _, call := range b.calls {
					b.outcomes = append(b.outcomes, j.judge(call))
				}
				for _, result := range b.results {
					b.secrets = append(b.secrets, secretsIn(result))
				}
				close(b.judged)
			}
		})
	}
	running.Go(func() {
		for b := range inOrder {
			<-b.judged
			for i, call := range b.calls {
				totals.add(call, b.outcomes[i])
			}
			for i, result := range b.results {
				totals.secrets.add(result, b.secrets[i])
			}
		}
	})
	read := readBatches(options, func(b *batch) {
		inOrder <- b
		toJudge <- b
	})
	close(toJudge)
	close(inOrder)
	running.Wait()
	report := totals.report(read)
	// With no project, every relaxation is one that the machine's policy refused.
	report.Refused = slices.Concat(j.current.Relaxations(), j.proposed.Relaxations())
	return report
}

func readBatches(options Options, send func(*batch)) transcripts.Summary {
	if options.Progress == nil {
		options.Progress = func(int64) {}
	}
	next := &batch{judged: make(chan struct{})}
	sendIfFull := func() {
		if max(len(next.calls), len(next.results)) == batchCalls || next.bytes > batchBytes {
			send(next)
			next = &batch{judged: make(chan struct{})}
		}
	}
	read := transcripts.Read(options.Paths, transcripts.Visitor{
		Call: func(call transcripts.Call) {
			next.calls, next.bytes = append(next.calls, call), next.bytes+len(call.Input)
			sendIfFull()
		},
		Result: func(result transcripts.Result) {
			next.results = append(next.results, result)
			for _, text := range result.Texts {
				next.bytes += len(text)
			}
			sendIfFull()
		},
	}, options.Progress)
	send(next)
	return read
}

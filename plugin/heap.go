package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	checkEvery = 256 << 10
	minGarbage = 8 << 20
	// maxGarbage leaves space for a full room in the 1 GiB that a proxy gives.
	maxGarbage = 96 << 20
	// callbackCost is roughly what a callback allocates, whatever the size of its chunk.
	callbackCost = 1 << 10
)

var heap = collector{samples: []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}}

// collector runs the garbage collector between callbacks. Go's own pacing needs
// a background goroutine, which never runs in a module: under steady load a
// cycle then fails to end, and memory grows until the proxy kills the VM.
type collector struct {
	samples   []metrics.Sample
	unchecked int
	collected uint64 // total allocation at the last collection
}

func (*collector) takeOver() { debug.SetGCPercent(-1) }

// collectIfDue collects once there may be as much garbage as live data.
func (c *collector) collectIfDue(handled int) {
	if c.unchecked += handled + callbackCost; c.unchecked < checkEvery {
		return
	}
	c.unchecked = 0
	metrics.Read(c.samples)
	allocated, live := c.samples[0].Value.Uint64(), c.samples[1].Value.Uint64()
	if allocated-c.collected >= min(max(minGarbage, live), maxGarbage) {
		runtime.GC()
		c.collected = allocated
	}
}

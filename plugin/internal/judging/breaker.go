package judging

import (
	"sync"
	"time"
)

const (
	failuresToTrip = 3
	restPeriod     = 30 * time.Second
)

// breaker leaves a failing judge alone, so that its timeout is not added to
// every turn. It counts replies, not calls.
type breaker struct {
	mu        sync.Mutex
	failures  int
	restUntil time.Time
}

// admits reports whether the judge may be called. A failing one gets one reply after each rest.
func (b *breaker) admits(now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures < failuresToTrip {
		return true
	}
	if now.Before(b.restUntil) {
		return false
	}
	b.restUntil = now.Add(restPeriod)
	return true
}

// record notes whether the judge answered, and reports whether that tripped the breaker.
func (b *breaker) record(answered bool, now time.Time) (tripped bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if answered {
		b.failures = 0
		return false
	}
	b.failures++
	b.restUntil = now.Add(restPeriod)
	return b.failures == failuresToTrip
}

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
// every turn, and a busy one for as long as it asks. It counts replies, not calls.
type breaker struct {
	mu        sync.Mutex
	failures  int
	restUntil time.Time
	// busyUntil is kept apart, because an answer to an earlier question does not take it back.
	busyUntil time.Time
}

// skipCause says why the judge may not be called, and is empty if it may. After a rest every reply is
// admitted until one fails: those kept out beside a single trial would get no verdict from a healthy judge.
func (b *breaker) skipCause(now time.Time) Cause {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case now.Before(b.busyUntil):
		return busy
	case b.failures >= failuresToTrip && now.Before(b.restUntil):
		return resting
	}
	return ""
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

// noteBusy notes that the judge has asked not to be called before a time. It reports whether that is news.
func (b *breaker) noteBusy(now, until time.Time) (isNews bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if isNews = !now.Before(b.busyUntil); until.After(b.busyUntil) {
		b.busyUntil = until
	}
	return isNews
}

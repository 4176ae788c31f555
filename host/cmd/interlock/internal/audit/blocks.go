package audit

import (
	"context"

	"github.com/interlock-dev/interlock/guard/record"
)

// Blocks says where `interlock allow` starts when it is given no code. A record that was not found has no time.
type Blocks struct {
	// Last is the latest block that can be lifted, and has not been.
	Last record.Record
	// Later is the latest block after it that was passed over, because it cannot be lifted or is another project's.
	Later record.Record
}

// block is a record with its place in the log, which is surer than its time.
type block struct {
	record.Record
	number int
}

func later(a, b block) block {
	if b.number > a.number {
		return b
	}
	return a
}

// LastBlocks looks through the last 24 hours. It prefers a block in the project, which may be empty.
func (l Log) LastBlocks(ctx context.Context, project string) (Blocks, error) {
	now, count := l.now(), 0
	isHere := func(r record.Record) bool { return project != "" && Filter{Project: project}.Match(r) }
	// standing holds each call's latest block, until a grant lifts it.
	standing := map[string]block{}
	var locked, lockedHere block
	filter := Filter{
		Since:    now.Add(-codeLifetime),
		Outcomes: []record.Outcome{record.Stopped, record.Asked, record.Flagged, record.Granted},
	}
	err := l.Read(filter).Next(ctx, func(r record.Record) error {
		switch count++; {
		case r.Outcome == record.Granted:
			delete(standing, r.Fingerprint)
		case Liftable(r, now):
			standing[r.Fingerprint] = block{Record: r, number: count}
		case isHere(r):
			lockedHere = block{Record: r, number: count}
		default:
			locked = block{Record: r, number: count}
		}
		return nil
	})
	var anywhere, last block
	for _, b := range standing {
		if anywhere = later(anywhere, b); isHere(b.Record) {
			last = later(last, b)
		}
	}
	if last.number == 0 {
		last = anywhere
	}
	passedOver := later(anywhere, later(locked, lockedHere))
	if lockedHere.number > last.number {
		passedOver = lockedHere
	}
	if passedOver.number == last.number {
		passedOver = block{}
	}
	return Blocks{Last: last.Record, Later: passedOver.Record}, err
}

package audit

import (
	"hash/maphash"

	"github.com/interlock-dev/interlock/guard/record"
)

// repeats knows a record that an earlier file held too, as a log and its rotated copy do. Equal records
// within one file all count, since on a coarse clock two calls can leave the same record.
type repeats struct {
	seed maphash.Seed
	seen map[uint64]sightings
}

type sightings struct {
	// reading numbers the file that last held the record, and here counts it in that file.
	reading, here uint32
	// most is the highest count in any one file.
	most uint32
}

func newRepeats() *repeats {
	return &repeats{seed: maphash.MakeSeed(), seen: map[uint64]sightings{}}
}

// skip wraps the visitor for one reading of one file.
func (s *repeats) skip(reading uint32, visit func(record.Record) error) func(record.Record) error {
	return func(r record.Record) error {
		same := r
		same.Time = r.Time.UTC()
		key := maphash.Comparable(s.seed, same)
		seen := s.seen[key]
		if seen.reading != reading {
			seen.reading, seen.here = reading, 0
		}
		seen.here++
		isRepeat := seen.here <= seen.most
		seen.most = max(seen.most, seen.here)
		if s.seen[key] = seen; isRepeat {
			return nil
		}
		return visit(r)
	}
}

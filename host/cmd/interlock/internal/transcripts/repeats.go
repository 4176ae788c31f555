package transcripts

import (
	"hash/maphash"
	"strings"
)

// identity is what a copy of a call shares with the original, and a second run of the same command does not.
type identity struct {
	// id is the provider's id for the call.
	id string
	// moment tells two calls apart where the provider uses its ids again.
	moment string
}

// repeats remembers the calls that were read, in eight bytes each.
type repeats struct {
	seed maphash.Seed
	seen map[uint64]struct{}
}

func newRepeats() repeats { return repeats{seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}} }

// isNew reports whether the call is met for the first time.
func (r repeats) isNew(call Call, is identity) bool {
	if isRandom(is.id) {
		is.moment = ""
	}
	var hash maphash.Hash
	hash.SetSeed(r.seed)
	for _, part := range [...]string{call.Source, is.id, is.moment, call.Tool} {
		_, _ = hash.WriteString(part) // A hash never fails.
		_ = hash.WriteByte(0)
	}
	_, _ = hash.Write(call.Input)
	known := len(r.seen)
	r.seen[hash.Sum64()] = struct{}{}
	return len(r.seen) > known
}

// isRandom tells a vendor's unique id from one that counts, such as "call_0" or "functions.exec_command:12".
func isRandom(id string) bool {
	const shortestRandomEnd = 16
	return len(id)-1-strings.LastIndexAny(id, "_-.:") >= shortestRandomEnd
}

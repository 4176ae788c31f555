package transcripts

import (
	"hash/maphash"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// identity is what a copy of a call shares with the original, and a second run of the same command does not.
type identity struct {
	// id is the provider's id for the call.
	id string
	// moment tells two calls apart where the provider uses its ids again.
	moment string
}

// repeats remembers the calls and results that were read, in eight bytes each.
type repeats struct {
	seed maphash.Seed
	seen map[uint64]struct{}
}

func newRepeats() repeats { return repeats{seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}} }

// keyOf is the same for a call and its copies.
func (r repeats) keyOf(call Call, is identity) uint64 {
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
	return hash.Sum64()
}

// isNewResult takes in the text, since one call may get several results.
func (r repeats) isNewResult(id string, callKey uint64, texts []rawjson.Value) bool {
	var hash maphash.Hash
	hash.SetSeed(r.seed)
	maphash.WriteComparable(&hash, callKey)
	_, _ = hash.WriteString(id)
	for _, text := range texts {
		_, _ = hash.Write(text)
	}
	return r.isNew(hash.Sum64())
}

// isNew reports whether a key is met for the first time.
func (r repeats) isNew(key uint64) bool {
	known := len(r.seen)
	r.seen[key] = struct{}{}
	return len(r.seen) > known
}

// isRandom tells a vendor's unique id from one that counts, such as "call_0" or "functions.exec_command:12".
func isRandom(id string) bool {
	const shortestRandomEnd = 16
	return len(id)-1-strings.LastIndexAny(id, "_-.:") >= shortestRandomEnd
}

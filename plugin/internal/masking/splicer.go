package masking

import "slices"

// spliceSize is roughly the memory that a splice takes, with its mask.
const spliceSize = 160

// splice replaces a stretch of the body.
type splice struct {
	start, end int
	with       string
	// owner is certain, or else the splice waits for that frame's verdict.
	owner int
	found finding
}

// splicer keeps the part of a body that has not been forwarded. Offsets count from the start of the body.
type splicer struct {
	pending []byte
	start   int
	// isBorrowed says that pending is the caller's chunk.
	isBorrowed bool
	// splices are in order. made counts those that have been taken out of the list.
	splices []splice
	made    int
}

func (b *splicer) add(chunk []byte) {
	if b.isBorrowed = len(b.pending) == 0; b.isBorrowed {
		b.pending = chunk
	} else {
		b.pending = append(b.pending, chunk...)
	}
}

func (b *splicer) end() int                    { return b.start + len(b.pending) }
func (b *splicer) held() int                   { return len(b.pending) }
func (b *splicer) count() int                  { return b.made + len(b.splices) }
func (b *splicer) between(from, to int) []byte { return b.pending[from-b.start : to-b.start] }

// confirm marks an owner's splices as certain. first is the number of splices that came before its frame.
func (b *splicer) confirm(first, owner int, confirmed func(finding)) {
	for i := max(0, first-b.made); i < len(b.splices); i++ {
		if s := &b.splices[i]; s.owner == owner {
			s.owner = certain
			confirmed(s.found)
		}
	}
}

// drop removes an owner's splices, so that their text passes as it is.
func (b *splicer) drop(first, owner int) {
	if first = max(0, first-b.made); first < len(b.splices) {
		kept := slices.DeleteFunc(b.splices[first:], func(s splice) bool { return s.owner == owner })
		b.splices = b.splices[:first+len(kept)]
	}
}

// take returns the edited body up to an offset, or up to the first splice that still waits.
func (b *splicer) take(until int) []byte {
	var out []byte
	copied := b.start
	for len(b.splices) > 0 && b.splices[0].owner == certain {
		s := b.splices[0]
		out = append(append(out, b.between(copied, s.start)...), s.with...)
		copied, b.splices, b.made = s.end, b.splices[1:], b.made+1
	}
	if len(b.splices) > 0 {
		until = b.splices[0].start
	}
	until = min(until, b.end())
	if out == nil {
		out = slices.Clip(b.between(copied, until))
	} else {
		out = append(out, b.between(copied, until)...)
	}
	// What is left is copied if it is the lesser part, so that it does not keep all the rest in memory.
	isLesser := b.end()-until < until-b.start
	if b.pending, b.start = b.between(until, b.end()), until; b.isBorrowed || isLesser {
		b.pending, b.splices = append([]byte(nil), b.pending...), append([]splice(nil), b.splices...)
	}
	return out
}

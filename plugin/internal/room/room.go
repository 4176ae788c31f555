// Package room bounds what the streams of one copy of the module hold together. Each stream has limits of
// its own, but a few streams near them would use up the copy's memory, and its trap would end them all.
package room

import "sync"

// Size is a quarter of the memory that Envoy gives a copy. The rest is for garbage, for the gaps between
// buffers, and for the work on the one chunk that is being read.
const Size = 256 << 20

// small is what a stream may hold without being counted or cut back. Ordinary streams stay below it, and so
// never take the room's lock.
const small = 128 << 10

// Room is the memory that streams share. They may use it side by side.
type Room struct {
	size int

	mu     sync.Mutex
	total  int
	shares map[*Share]int
}

// New returns a room of so many bytes.
func New(size int) *Room { return &Room{size: size, shares: map[*Share]int{}} }

// Holder is a stream. Its methods are called only while its share is locked.
type Holder interface {
	// Held is how many bytes it keeps.
	Held() int
	// Shed gives some of them up, and reports false if it has nothing more to give. It runs in a callback of
	// the stream by, which may be itself.
	Shed(by Holder) bool
}

// Share is one stream's part of a Room.
type Share struct {
	room   *Room
	holder Holder
	// busy keeps other streams away during the holder's own callbacks.
	busy sync.Mutex
	// isCounted says that the room knows of it.
	isCounted bool
}

// Join gives a stream its share.
func (r *Room) Join(holder Holder) *Share { return &Share{room: r, holder: holder} }

// Lock begins a callback of the stream.
func (s *Share) Lock() { s.busy.Lock() }

// Unlock ends a callback. If the room is now too full, the streams that hold the most are cut back.
func (s *Share) Unlock() {
	isOverfull := s.count()
	s.busy.Unlock()
	if isOverfull {
		s.room.makeSpace(s.holder)
	}
}

// count tells the room what the holder keeps. It reports whether the room is too full, unless the holder is
// too small to count.
func (s *Share) count() (isOverfull bool) {
	held := s.holder.Held()
	if held < small && !s.isCounted {
		return false
	}
	r := s.room
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total -= r.shares[s]
	if s.isCounted = held >= small; !s.isCounted {
		delete(r.shares, s)
		return false
	}
	r.shares[s], r.total = held, r.total+held
	return r.total > r.size
}

func (r *Room) makeSpace(by Holder) {
	// A stream that is busy may be waiting for a disk. It is not waited for, and makes space itself when it is done.
	busy, spent := map[*Share]bool{}, map[*Share]bool{}
	for {
		switch largest := r.largest(busy, spent); {
		case largest == nil:
			return
		case largest.busy.TryLock():
			spent[largest] = !largest.shed(by)
		default:
			busy[largest] = true
		}
	}
}

// shed is called with the share locked, and unlocks it.
func (s *Share) shed(by Holder) bool {
	defer s.busy.Unlock()
	defer s.count()
	return s.holder.Shed(by)
}

// largest is the next stream to cut back. It is nil if there is none, or no need.
func (r *Room) largest(busy, spent map[*Share]bool) (largest *Share) {
	r.mu.Lock()
	defer r.mu.Unlock()
	total := r.total
	for share, held := range r.shares {
		if busy[share] {
			total -= held
		} else if !spent[share] && held > r.shares[largest] {
			largest = share
		}
	}
	if total <= r.size {
		return nil
	}
	return largest
}

package sse

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Reader finds the events in a stream, however it is cut into chunks. Each
// event has its own copy of its bytes, so keeping a small one does not keep a large chunk.
type Reader struct {
	partial bytes.Buffer // the start of an event, from earlier chunks
	midLine bool
	// A chunk ended in CR, so an LF that follows belongs to the same line.
	afterCR    bool
	endingInCR bool // and that line was the blank one
}

// Next takes one event off the front of a chunk. Without one, it has kept the
// whole chunk for later.
func (r *Reader) Next(chunk []byte) (event Event, rest []byte, ok bool) {
	end := r.eventEnd(chunk)
	if end < 0 {
		r.partial.Write(chunk)
		return Event{}, nil, false
	}
	raw := append(r.partial.Bytes(), chunk[:end]...)
	r.partial = bytes.Buffer{}
	return Parse(raw), chunk[end:], true
}

// Events are those of a stream that is all there.
func Events(stream []byte) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var r Reader
		for len(stream) > 0 {
			event, rest, ok := r.Next(stream)
			if !ok {
				event, _ = r.Flush()
			}
			if stream = rest; !yield(event) {
				return
			}
		}
	}
}

// BetweenEvents reports whether the next byte starts an event.
func (r *Reader) BetweenEvents() bool { return r.partial.Len() == 0 && !r.afterCR }

// Buffered is the size of the unfinished event.
func (r *Reader) Buffered() int { return r.partial.Len() }

// Flush gives up the unfinished event. The standard discards one at the end of
// a stream, but some clients act on it.
func (r *Reader) Flush() (Event, bool) {
	raw := r.partial.Bytes()
	*r = Reader{}
	return Parse(raw), len(raw) > 0
}

func (r *Reader) eventEnd(chunk []byte) int {
	i := 0
	if r.afterCR && len(chunk) > 0 {
		if r.afterCR = false; chunk[0] == '\n' {
			i = 1
		}
		if r.endingInCR {
			return i
		}
	}
	for i < len(chunk) {
		length := lineEnd(chunk[i:])
		if length < 0 {
			r.midLine = true
			break
		}
		blank := length == 0 && !r.midLine
		r.midLine = false
		if i += length + 1; chunk[i-1] == '\r' {
			if i == len(chunk) {
				r.afterCR, r.endingInCR = true, blank
				break
			}
			if chunk[i] == '\n' {
				i++
			}
		}
		if blank {
			return i
		}
	}
	return -1
}

// lineEnd finds the first CR or LF, skipping eight bytes at a time while none
// is a control character.
func lineEnd(data []byte) int {
	const eachByte = 0x0101010101010101
	for i := 0; i < len(data); i++ {
		for ; i+8 < len(data); i += 8 {
			if word := binary.LittleEndian.Uint64(data[i:]); (word-('\r'+1)*eachByte)&^word&(0x80*eachByte) != 0 {
				break
			}
		}
		if data[i] == '\n' || data[i] == '\r' {
			return i
		}
	}
	return -1
}

// Held is the memory that the unfinished event takes.
func (r *Reader) Held() int { return r.partial.Cap() }

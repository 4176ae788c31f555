// Package frames cuts a stream into the frames of AWS's event stream encoding, keeping every byte. AWS's own
// package for this would add 0.2 MB to the module; the end-to-end tests check this one against it.
package frames

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

const (
	// MaxSize bounds a frame. AWS sends none with a payload of more than 24 MiB.
	MaxSize = 32 << 20

	// A frame opens with its size, the size of its headers and a checksum of the two. Then come the
	// headers, the payload, and a checksum of all that.
	preludeSize  = 12
	checksumSize = 4
)

// After either of these, there is no telling where the next frame starts.
var (
	ErrDamaged  = errors.New("a frame of its event stream is damaged")
	ErrTooLarge = errors.New("a frame of its event stream is larger than 32 MiB")
)

// Frame is one frame and the bytes that it came in.
type Frame struct {
	Raw []byte
	// IsFailure says that the frame is an error, and no event.
	IsFailure bool
	// Name is the event's type.
	Name    string
	Payload []byte
}

// Reader finds the frames in a stream, however it is cut into chunks.
type Reader struct {
	partial []byte
	// size is that of the frame being read, once its prelude is whole.
	size int
}

// Next takes one frame off the front of a chunk. If it returns none, it has kept all but rest.
func (r *Reader) Next(chunk []byte) (frame *Frame, rest []byte, err error) {
	if r.size == 0 {
		if chunk = r.fill(chunk, preludeSize); len(r.partial) < preludeSize {
			return nil, nil, nil
		}
		if r.size, err = sizeOf(r.partial); err != nil {
			return nil, chunk, err
		}
	}
	if rest = r.fill(chunk, r.size); len(r.partial) < r.size {
		return nil, nil, nil
	}
	if frame, err = decode(r.partial); err == nil {
		*r = Reader{}
	}
	return frame, rest, err
}

// Held is the memory that the unfinished frame takes.
func (r *Reader) Held() int { return cap(r.partial) }

func (r *Reader) fill(chunk []byte, size int) (rest []byte) {
	used := min(len(chunk), size-len(r.partial))
	r.partial = append(r.partial, chunk[:used]...)
	return chunk[used:]
}

// Flush gives up the bytes that are not yet a frame.
func (r *Reader) Flush() []byte {
	partial := r.partial
	*r = Reader{}
	return partial
}

// sizeOf checks the prelude at once, so that a damaged size does not make us wait for bytes that never come.
func sizeOf(prelude []byte) (int, error) {
	size, headers := binary.BigEndian.Uint32(prelude), binary.BigEndian.Uint32(prelude[4:])
	switch {
	case !endsInChecksum(prelude) || uint64(size) < preludeSize+uint64(headers)+checksumSize:
		return 0, ErrDamaged
	case size > MaxSize:
		return 0, ErrTooLarge
	}
	return int(size), nil
}

func endsInChecksum(data []byte) bool {
	end := len(data) - checksumSize
	return crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:])
}

func appendChecksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decode(raw []byte) (*Frame, error) {
	payloadStart, end := preludeSize+int(binary.BigEndian.Uint32(raw[4:])), len(raw)-checksumSize
	frame, kind := &Frame{Raw: raw, Payload: raw[payloadStart:end:end]}, ""
	whole := eachHeader(raw[preludeSize:payloadStart], func(name, text []byte) {
		switch string(name) {
		case ":event-type":
			frame.Name = string(text)
		case ":message-type":
			kind = string(text)
		}
	})
	frame.IsFailure = kind == "exception" || kind == "error"
	// Some clients would skip a frame of another kind, and others would not.
	if !whole || !endsInChecksum(raw) || kind != "event" && !frame.IsFailure {
		return nil, ErrDamaged
	}
	return frame, nil
}

// Event makes the frame of an event, whose payload is JSON.
func Event(name string, payload []byte) []byte { return encode("event", name, payload) }

// Exception makes a frame that ends a stream in failure.
func Exception(name string, payload []byte) []byte { return encode("exception", name, payload) }

func encode(kind, name string, payload []byte) []byte {
	headers := appendHeader(nil, ":"+kind+"-type", name)
	headers = appendHeader(headers, ":content-type", "application/json")
	headers = appendHeader(headers, ":message-type", kind)
	frame := binary.BigEndian.AppendUint32(nil, uint32(preludeSize+len(headers)+len(payload)+checksumSize))
	frame = appendChecksum(binary.BigEndian.AppendUint32(frame, uint32(len(headers))))
	return appendChecksum(append(append(frame, headers...), payload...))
}

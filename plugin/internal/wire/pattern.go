package wire

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
)

// maxExample bounds the event that a pattern is made from. Larger ones are few, so reading each in
// full costs little.
const maxExample = 4 << 10

// Repeatable describes an event that did nothing but add a fragment to a call. A large input is
// thousands of such events, all spelt alike. The Stream that gives a Repeatable promises that reading
// the same event again, with another fragment that is not empty and other Unread values, would only add
// that fragment.
type Repeatable struct {
	// Fragment and Unread are slices of the event's data. Unread are the top-level members that the
	// Stream ignores, such as a sequence number, in their order.
	Fragment rawjson.Value
	Unread   []rawjson.Value
	// Rewrite gives the bytes to send for such an event if its call is not Released. If it is nil, the
	// event is left out.
	Rewrite func(sse.Event) []byte
}

// maxUnread is more members than any server's events have. A pattern expects further ones to stay the same.
const maxUnread = 16

// AddUnread lists a member for Repeatable.Unread.
func AddUnread(unread []rawjson.Value, member rawjson.Value) []rawjson.Value {
	if len(unread) == maxUnread {
		return unread
	}
	return append(unread, member)
}

// gap is a part of an event that may differ from one to the next.
type gap uint8

const (
	noGap gap = iota
	fragmentGap
	stringGap
	numberGap
	spaceGap
)

// part is some fixed bytes, and the gap after them.
type part struct {
	fixed []byte
	gap   gap
}

// Pattern recognises the events that repeat an example, without parsing them. It learns the spelling
// from the example, so it serves any API and any server. No gap can hold a line break or broken JSON,
// so a match is one whole event that is as valid as the example.
type Pattern struct {
	call    *Call
	parts   []part
	rewrite func(sse.Event) []byte
}

// NewPattern makes a pattern of an event and of the step that it was read as. It returns nil for an
// event that is not Repeatable, or that is written in an unusual way.
func NewPattern(example sse.Event, step Step) *Pattern {
	raw, r := example.Raw, step.Repeatable
	if step.Kind != Content || len(r.Fragment.Escaped()) == 0 || example.Foreign ||
		len(raw) > maxExample || raw[len(raw)-1] != '\n' {
		return nil
	}
	p := &Pattern{call: step.Calls[0], rewrite: r.Rewrite}
	data, unread := rawjson.Trim(example.Data), r.Unread
	fixedFrom := 0
	addGap := func(kind gap, start, end int) {
		p.parts, fixedFrom = append(p.parts, part{fixed: raw[fixedFrom:start], gap: kind}), end
	}
	for i := range raw {
		switch at := &raw[i]; {
		case at == &r.Fragment[0]:
			addGap(fragmentGap, i+1, i+len(r.Fragment)-1)
		case len(unread) > 0 && at == &unread[0][0]:
			if member := unread[0]; member.IsString() {
				addGap(stringGap, i+1, i+len(member)-1)
			} else if numberSize(member) == len(member) {
				addGap(numberGap, i, i+len(member))
			}
			unread = unread[1:]
		case at == &data[len(data)-1]:
			// The Messages API pads events with spaces, around the last brace.
			addGap(spaceGap, len(bytes.TrimRight(raw[:i], " ")), i)
			addGap(spaceGap, i+1, i+1+spaceSize(raw[i+1:]))
			addGap(noGap, len(raw), len(raw))
			return p
		}
	}
	// The data was joined from several lines, so it is not a slice of the event.
	return nil
}

// Read adds the fragments of the matching events at the start of a chunk to their call. It returns a
// copy of those events, and the one step that stands for them all. Each event uses up its size and
// overhead of room. The event that would pass a limit is left to the Stream.
func (p *Pattern) Read(chunk []byte, room, overhead int) (events []byte, step Step) {
	size, count := 0, 0
	for p.call.State == Arriving && p.call.Fault == "" {
		next, fragment := p.match(chunk[size:])
		if room -= next + overhead; next == 0 || room < 0 || !p.call.hasRoomFor(fragment) {
			break
		}
		p.call.AddFragment(fragment)
		size, count = size+next, count+1
	}
	if count == 0 {
		return nil, Step{}
	}
	own := bytes.Clone(chunk[:size])
	return own, Step{Calls: []*Call{p.call}, Repeats: count - 1, Rewrite: func() []byte { return p.rewriteAll(own) }}
}

func (p *Pattern) rewriteAll(events []byte) (rewritten []byte) {
	for p.rewrite != nil && len(events) > 0 {
		size, _ := p.match(events)
		rewritten, events = append(rewritten, p.rewrite(sse.Parse(events[:size]))...), events[size:]
	}
	return rewritten
}

// match returns a size of 0 unless data starts with a whole event that repeats the example.
func (p *Pattern) match(data []byte) (size int, fragment rawjson.Value) {
	for i := range p.parts {
		part := &p.parts[i]
		if !hasPrefix(data[size:], part.fixed) {
			return 0, nil
		}
		size += len(part.fixed)
		length, ok := 0, true
		switch rest := data[size:]; part.gap {
		case fragmentGap:
			if length, ok = rawjson.StringSize(rest); length == 0 {
				return 0, nil
			}
			fragment = data[size-1 : size+length+1]
		case stringGap:
			length, ok = rawjson.StringSize(rest)
		case numberGap:
			length = numberSize(rest)
			ok = length > 0
		case spaceGap:
			length = spaceSize(rest)
		case noGap:
		}
		if !ok {
			return 0, nil
		}
		size += length
	}
	return size, fragment
}

// numberSize is the size of the whole number that data starts with.
func numberSize(data []byte) (size int) {
	for size < len(data) && '0' <= data[size] && data[size] <= '9' {
		if size++; data[0] == '0' { // JSON allows no digit after a leading zero.
			break
		}
	}
	return size
}

func spaceSize(data []byte) (size int) {
	for size < len(data) && data[size] == ' ' {
		size++
	}
	return size
}

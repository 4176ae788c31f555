// Package masking replaces the secrets in a request's tool results, as the request passes.
package masking

import (
	"bytes"
	"errors"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/secrets"
)

// These bound what waits for a later part of the request: its bytes, and the secrets in them.
const (
	MaxHeld    = 32 << 20
	maxSplices = 200_000
)

// These are the faults of a request that cannot be masked.
var (
	ErrNotJSON = errors.New("the body is not one JSON object")
	ErrTooMuch = errors.New("too much of the body had to be held")
)

// Masker edits one request body.
type Masker struct {
	// CountsOutput says that a message on its own is a tool's output, whose tokens the client has counted.
	CountsOutput bool

	finder     *secrets.Finder
	scanner    rawjson.Scanner
	body       splicer
	frames     []frame
	entryDepth int
	// dataDepth is that of the free-form value which is being read, or 0. It has no frames inside it.
	dataDepth     int
	data          dataNames
	reading       reading
	report        report
	fault         error
	userHasSpoken bool
	// isNested says that the body came encoded inside another.
	isNested bool
}

// New starts on a body.
func New(finder *secrets.Finder) *Masker {
	m := &Masker{finder: finder, frames: make([]frame, 0, usualDepth)}
	m.scanner.Visitor = m
	return m
}

// Feed returns the bytes to forward in the place of a chunk, which it does not keep. After an error, nothing more
// of the request may be forwarded.
func (m *Masker) Feed(chunk []byte, last bool) ([]byte, error) {
	m.body.add(chunk)
	used := m.scanner.Feed(chunk)
	isEmpty := m.body.end() == 0
	switch {
	case m.fault != nil:
	case m.scanner.Broken() || len(bytes.TrimSpace(chunk[used:])) > 0 || last && !m.scanner.Done() && !isEmpty:
		m.fault = ErrNotJSON
	}
	if m.fault != nil {
		return nil, m.fault
	}
	settled := m.body.end()
	if m.reading.isOpen {
		settled = m.reading.settledRaw
	}
	out := m.body.take(settled)
	if m.body.held() > MaxHeld {
		m.fault = ErrTooMuch
		return nil, m.fault
	}
	return out, nil
}

// Done reports whether the body's JSON has ended.
func (m *Masker) Done() bool { return m.scanner.Done() }

// Held is roughly how many bytes the masker keeps.
func (m *Masker) Held() int { return cap(m.body.pending) + len(m.body.splices)*spliceSize }

// Begin implements rawjson.Visitor.
func (m *Masker) Begin(depth int, key []byte, first byte) rawjson.Action {
	if m.dataDepth > 0 {
		return m.beginData(depth, key, first)
	}
	next := frame{place: inDocument, owner: noOwner, firstSplice: m.body.count()}
	if depth > 0 {
		next = m.frames[depth-1].child(depth, key, first, m.body.count())
	} else if first != '{' {
		m.fault = ErrNotJSON
	}
	if depth >= maxDepth && next.place != elsewhere {
		// No API nests this deep. Whatever it is, it must not pass unread.
		next.place, next.owner = inData, certain
	}
	m.frames = append(m.frames, next)
	return m.begin(depth, first)
}

func (m *Masker) begin(depth int, first byte) rawjson.Action {
	f := &m.frames[depth]
	switch f.place {
	case elsewhere:
		return rawjson.Skip
	case inDocument:
		m.report.beginDocument()
	case inEntry:
		m.beginEntry(depth)
	case inData:
		if m.verdictOf(f.owner) == notOutput {
			return rawjson.Skip
		}
		if first != '"' {
			m.dataDepth, m.data = depth, dataNames{}
		}
	case inContent:
		if first == '"' && m.entry().hasRole && !m.entry().mayRepeat {
			return rawjson.Skip
		}
	case inOutput:
		if m.verdictOf(f.owner) == notOutput {
			return rawjson.Skip
		}
	default:
	}
	if first != '"' {
		return rawjson.Enter
	}
	return m.beginString(f)
}

// entry is the message that is being read.
func (m *Masker) entry() *frame { return &m.frames[m.entryDepth] }

func (m *Masker) beginEntry(depth int) {
	m.entryDepth = depth
	m.report.beginEntry()
	list := &m.frames[depth-1]
	if list.entries++; list.entries > 1 {
		m.decide(depth-1, notOutput)
	} else if m.CountsOutput && list.place == inList {
		m.frames[depth].standsAlone = true
	}
}

// End implements rawjson.Visitor.
func (m *Masker) End(depth int) {
	if m.dataDepth > 0 && depth > m.dataDepth {
		if depth < m.data.pairedDepth {
			m.data.paired = ""
		}
		return
	}
	m.dataDepth = 0
	f := &m.frames[depth]
	if f.place == inList && m.CountsOutput {
		m.decide(depth, isOutput)
	}
	m.decide(depth, notOutput)
	switch f.place {
	case inEntry:
		m.settleSplices(f, userOwns, false)
		m.report.endItem(f)
		m.report.endEntry(f.isModel)
	case inPart:
		// A part of a tool's message leaves its secrets to the message, which has the id.
		if f.isCall || f.id != "" || f.tool != "" || m.entry().verdict == notOutput {
			m.report.endItem(f)
		}
	default:
	}
	m.frames = m.frames[:depth]
}

// decide settles whether the texts that a frame owns are a tool's output. Only the first verdict counts.
func (m *Masker) decide(depth int, v verdict) {
	f := &m.frames[depth]
	if f.verdict != undecided {
		return
	}
	f.verdict = v
	m.settleSplices(f, depth, v == isOutput)
}

// settleSplices makes or drops the splices in a frame that have waited for an owner.
func (m *Masker) settleSplices(f *frame, owner int, areMade bool) {
	if areMade {
		m.body.confirm(f.firstSplice, owner, m.report.add)
	} else {
		m.body.drop(f.firstSplice, owner)
	}
}

func (m *Masker) verdictOf(owner int) verdict {
	switch owner {
	case certain:
		return isOutput
	case noOwner:
		return notOutput
	case userOwns:
		if !m.entry().hasRole {
			return undecided
		}
		return verdictIf(m.entry().mayRepeat)
	}
	return m.frames[owner].verdict
}

package masking

import (
	"encoding/base64"
	"math"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/secrets"
)

const (
	// maxLabel is longer than any API's ids and names.
	maxLabel = 256
	// A long string is decoded once this much of it has gathered.
	decodeBatch = 32 << 10
	// longestEscape is a surrogate pair.
	longestEscape = len(`\ud83d\ude00`)
)

// reading is the string that is being read. Raw offsets count in the body, and the others in its decoded text.
type reading struct {
	// isOpen says that some of it may still change.
	isOpen bool
	place  place
	owner  int
	// repeat is set for a text in which a client repeats output.
	repeat *repeat
	stream secrets.Stream

	startRaw, receivedRaw, decodedRaw int
	// Nothing changes before this point, which is known in both measures.
	settledRaw, settled int
}

// dataNames are the names that tell what a string in free-form JSON is.
type dataNames struct {
	// member is the latest key. The items of a list go by it too.
	member string
	// paired is the value of the latest "name" or "key", to which a "value" belongs.
	paired string
	// depth is that of the latest member, and pairedDepth that of paired.
	depth, pairedDepth int
}

func (m *Masker) beginString(f *frame) rawjson.Action {
	switch f.place {
	case inContent, inOutput, inData, inEncoded, inRole, inType, inID, inOwnID, inTool:
		start := m.scanner.Offset()
		m.reading = reading{
			isOpen: true, place: f.place, owner: f.owner,
			startRaw: start + 1, receivedRaw: start, decodedRaw: start + 1, settledRaw: start + 1,
		}
		m.reading.stream = secrets.Stream{Finder: m.finder, Spare: typedMeanwhile}
		return rawjson.Read
	case inSource: // of a search result, and so an address
		return m.beginString(&frame{place: inOutput, owner: f.owner})
	default:
		return rawjson.Skip
	}
}

func (m *Masker) beginData(depth int, key []byte, first byte) rawjson.Action {
	if m.data.depth = depth; key != nil {
		m.data.member = string(key)
	}
	switch member := m.data.member; {
	case first == '{' && (member == "inlineData" || member == "inline_data"):
		return rawjson.Skip
	case first != '"':
		return rawjson.Enter
	}
	action := m.beginString(&m.frames[m.dataDepth])
	if m.reading.stream.Field = m.data.member; strings.EqualFold(m.data.member, "value") {
		m.reading.stream.Field, m.data.paired = m.data.paired, ""
	}
	return action
}

// Piece implements rawjson.Visitor.
func (m *Masker) Piece(data []byte, last bool) {
	r := &m.reading
	if r.receivedRaw += len(data); last {
		r.receivedRaw-- // the closing quote
	}
	switch {
	case !r.isOpen || m.fault != nil:
	case r.place.isLabel() && r.receivedRaw-r.startRaw > maxLabel:
		r.isOpen = false
	case r.place.isLabel():
		if last {
			m.label(len(m.frames)-2, r.place, rawjson.Unescape(m.body.between(r.startRaw, r.receivedRaw)))
		}
	case r.place == inEncoded:
		if last {
			m.maskEncoded()
		}
	case last || r.receivedRaw-r.decodedRaw >= decodeBatch:
		m.maskText(last)
	}
	r.isOpen = r.isOpen && !last
}

func (m *Masker) maskText(last bool) {
	r := &m.reading
	escaped := m.body.between(r.decodedRaw, r.receivedRaw)
	if r.place == inContent && r.decodedRaw == r.startRaw && r.repeat == nil {
		r.repeat = repeatIn(escaped, m.entry().isNote)
		r.isOpen = r.repeat != nil || m.verdictOf(r.owner) != notOutput
	}
	// The text of a tool's message is all output, however it begins.
	if isRepeat := r.repeat != nil && m.verdictOf(r.owner) != isOutput; isRepeat || !r.isOpen {
		if isRepeat && last {
			m.maskRepeat(rawjson.Unescape(escaped))
		}
		return
	}
	if !last {
		whole, _ := rawjson.Measure(escaped, len(escaped)-longestEscape, math.MaxInt)
		escaped = escaped[:whole]
	}
	text := rawjson.Unescape(escaped)
	if m.dataDepth > 0 && len(text) <= maxLabel &&
		(strings.EqualFold(m.data.member, "name") || strings.EqualFold(m.data.member, "key")) {
		m.data.paired, m.data.pairedDepth = string(text), m.data.depth
	}
	r.decodedRaw += len(escaped)
	for _, secret := range r.stream.Add(text, last) {
		m.splice(secret, r.owner, !secret.Continues)
	}
	if !last {
		// A character may lie across the point, and a secret may start with it.
		m.settle(r.stream.Settled() - longestEscape)
	}
}

// maskRepeat has the whole text, since its sections may be of any length.
func (m *Masker) maskRepeat(text []byte) {
	r := &m.reading
	r.decodedRaw = r.receivedRaw
	sections := r.repeat.sections(text)
	for len(text) > 0 && m.fault == nil {
		size := min(len(text), decodeBatch)
		for _, secret := range r.stream.Add(text[:size], size == len(text)) {
			for len(sections) > 0 && sections[0][1] <= secret.Start {
				sections = sections[1:]
			}
			if len(sections) > 0 && sections[0][0] <= secret.Start {
				m.splice(secret, userOwns, !secret.Continues && !r.repeat.isHistory)
			} else if m.verdictOf(r.owner) == undecided {
				m.splice(secret, r.owner, !secret.Continues)
			}
		}
		text = text[size:]
	}
}

func (m *Masker) splice(secret secrets.Secret, owner int, isReported bool) {
	if len(m.body.splices) == maxSplices {
		m.fault = ErrTooMuch
		return
	}
	s := splice{start: m.settle(secret.Start), with: secrets.Mask(secret.Kind), owner: owner}
	if s.end = m.settle(secret.End); isReported {
		s.found = newFinding(secret.Kind, m.body.between(s.start, s.end))
	}
	if m.verdictOf(owner) == isOutput {
		s.owner = certain
		m.report.add(s.found)
	}
	m.body.splices = append(m.body.splices, s)
}

// settle moves on to an offset in the text, and returns its offset in the body.
func (m *Masker) settle(offset int) int {
	r := &m.reading
	raw, size := rawjson.Measure(m.body.between(r.settledRaw, r.decodedRaw), math.MaxInt, offset-r.settled)
	r.settledRaw, r.settled = r.settledRaw+raw, r.settled+size
	return r.settledRaw
}

// maskEncoded masks the request that Bedrock's counting of tokens has in base64.
func (m *Masker) maskEncoded() {
	r := &m.reading
	request, err := base64.StdEncoding.AppendDecode(nil, rawjson.Unescape(m.body.between(r.startRaw, r.receivedRaw)))
	if m.isNested || err != nil || !rawjson.Trim(request).IsObject() {
		return
	}
	inner := New(m.finder)
	inner.CountsOutput, inner.isNested = m.CountsOutput, true
	masked, err := inner.Feed(request, true)
	if err != nil {
		m.fault = err
	} else if string(masked) != string(request) {
		with := base64.StdEncoding.EncodeToString(masked)
		whole := splice{start: r.startRaw, end: r.receivedRaw, with: with, owner: certain}
		m.body.splices = append(m.body.splices, whole)
	}
}

// Package consent finds, in a request, the message with which a user lifts a block. The client resends
// its history, so nothing is kept between requests.
package consent

import (
	"bytes"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/replacement"
)

const (
	// maxMessage bounds one message. A larger one is not read, so it ends the consent before it.
	maxMessage = 4 << 20
	// A consent lapses once the model has made this many calls, or this many bytes of them.
	maxCallsSince, maxBytesSince = 32, 1 << 20
)

// Consent is what a conversation says about lifting blocks.
type Consent struct {
	// Possible says that a phrase would be seen, if the user typed one.
	Possible bool
	// Fingerprint is that of the denial which the user's latest message lifts. It may be empty.
	Fingerprint string
	// Since are the calls that have gone to the client after that message.
	Since []guard.Call
}

// Reader reads one request body, a message at a time.
type Reader struct {
	scanner rawjson.Scanner
	// listDepth is that of the list of messages, while it is being read.
	listDepth int
	message   rawjson.Collector

	// denials has the fingerprint for each code. It is empty for a code that two calls share.
	denials    map[string]string
	consent    Consent
	bytesSince int
	// onlyDenied says that the model's latest turn with calls had none but replacements, and inTurn that it goes on.
	onlyDenied, inTurn bool
	// isPartial says that the provider keeps some of the history.
	isPartial bool
}

// NewReader starts on a body.
func NewReader() *Reader {
	r := &Reader{message: rawjson.Collector{Limit: maxMessage}, denials: map[string]string{}}
	r.scanner.Visitor = r
	return r
}

// Feed reads a chunk, which it does not keep.
func (r *Reader) Feed(chunk []byte) { r.scanner.Feed(chunk) }

// Held is roughly how many bytes the reader keeps.
func (r *Reader) Held() int { return r.message.Held() + r.bytesSince }

// Consent is empty unless the whole conversation was seen.
func (r *Reader) Consent() Consent {
	if !r.scanner.Done() || r.isPartial {
		return Consent{}
	}
	r.consent.Possible = true
	return r.consent
}

// Begin implements rawjson.Visitor.
func (r *Reader) Begin(depth int, key []byte, first byte) rawjson.Action {
	switch name := string(key); {
	case r.listDepth > 0:
		return rawjson.Read
	case depth == 0, depth == 1 && name == "request": // The Google login's API wraps a request in this.
		return rawjson.Enter
	case first == '[' && (name == "messages" || name == "input" || name == "contents"):
		r.listDepth = depth
		return rawjson.Enter
	case first != 'n' && (name == "previous_response_id" || name == "conversation"):
		r.isPartial = true
	}
	return rawjson.Skip
}

// Piece implements rawjson.Visitor.
func (r *Reader) Piece(data []byte, last bool) {
	switch message, isCut := r.message.Add(data, last); {
	case !last:
	case isCut:
		r.lapse()
		r.onlyDenied, r.inTurn = false, true
	default:
		r.read(message)
	}
}

// End implements rawjson.Visitor.
func (r *Reader) End(depth int) {
	if depth == r.listDepth {
		r.listDepth = 0
	}
}

func (r *Reader) lapse() { r.consent, r.bytesSince = Consent{}, 0 }

func (r *Reader) read(raw rawjson.Value) {
	m := readMessage(raw)
	// Some clients keep each call of a turn as a message of its own, so a turn lasts until its results.
	if len(m.calls) > 0 && !r.inTurn {
		r.onlyDenied, r.inTurn = true, true
	}
	for _, call := range m.calls {
		r.addCall(call)
	}
	if m.isUnread || r.consent.Fingerprint != "" && bytes.Contains(raw, []byte(typedMeanwhile)) {
		r.lapse()
	}
	if m.role != "user" {
		return
	}
	r.inTurn = false
	if code, isNew := typed(m.parts, r.onlyDenied); isNew {
		r.lapse()
		r.consent.Fingerprint = r.denials[code]
	}
}

func (r *Reader) addCall(call guard.Call) {
	fingerprint, isReplacement := replacement.Read(call)
	r.onlyDenied = r.onlyDenied && isReplacement
	switch {
	case fingerprint != "":
		code := grant.Code(fingerprint)
		if known, taken := r.denials[code]; taken && known != fingerprint {
			fingerprint = ""
		}
		r.denials[code] = fingerprint
	case isReplacement || r.consent.Fingerprint == "":
	case len(r.consent.Since) == maxCallsSince || r.bytesSince+len(call.Input) > maxBytesSince:
		r.lapse()
	default:
		r.bytesSince += len(call.Input)
		r.consent.Since = append(r.consent.Since, guard.Call{Tool: call.Tool, Input: bytes.Clone(call.Input)})
	}
}

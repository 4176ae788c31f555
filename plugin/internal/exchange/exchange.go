// Package exchange is one request and its reply: bytes in, bytes out.
package exchange

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/masking"
	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/room"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// Refusal is a JSON reply of our own, in the place of the upstream's.
type Refusal struct {
	Status int
	Body   []byte
}

// Exchange follows one request and its reply.
type Exchange struct {
	filter *Filter
	// settings are those of the request's profile.
	settings *gate.Settings
	// host passes its calls on to proxy, except while another exchange cuts this one back.
	host  *streamHost
	proxy platform.Host
	ready func()

	share *room.Share
	// depth counts the callbacks that are running, and isOver says that the proxy has ended the stream.
	depth  int
	isOver bool

	api       wire.API // nil for traffic that is not inspected
	transport wire.Transport
	caller    gate.Caller
	authority string

	// onlyMasks says that the request has tool results, and that its reply is not read.
	onlyMasks                   bool
	masker                      *masking.Masker
	countsTokens, reportedMasks bool

	inspector   *request.Inspector
	requestSize int
	strips      bool
	// context goes to the gate when the reply begins.
	context request.Context
	// isShed says that the request was given up to make room, and that its client is yet to be told.
	isShed bool

	reply       *reply.Reply
	edits       bool
	hasTrailers bool
}

func isCompressed(h platform.Headers) bool {
	encoding := h.Get("content-encoding")
	return encoding != "" && !strings.EqualFold(encoding, "identity")
}

func (x *Exchange) refuse(status int, message string) *Refusal {
	refusal := &Refusal{Status: status, Body: x.api.Error(status, message)}
	x.api, x.inspector, x.masker = nil, nil, nil
	return refusal
}

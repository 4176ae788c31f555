package exchange

import (
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/request"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

// streamHost is the proxy as one exchange sees it.
type streamHost struct {
	platform.Host
	exchange *Exchange
}

// Call surrounds the answer's callback with enter and leave, as the stream's own callbacks are.
func (h *streamHost) Call(callout platform.Callout, done func(platform.Answer)) error {
	return h.Host.Call(callout, func(answer platform.Answer) {
		h.exchange.enter()
		defer h.exchange.leave()
		done(answer)
	})
}

// enter and leave surround a callback, during which no other stream may cut this one back. Callbacks can
// nest: when what we write is more than its buffer takes, Envoy ends the stream inside that very call.
func (x *Exchange) enter() {
	if x.depth++; x.depth == 1 {
		x.share.Lock()
	}
}

func (x *Exchange) leave() {
	if x.depth--; x.depth > 0 {
		return
	}
	defer x.share.Unlock()
	if x.isOver {
		x.close()
	}
}

// Held implements room.Holder.
func (x *Exchange) Held() int {
	held := x.context.Size()
	if x.masker != nil {
		held += x.masker.Held()
	}
	if x.inspector != nil {
		held += x.inspector.Held()
	}
	if x.reply != nil {
		held += x.reply.Held()
	}
	return held
}

// Shed implements room.Holder. It drops the request's earlier calls if they are half of what is held, and
// otherwise cuts back the reply or the request. The client learns of it at this exchange's next callback,
// since a proxy lets us write to a stream only then.
func (x *Exchange) Shed(by room.Holder) bool {
	if other, ok := by.(*Exchange); ok {
		// The proxy can be called only through the stream whose callback is running.
		own := x.host.Host
		x.host.Host = other.proxy
		defer func() { x.host.Host = own }()
	}
	held := x.Held()
	switch {
	case x.api == nil:
		return false
	case x.forgetFiles(held / 2):
		x.countUnreadable(reply.MemoryCause)
		if x.host.Claim("interlock.forgot") {
			x.host.Log(platform.Warn, "calls are judged without the files that their conversation shows when "+
				reply.TooFull)
		}
	case x.reply != nil:
		if x.reply.Shed(); !x.edits {
			x.reply.Take() // The client has had these bytes.
		}
	default:
		x.shedRequest()
	}
	return x.Held() < held
}

// shedRequest lets a request go on unread if nothing depends on reading it, and otherwise refuses it.
func (x *Exchange) shedRequest() {
	x.countUnreadable(reply.MemoryCause)
	x.isShed = x.settings.Enforces() || x.settings.Masks() || x.strips
	x.inspector, x.masker, x.context = nil, nil, request.Context{}
	if x.isShed {
		x.host.Log(platform.Warn, "a request was refused: "+reply.TooFull)
	} else {
		x.host.Log(platform.Warn, "a request was passed on unread: "+reply.TooFull)
	}
}

// forgetFiles drops the earlier calls that were kept from the request, if they come to at least so many bytes.
func (x *Exchange) forgetFiles(atLeast int) bool {
	if x.reply != nil {
		return x.reply.Gate().ForgetFiles(atLeast)
	}
	return x.inspector != nil && x.inspector.ForgetFiles(atLeast) || x.context.ForgetFiles(atLeast)
}

// refuseShed answers with a status on which clients try again.
func (x *Exchange) refuseShed() *Refusal {
	return x.refuse(503, "Interlock dropped this request, because "+reply.TooFull+". Send it again.")
}

// close ends the exchange. A pending callout keeps it alive, but need not keep what it held.
func (x *Exchange) close() {
	if x.reply != nil {
		x.reply.Close()
	}
	x.api, x.inspector, x.masker, x.context, x.reply = nil, nil, nil, request.Context{}, nil
}

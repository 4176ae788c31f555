package reply

import "time"

const keepAliveAfter = 5 * time.Second

// keepAlive measures how long events are held. If holding them has kept the client waiting for long,
// it sends a keep-alive.
func (r *Reply) keepAlive(upstreamSpoke bool) {
	holding, sent := len(r.queue.events) > 0, r.sent
	r.sent = false
	if !holding && r.heldSince.IsZero() {
		return
	}
	now := r.host.Now()
	switch {
	case !holding:
		r.host.Observe("interlock_held_milliseconds.api="+r.source.API.Name(), now.Sub(r.heldSince))
		r.heldSince = time.Time{}
	case r.heldSince.IsZero():
		r.heldSince, r.lastSent = now, now
	case sent:
		r.lastSent = now
	case upstreamSpoke && now.Sub(r.lastSent) >= keepAliveAfter:
		r.out = append(r.out, r.keepAliveEvent()...)
		r.lastSent = now
	}
}

// keepAliveEvent is nil where the reply has no place for one.
func (r *Reply) keepAliveEvent() []byte {
	switch r.form {
	case events, inFrames:
		return r.encode(r.source.API.KeepAlive())
	case inObjects:
		return []byte(" ")
	default:
		return nil
	}
}

package messages

import (
	"bytes"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// positions follows the TypeScript and Python SDKs, which list blocks in the
// order of their starts and take an index for a place in that list. Agents go
// by the index that a start states. The two differ when a server miscounts.
type positions struct {
	count int
	calls map[int]*listedCall
	// read and skipped say whether the SDKs have read any start, and skipped any. They skip one that
	// lacks its event name.
	read, skipped bool
}

// listedCall is a call at its position in the SDKs' list.
type listedCall struct {
	call *wire.Call
	// hasInput says that an object has begun, so adding a further input would not give valid JSON.
	hasInput bool
}

// add lists the next block. Its call may be nil.
func (p *positions) add(call *wire.Call, named bool) {
	if call != nil {
		p.calls[p.count] = &listedCall{call: call}
	}
	p.count++
	p.read, p.skipped = p.read || named, p.skipped || !named
}

// at is the call, if any, to which the SDKs add a fragment.
func (p *positions) at(index rawjson.Value) (_ *listedCall, certain bool) {
	position, _ := index.Index()
	return p.calls[position], len(p.calls) == 0 || position >= 0 && (!p.read || !p.skipped)
}

// reachesCall reports whether the SDKs might add a fragment to a call.
func (p *positions) reachesCall(index rawjson.Value) bool {
	target, certain := p.at(index)
	return target != nil || !certain
}

// follow handles a fragment that the SDKs may add to another call than its own block's. It has the
// fragment checked under that call's name too, or fails the call as ambiguous.
func (p *positions) follow(b *block, index, fragment rawjson.Value) {
	call := b.calls[0]
	target, certain := p.at(index)
	if !certain || b.streamed && target != b.target {
		call.Fail(wire.Ambiguous)
	}
	if b.streamed, b.target = true, target; target == nil {
		return
	}
	if target.call != call {
		call.ClientsDiffer = true
		if target.call.State == wire.Arriving {
			target.call.Fail(wire.Ambiguous)
		} else if !target.hasInput {
			call.AddName(target.call.Name())
		}
	}
	target.hasInput = target.hasInput || bytes.IndexByte(fragment, '{') >= 0
}

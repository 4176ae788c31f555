package jumps

import (
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/internal/build/encoding"
)

const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0B
	opBr           = 0x0C
	opBrIf         = 0x0D
	opBrTable      = 0x0E
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstAccess  = 0x28
	opFirstStore   = 0x36
	opLastAccess   = 0x3E
	opMemorySize   = 0x3F
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI32Eq        = 0x46
	opI32Sub       = 0x6B
	opI64Add       = 0x7C
	opWrap         = 0xA7
	opExtendU      = 0xAD
	opLastNumeric  = 0xC4
	opPrefixed     = 0xFC

	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11

	noResult = 0x40
)

type instruction struct {
	op byte
	// arg is the last immediate, read as unsigned.
	arg   int
	table []int // a br_table's labels, the default last
	raw   []byte
}

func (in instruction) is(op byte, arg int) bool { return in.op == op && in.arg == arg }

// decode knows the instructions that Go emits, and refuses any other.
func decode(body []byte) (locals []byte, code []instruction, err error) {
	r := &encoding.Reader{Rest: body}
	for n := r.Number(); n > 0 && r.Err == nil; n-- {
		_, _ = r.Number(), r.Byte()
	}
	locals = body[:len(body)-len(r.Rest)]
	for r.More() {
		start := r.Rest
		in := readInstruction(r)
		in.raw = start[:len(start)-len(r.Rest)]
		code = append(code, in)
	}
	return locals, code, r.Err
}

func readInstruction(r *encoding.Reader) instruction {
	in := instruction{op: r.Byte()}
	switch op := in.op; {
	case op >= opBlock && op <= opIf, op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= opGlobalSet,
		op == opMemorySize, op == opMemoryGrow, op == opI32Const, op == opI64Const:
		in.arg = r.Number()
	case op == opCallIndirect, op >= opFirstAccess && op <= opLastAccess:
		_, in.arg = r.Number(), r.Number()
	case op == opBrTable:
		for n := r.Number(); n >= 0 && r.Err == nil; n-- {
			in.table = append(in.table, r.Number())
		}
	case op == opF32Const:
		r.Bytes(4)
	case op == opF64Const:
		r.Bytes(8)
	case op == opPrefixed:
		switch in.arg = r.Number(); {
		case in.arg == memoryCopy:
			r.Bytes(2)
		case in.arg == memoryFill:
			r.Bytes(1)
		case in.arg > lastTruncation:
			r.Err = fmt.Errorf("unknown instruction % x", []byte{op, byte(in.arg)})
		}
	case op >= opI32Eqz && op <= opLastNumeric, slices.Contains(otherPlainOps, op):
	default:
		r.Err = fmt.Errorf("unknown instruction %02x", op)
	}
	return in
}

// unreachable, nop, else, end, return, drop and select.
var otherPlainOps = []byte{opUnreachable, 0x01, 0x05, opEnd, 0x0F, 0x1A, 0x1B}

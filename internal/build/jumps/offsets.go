package jumps

import (
	"encoding/binary"
	"slices"
)

// foldOffsets shortens the loads and stores of a function's stack frame. The compiler works out most
// of their addresses in 64 bits,
//
//	local.get sp, i64.extend_i32_u, i64.const 88, i64.add, i32.wrap_i64, ..., i64.store offset=8
//
// where the access can add the constant itself:
//
//	local.get sp, ..., i64.store offset=96
//
// The two differ only if the sum passes 4 GiB, and a frame lies inside the memory.
func foldOffsets(code []step) []step {
	const sumLength = 4 // the instructions that follow local.get
	folded := make([]step, 0, len(code))
	for i := 0; i < len(code); i++ {
		folded = append(folded, code[i])
		offset, ok := frameOffset(code[i:])
		if !ok {
			continue
		}
		if access := findAccess(code[i+1+sumLength:]); access != nil {
			access.arg += offset
			opAndAlignment := slices.Clone(access.raw[:2])
			access.raw = binary.AppendUvarint(opAndAlignment, uint64(access.arg))
			i += sumLength
		}
	}
	return folded
}

// frameOffset reports whether code starts by adding a constant that is not negative to the stack pointer.
func frameOffset(code []step) (offset int, ok bool) {
	if len(code) < 5 || !code[0].is(opLocalGet, stackPointer) || code[1].op != opExtendU ||
		code[2].op != opI64Const || code[3].op != opI64Add || code[4].op != opWrap {
		return 0, false
	}
	const signBit, longest = 0x40, 5 // an opcode and 28 bits, so that the sum fits an offset
	constant := code[2]
	return constant.arg, len(constant.raw) <= longest && constant.raw[len(constant.raw)-1]&signBit == 0
}

// findAccess returns the load or store whose address is on top of wasm's stack as code starts. It returns
// nil if something else takes that value, or if it cannot tell.
func findAccess(code []step) *step {
	above := 0 // the values that lie on the address
	for i := range code {
		switch op := code[i].op; {
		case op >= opFirstAccess && op < opFirstStore && above == 0,
			op >= opFirstStore && op <= opLastAccess && above == 1:
			return &code[i]
		case op == opLocalGet, op == opGlobalGet, op >= opI32Const && op <= opF64Const:
			above++
		case above >= 1 && (op >= opFirstAccess && op < opFirstStore || op == opWrap || op == opExtendU):
			// These replace one value with another.
		case above >= 2 && op == opI64Add:
			above--
		default:
			return nil
		}
	}
	return nil
}

package jumps

import "slices"

// A Go function's first two locals.
const (
	programCounter = 0
	stackPointer   = 1
)

// The labels that are not segments.
const (
	none   = -1
	unwind = -2 // leaves the function, to switch goroutines
)

// function is a body in the compiler's shape:
//
//	prologue, [block unwind], [loop], a block for each segment, br_table,
//	(end, segment)..., [end], epilogue
type function struct {
	prologue, epilogue []instruction
	segments           []segment
}

// segment is the code between two labels of the br_table.
type segment struct {
	steps []step
	// The program counters from firstPC to the next segment's lead here.
	firstPC int
	// resumable says that the runtime may enter here.
	resumable bool
	// Jumps to it come from the segments in this range.
	firstSource, lastSource int
}

// step is an instruction, or a br or br_if that leaves its segment.
type step struct {
	instruction
	target int
}

// recognise returns nil for a body of any other shape.
func recognise(code []instruction) *function {
	dispatch := slices.IndexFunc(code, func(in instruction) bool { return in.op == opBrTable })
	if dispatch < 4 || !code[0].is(opGlobalGet, 0) || !code[1].is(opLocalSet, stackPointer) ||
		!code[dispatch-1].is(opLocalGet, programCounter) {
		return nil
	}
	table := code[dispatch].table
	count := table[len(table)-1] + 1
	opening := code[2 : dispatch-1]
	if len(opening) < count || !slices.IsSorted(table) || slices.ContainsFunc(opening, opensNothing) {
		return nil
	}
	outer := opening[:len(opening)-count]
	loops := len(outer) > 0 && outer[len(outer)-1].op == opLoop
	if loops {
		outer = outer[:len(outer)-1]
	}
	if len(outer) > 1 {
		return nil
	}
	f := &function{prologue: code[:2+len(outer)], segments: make([]segment, count)}
	rest := code[dispatch+1:]
	for i := range f.segments {
		if len(rest) == 0 || rest[0].op != opEnd {
			return nil
		}
		s := &f.segments[i]
		s.firstPC, s.firstSource, s.lastSource = slices.Index(table, i), i, none
		// Inside its own blocks, a segment sees the later segments' labels, then these.
		scope := labels{table: table, loop: none, unwind: count - i - 1}
		if loops {
			scope.loop, scope.unwind = scope.unwind, scope.unwind+1
		}
		var ok bool
		if s.steps, rest, ok = scope.cut(rest[1:]); !ok || s.firstPC < 0 {
			return nil
		}
	}
	if f.epilogue = rest; loops {
		f.epilogue = rest[1:]
	}
	f.findEntries()
	return f
}

func opensNothing(in instruction) bool { return !in.is(opBlock, noResult) && !in.is(opLoop, noResult) }

// labels says where the branches out of one segment lead.
type labels struct {
	table        []int
	loop, unwind int
}

// cut takes a segment off the front of code.
func (l labels) cut(code []instruction) (steps []step, rest []instruction, ok bool) {
	depth := 0
	for i, in := range code {
		s := step{in, none}
		leaves := (in.op == opBr || in.op == opBrIf) && in.arg >= depth
		switch {
		case in.op == opEnd && depth == 0:
			return steps, code[i:], true
		case in.op == opEnd:
			depth--
		case in.op >= opBlock && in.op <= opIf:
			depth++
		case leaves && in.arg-depth == l.unwind:
			s.target = unwind
		case leaves && in.is(opBr, depth+l.loop) && i >= 2 && code[i-2].op == opI32Const &&
			code[i-1].is(opLocalSet, programCounter):
			steps, s.target = steps[:len(steps)-2], l.table[min(code[i-2].arg, len(l.table)-1)]
		case leaves, in.op == opBrTable:
			return nil, nil, false
		}
		steps = append(steps, s)
	}
	return nil, nil, false
}

// findEntries relies on where the runtime resumes a function: at its start,
// after a call, and at a call of deferreturn, which has no arguments.
func (f *function) findEntries() {
	f.segments[0].resumable = true
	for i := range f.segments {
		s := &f.segments[i]
		for _, st := range s.steps {
			if st.target >= 0 {
				to := &f.segments[st.target]
				to.firstSource, to.lastSource = min(to.firstSource, i), max(to.lastSource, i)
			}
		}
		if n := len(s.steps); n > 0 && s.steps[n-1].target == unwind && i+1 < len(f.segments) {
			f.segments[i+1].resumable = true
			s.resumable = s.resumable || !slices.ContainsFunc(s.steps, readsRegister)
		}
	}
}

func readsRegister(s step) bool { return s.op == opLocalGet && s.arg > stackPointer }

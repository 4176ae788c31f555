package jumps

import (
	"encoding/binary"
	"slices"

	"github.com/interlock-dev/interlock/internal/build/encoding"
)

// span is a run of segments: one alone, a loop, or the whole function.
type span struct {
	first, last int
	parts       []*span // none for a lone segment
	// sideEntry says that it may be entered elsewhere than at its first segment.
	// The program counter then tells where, or is 0.
	sideEntry bool
}

func (s *span) holds(segment int) bool { return s.first <= segment && segment <= s.last }

// label is an open wasm label. A branch to it enters a span.
type label struct {
	span *span
	loop bool
}

type emitter struct {
	*function
	out  []byte
	open []label
}

// emit appends the code to the declaration of the locals.
func (f *function) emit(locals []byte) []byte {
	e := &emitter{function: f, out: slices.Clone(locals)}
	e.copy(f.prologue)
	e.body(f.group(0, len(f.segments)-1, none))
	e.copy(f.epilogue)
	return e.out
}

// group nests the loops in a run, other than the one whose head is given.
func (f *function) group(first, last, head int) *span {
	s := &span{first: first, last: last}
	for i := first; i <= last; {
		part := &span{first: i, last: i}
		if end := f.segments[i].lastSource; end >= i && i != head {
			for j := i; j <= end; j++ { // a loop that starts inside must end inside
				end = max(end, f.segments[j].lastSource)
			}
			part = f.group(i, end, i)
		}
		s.parts, i = append(s.parts, part), part.last+1
	}
	for i := first + 1; i <= last; i++ {
		s.sideEntry = s.sideEntry || f.segments[i].enteredFromOutside(s)
	}
	return s
}

func (to segment) enteredFromOutside(s *span) bool { return to.resumable || to.firstSource < s.first }

func (e *emitter) body(s *span) {
	labelled := slices.DeleteFunc(slices.Clone(s.parts[1:]), func(part *span) bool {
		return !slices.ContainsFunc(e.segments[part.first:part.last+1], func(to segment) bool {
			return to.enteredFromOutside(part)
		})
	})
	for _, part := range slices.Backward(labelled) {
		e.begin(opBlock, label{span: part})
	}
	if s.sideEntry {
		e.dispatch(s)
	}
	for i, part := range s.parts {
		if i > 0 && part.sideEntry {
			e.setCounter(0)
		}
		if slices.Contains(labelled, part) {
			e.end()
		}
		if part.parts == nil {
			e.segment(part.first)
			continue
		}
		e.begin(opLoop, label{span: part, loop: true})
		e.body(part)
		e.end()
	}
}

// dispatch follows the program counter to a part of the span. One that nothing
// should lead to is a trap.
func (e *emitter) dispatch(s *span) {
	e.begin(opBlock, label{span: s.parts[0]})
	e.out = append(e.out, opLocalGet, programCounter, opI32Eqz, opBrIf, 0)
	e.begin(opBlock, label{})
	base := e.segments[s.first].firstPC
	var table []byte
	size := 0
	for i := s.first; i <= s.last; i++ {
		depth := 0
		if i == s.first || e.segments[i].enteredFromOutside(s) {
			depth, _ = e.find(i, false)
		}
		if i > s.first && e.segments[i].firstSource < s.first { // a loop whose test is at its foot
			e.out = append(e.out, opLocalGet, programCounter)
			e.constant(e.segments[i].firstPC)
			e.out = append(e.out, opI32Eq)
			e.op(opBrIf, depth)
		}
		counters := 1 // the last is the table's default
		if i < s.last {
			counters = e.segments[i+1].firstPC - e.segments[i].firstPC
		}
		table, size = append(table, slices.Repeat(binary.AppendUvarint(nil, uint64(depth)), counters)...), size+counters
	}
	if e.out = append(e.out, opLocalGet, programCounter); base > 0 {
		e.constant(base)
		e.out = append(e.out, opI32Sub)
	}
	e.op(opBrTable, size-1)
	e.out = append(e.out, table...)
	e.end()
	e.out = append(e.out, opUnreachable)
	e.end()
}

func (e *emitter) segment(index int) {
	steps := foldOffsets(e.segments[index].steps)
	for i := 0; i < len(steps); i++ {
		switch s := steps[i]; {
		case s.is(opIf, noResult) && steps[i+1].target >= 0 && steps[i+2].op == opEnd:
			e.jump(opBrIf, index, steps[i+1].target)
			i += 2
		case s.target >= 0:
			e.jump(opBr, index, s.target)
		case s.target == unwind:
			e.op(s.op, len(e.open))
		case s.op >= opBlock && s.op <= opIf:
			e.out, e.open = append(e.out, s.raw...), append(e.open, label{})
		case s.op == opEnd:
			e.end()
		default:
			e.out = append(e.out, s.raw...)
		}
	}
}

// jump may set the program counter and then not branch, since each reader of
// the counter has it set just before.
func (e *emitter) jump(op byte, from, to int) {
	depth, entering := e.find(to, to <= from)
	switch {
	case to > entering.first:
		e.setCounter(e.segments[to].firstPC)
	case entering.sideEntry:
		e.setCounter(0)
	}
	e.op(op, depth)
}

// find gives the innermost label that leads to a segment.
func (e *emitter) find(segment int, backward bool) (depth int, entering *span) {
	for i, l := range slices.Backward(e.open) {
		if l.span != nil && l.loop == backward && l.span.holds(segment) && (!backward || l.span.first == segment) {
			return len(e.open) - 1 - i, l.span
		}
	}
	panic("jumps: a segment has no label")
}

func (e *emitter) begin(op byte, l label) {
	e.out, e.open = append(e.out, op, noResult), append(e.open, l)
}

func (e *emitter) end() { e.out, e.open = append(e.out, opEnd), e.open[:len(e.open)-1] }

func (e *emitter) op(op byte, arg int) { e.out = binary.AppendUvarint(append(e.out, op), uint64(arg)) }

func (e *emitter) setCounter(value int) {
	e.constant(value)
	e.out = append(e.out, opLocalSet, programCounter)
}

func (e *emitter) constant(value int) {
	e.out = encoding.AppendSigned(append(e.out, opI32Const), value)
}

func (e *emitter) copy(code []instruction) {
	for _, in := range code {
		e.out = append(e.out, in.raw...)
	}
}

// Package jumps gives a module from Go's compiler direct branches.
//
// So that a goroutine can be resumed in the middle of a function, Go wraps each
// body in a loop around one br_table, and makes every jump by setting a program
// counter and going round that loop. Engines then pay an indirect branch for each
// jump, and must merge all locals at the loop's head. Here jumps become branches
// and loops, and the table is consulted only to resume. As each function is written
// anew, the loads and stores of its stack frame are shortened too: see foldOffsets.
package jumps

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/internal/build/encoding"
)

const (
	headerSize  = 8
	codeSection = 10
)

// checkedReleases are the Go releases that the rewrite has been tested with. It relies
// on where the runtime resumes a function, which Go does not document, and a
// change there would give wrong code rather than an error. Even a patch release may make one. To add
// a release, compare findEntries with its cmd/internal/obj/wasm, list it here, and run .ci/run with it.
var checkedReleases = []string{"go1.26.8"}

// Supports reports whether Straighten may be used on the output of a Go version,
// as `go env GOVERSION` prints it.
func Supports(goVersion string) bool { return slices.Contains(checkedReleases, goVersion) }

// Straighten returns an equivalent module. A function that lacks the compiler's
// usual shape is left as it is. An instruction that it does not know is an error.
func Straighten(module []byte) (_ []byte, err error) {
	defer func() {
		// A body can look like the compiler's and still branch in a way that the rewrite cannot follow.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a function has an unexpected shape: %v", cause)
		}
	}()
	r := &encoding.Reader{Rest: module}
	out := append([]byte(nil), r.Bytes(headerSize)...)
	for r.More() {
		id, section := r.Byte(), r.Sized()
		if id == codeSection {
			if section, err = straightenAll(section); err != nil {
				return nil, err
			}
		}
		out = encoding.AppendSized(append(out, id), section)
	}
	return out, r.Err
}

func straightenAll(section []byte) ([]byte, error) {
	r := &encoding.Reader{Rest: section}
	out := binary.AppendUvarint(nil, uint64(r.Number()))
	for index := 0; r.More(); index++ {
		body := r.Sized()
		locals, code, err := decode(body)
		if err != nil {
			return nil, fmt.Errorf("function %d: %w", index, err)
		}
		if f := recognise(code); f != nil {
			body = f.emit(locals)
		}
		out = encoding.AppendSized(out, body)
	}
	return out, r.Err
}

package rawjson

import (
	"encoding/binary"
	"encoding/json"
	"math/bits"

	"github.com/valyala/fastjson"
)

// maxRecursion is the deepest nesting that fastjson is given. It recurses with no bound of its own,
// and running out of stack would end the module's VM, or the whole process.
const maxRecursion = 128

// Valid gives the answer of json.Valid, several times sooner.
//
// The strings are checked here, because fastjson lets a raw control byte pass if an escape follows it,
// and reads a long string slowly in wasm. fastjson then checks the grammar of what is left.
func Valid(document []byte) bool {
	// outline is the document with every string emptied.
	outline := make([]byte, 0, min(len(document), 256))
	copied, depth, deepest := 0, 0, 0
	for i := 0; i < len(document); i++ {
		switch document[i] {
		case '"':
			size, ok := StringSize(document[i+1:])
			if !ok {
				return false
			}
			outline = append(outline, document[copied:i+1]...)
			i += size + 1
			copied = i
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		}
	}
	outline = append(outline, document[copied:]...)
	if deepest > maxRecursion {
		return json.Valid(outline) // It does not recurse, and refuses more than 10,000 levels.
	}
	return fastjson.ValidateBytes(outline) == nil
}

// StringSize is the size of a string's content, which starts at data[0]. It reports false if the
// string is not closed, or holds a raw control byte or a broken escape.
func StringSize(data []byte) (size int, ok bool) {
	for i := 0; i < len(data); {
		if i+8 <= len(data) {
			marks := specialBytes(binary.LittleEndian.Uint64(data[i:]))
			if marks == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(marks) / 8
		}
		switch b := data[i]; {
		case b == '"':
			return i, true
		case b < ' ':
			return 0, false
		case b != '\\':
			i++
		case i+1 < len(data) && shortEscapes[data[i+1]] != 0:
			i += 2
		default:
			if _, ok := codeUnit(data[i+1:]); !ok {
				return 0, false
			}
			i += len(`\u0000`)
		}
	}
	return 0, false
}

// specialBytes marks the first of eight bytes that is a quote, a backslash or a control byte. Marks
// after the first may be wrong.
func specialBytes(word uint64) uint64 {
	quotes, backslashes := word^'"'*eachByte, word^'\\'*eachByte
	return ((quotes - eachByte) | (backslashes - eachByte) | (word - ' '*eachByte)) &^ word & highBits
}

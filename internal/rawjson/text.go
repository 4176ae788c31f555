// Package rawjson reads and splices JSON as bytes, the way JavaScript clients
// read it: the last duplicate key wins, and keys match by case. Only Valid
// validates, and no depth of nesting can exhaust the stack.
package rawjson

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math/bits"
	"runtime"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// closingQuote finds the end of a string whose content starts at data[0], or
// returns -1. Nearly every byte of a request passes through here.
func closingQuote(data []byte) int {
	if runtime.GOARCH == "wasm" {
		return closingQuoteByWords(data)
	}
	for from := 0; ; from++ {
		at := bytes.IndexByte(data[from:], '"')
		if at < 0 {
			return -1
		}
		if from += at; !endsInEscape(data[:from]) {
			return from
		}
	}
}

// closingQuoteByWords is for wasm, which has no fast IndexByte. It looks at eight bytes at a time.
func closingQuoteByWords(data []byte) int {
	i := 0
	for ; i+32 <= len(data); i += 32 {
		block := (*[32]byte)(data[i:])
		a := binary.LittleEndian.Uint64(block[0:]) ^ '"'*eachByte
		b := binary.LittleEndian.Uint64(block[8:]) ^ '"'*eachByte
		c := binary.LittleEndian.Uint64(block[16:]) ^ '"'*eachByte
		d := binary.LittleEndian.Uint64(block[24:]) ^ '"'*eachByte
		// This marks every quote, and may mark the byte after one.
		a, b, c, d = (a-eachByte)&^a, (b-eachByte)&^b, (c-eachByte)&^c, (d-eachByte)&^d
		if (a|b|c|d)&highBits == 0 {
			continue
		}
		a, b, c, d = a&highBits, b&highBits, c&highBits, d&highBits
		// Gather the marks into one bit for each byte of the block.
		const gather = 0x0002040810204081
		quotes := a*gather>>56 | b*gather>>56<<8 | c*gather>>56<<16 | d*gather>>56<<24
		for ; quotes != 0; quotes &= quotes - 1 {
			at := i + bits.TrailingZeros64(quotes)
			if at >= 2 && data[at-1] == '\\' && data[at-2] != '\\' {
				continue
			}
			if data[at] == '"' && !endsInEscape(data[:at]) {
				return at
			}
		}
	}
	for ; i < len(data); i++ {
		if data[i] == '"' && !endsInEscape(data[:i]) {
			return i
		}
	}
	return -1
}

// IndexByte is bytes.IndexByte, but several times as quick in wasm.
func IndexByte(data []byte, c byte) int {
	skipped := 0
	for runtime.GOARCH == "wasm" && len(data) >= 32 {
		block, each := (*[32]byte)(data), uint64(c)*eachByte
		w, x := binary.LittleEndian.Uint64(block[0:])^each, binary.LittleEndian.Uint64(block[8:])^each
		y, z := binary.LittleEndian.Uint64(block[16:])^each, binary.LittleEndian.Uint64(block[24:])^each
		if ((w-eachByte)&^w|(x-eachByte)&^x|(y-eachByte)&^y|(z-eachByte)&^z)&highBits != 0 {
			break
		}
		data, skipped = data[32:], skipped+32
	}
	if at := bytes.IndexByte(data, c); at >= 0 {
		return skipped + at
	}
	return -1
}

// endsInEscape reports whether data ends in an odd run of backslashes.
func endsInEscape(data []byte) bool {
	i := len(data)
	for i > 0 && data[i-1] == '\\' {
		i--
	}
	return (len(data)-i)&1 == 1
}

// shortEscapes gives the byte that a backslash and one more byte stand for, or 0.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Unescape resolves the escapes in a string's content. The content may be a
// window cut from a longer string: a broken escape stays as it is.
func Unescape(escaped []byte) []byte {
	if bytes.IndexByte(escaped, '\\') < 0 {
		return escaped
	}
	// No escape is shorter than what it stands for, so the text is never written ahead of where it is read.
	text, size := make([]byte, len(escaped)), 0
	for i := 0; i < len(escaped); {
		if i+8 <= len(escaped) {
			// Eight bytes are copied, and those before the first backslash are kept.
			word := binary.LittleEndian.Uint64(escaped[i:])
			binary.LittleEndian.PutUint64(text[size:], word)
			word ^= '\\' * eachByte
			plain := bits.TrailingZeros64((word-eachByte)&^word&highBits) / 8
			if i, size = i+plain, size+plain; plain == 8 {
				continue
			}
		}
		switch b := escaped[i]; {
		case b != '\\':
			text[size] = b
			i, size = i+1, size+1
		case i+1 < len(escaped) && shortEscapes[escaped[i+1]] != 0:
			text[size] = shortEscapes[escaped[i+1]]
			i, size = i+2, size+1
		default:
			r, used := escapedRune(escaped[i+1:])
			i, size = i+1+used, size+utf8.EncodeRune(text[size:], r)
		}
	}
	return text[:size]
}

// Measure walks a string's content as Unescape does, until it has passed maxRaw of its bytes or maxText of the
// bytes that they stand for. It returns both counts, and never stops inside an escape.
func Measure(escaped []byte, maxRaw, maxText int) (raw, text int) {
	for maxRaw = min(maxRaw, len(escaped)); raw < maxRaw && text < maxText; {
		switch {
		case escaped[raw] != '\\':
			plain := escaped[raw : raw+min(maxRaw-raw, maxText-text)]
			if at := IndexByte(plain, '\\'); at >= 0 {
				plain = plain[:at]
			}
			raw, text = raw+len(plain), text+len(plain)
		case raw+1 < len(escaped) && shortEscapes[escaped[raw+1]] != 0:
			raw, text = raw+2, text+1
		default:
			r, used := escapedRune(escaped[raw+1:])
			raw, text = raw+1+used, text+len(string(r))
		}
	}
	return raw, text
}

// escapedRune reads the code point that follows a backslash. Without one, the backslash stands for itself.
func escapedRune(data []byte) (r rune, size int) {
	first, ok := codeUnit(data)
	if !ok {
		return '\\', 0
	}
	if rest, paired := bytes.CutPrefix(data[5:], []byte{'\\'}); paired {
		second, _ := codeUnit(rest)
		if r := utf16.DecodeRune(first, second); r != utf8.RuneError {
			return r, 11
		}
	}
	return first, 5
}

// codeUnit reads a "u" and four hexadecimal digits.
func codeUnit(data []byte) (rune, bool) {
	if len(data) < 5 || data[0] != 'u' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], data[1:5])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}

// Quote writes text as a JSON string.
func Quote(text string) Value {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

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
	"unicode/utf16"
	"unicode/utf8"
)

const (
	eachByte = 0x0101010101010101
	lowBits  = 0x7f * eachByte
	highBits = 0x80 * eachByte
)

// closingQuote finds the end of a string whose content starts at data[0], or
// returns -1. Nearly every byte of a request passes through here, and wasm has
// no fast IndexByte, so it looks at eight bytes at a time.
func closingQuote(data []byte) int {
	i := 0
	for ; i+32 <= len(data); i += 32 {
		block := (*[32]byte)(data[i:])
		a := binary.LittleEndian.Uint64(block[0:]) ^ '"'*eachByte
		b := binary.LittleEndian.Uint64(block[8:]) ^ '"'*eachByte
		c := binary.LittleEndian.Uint64(block[16:]) ^ '"'*eachByte
		d := binary.LittleEndian.Uint64(block[24:]) ^ '"'*eachByte
		a = ^((a&lowBits + lowBits) | a) & highBits
		b = ^((b&lowBits + lowBits) | b) & highBits
		c = ^((c&lowBits + lowBits) | c) & highBits
		d = ^((d&lowBits + lowBits) | d) & highBits
		if a|b|c|d == 0 {
			continue
		}
		// Gather the marks into one bit for each byte of the block.
		const gather = 0x0002040810204081
		quotes := a*gather>>56 | b*gather>>56<<8 | c*gather>>56<<16 | d*gather>>56<<24
		for ; quotes != 0; quotes &= quotes - 1 {
			if at := i + bits.TrailingZeros64(quotes); !endsInEscape(data[:at]) {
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

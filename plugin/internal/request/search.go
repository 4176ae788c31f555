package request

import (
	"encoding/binary"
	"math/bits"
)

const (
	gram      = 4
	tableBits = 9
)

// needle is a text of 4 to 64 bytes, ready to be searched for. In wasm,
// bytes.Index reads every byte. This samples four bytes at intervals so short
// that a match must hold one sample whole.
type needle struct {
	text string
	// offsets has a bit for each place in text whose four bytes have that hash.
	offsets [1 << tableBits]uint64
}

func newNeedle(text string) *needle {
	n := &needle{text: text}
	for at := range len(text) - gram + 1 {
		n.offsets[hashGram([]byte(text[at:]))] |= 1 << at
	}
	return n
}

func hashGram(data []byte) uint32 {
	return binary.LittleEndian.Uint32(data) * 0x9E3779B1 >> (32 - tableBits)
}

// index is where the needle first occurs in data, or -1.
func (n *needle) index(data []byte) int {
	interval := len(n.text) - gram + 1
	for at := interval - 1; at+gram <= len(data); at += interval {
		for offsets := n.offsets[hashGram(data[at:])]; offsets != 0; {
			offset := bits.Len64(offsets) - 1
			offsets &^= 1 << offset
			if rest := data[at-offset:]; rest[0] == n.text[0] && len(rest) >= len(n.text) &&
				string(rest[:len(n.text)]) == n.text {
				return at - offset
			}
		}
	}
	return -1
}

package wire

import "encoding/binary"

// hasPrefix compares eight bytes at a time. In wasm, bytes.HasPrefix compares one.
func hasPrefix(data, prefix []byte) bool {
	if len(data) < len(prefix) {
		return false
	}
	i := 0
	for ; i+8 <= len(prefix); i += 8 {
		if binary.LittleEndian.Uint64(data[i:]) != binary.LittleEndian.Uint64(prefix[i:]) {
			return false
		}
	}
	for ; i < len(prefix); i++ {
		if data[i] != prefix[i] {
			return false
		}
	}
	return true
}

func equal(a, b []byte) bool { return len(a) == len(b) && hasPrefix(a, b) }

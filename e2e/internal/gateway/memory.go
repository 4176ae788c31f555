package gateway

import (
	"encoding/binary"
	"slices"
)

// WithMemoryLimit returns a copy of a module whose memory cannot grow past
// limit bytes. In any host, a leak or one large event then makes it trap.
func WithMemoryLimit(module []byte, limit int) []byte {
	const preamble, memorySection, hasMaximum, pageSize = 8, 5, 1, 64 << 10
	for at := preamble; ; {
		size, width := binary.Uvarint(module[at+1:])
		start := at + 1 + width
		end := start + int(size)
		if module[at] == memorySection {
			minimum, _ := binary.Uvarint(module[start+2:]) // after the count, which is 1, and the flags
			section := binary.AppendUvarint(binary.AppendUvarint([]byte{1, hasMaximum}, minimum),
				uint64(limit/pageSize))
			return slices.Concat(module[:at+1], []byte{byte(len(section))}, section, module[end:])
		}
		at = end
	}
}

package host

import (
	"encoding/binary"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type field struct{ name, value string }

// headerMap is headers or trailers as the ABI sees them, pseudo-headers first.
// A name keeps its case until the module reads it.
type headerMap []field

func newHeaderMap(header http.Header, pseudo ...field) headerMap {
	m := append(make(headerMap, 0, len(pseudo)+len(header)+2), pseudo...)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			m = append(m, field{name, value})
		}
	}
	return m
}

// addTo copies all but the pseudo-headers.
func (m headerMap) addTo(header http.Header) http.Header {
	for _, f := range m {
		if !strings.HasPrefix(f.name, ":") {
			header.Add(f.name, f.value)
		}
	}
	return header
}

func (m headerMap) header() http.Header { return m.addTo(make(http.Header, len(m))) }

func named(name string) func(field) bool {
	return func(f field) bool { return len(f.name) == len(name) && strings.EqualFold(f.name, name) }
}

// lookup returns the first value only, as Envoy does.
func (m headerMap) lookup(name string) (string, bool) {
	if i := slices.IndexFunc(m, named(name)); i >= 0 {
		return m[i].value, true
	}
	return "", false
}

func (m headerMap) get(name string) string {
	value, _ := m.lookup(name)
	return value
}

// The encoding is a count, two sizes for each field, then each name and value
// followed by a NUL.
const (
	countSize = 4
	sizesSize = 8
)

func (m headerMap) encodedSize() int {
	size := countSize
	for _, f := range m {
		size += sizesSize + len(f.name) + len(f.value) + 2
	}
	return size
}

func (m headerMap) appendEncoded(out []byte) []byte {
	out = binary.LittleEndian.AppendUint32(out, uint32(len(m)))
	for _, f := range m {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(f.name)))
		out = binary.LittleEndian.AppendUint32(out, uint32(len(f.value)))
	}
	for _, f := range m {
		for _, c := range []byte(f.name) {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			out = append(out, c)
		}
		out = append(append(append(out, 0), f.value...), 0)
	}
	return out
}

func decodeHeaders(data []byte) (headerMap, bool) {
	if len(data) < countSize {
		return nil, len(data) <= 1 // the spec's two short forms of an empty map
	}
	count := uint64(binary.LittleEndian.Uint32(data))
	if countSize+count*sizesSize > uint64(len(data)) {
		return nil, false
	}
	sizes, rest := data[countSize:], string(data[countSize+count*sizesSize:])
	m := make(headerMap, count)
	for i := range m {
		for _, text := range []*string{&m[i].name, &m[i].value} {
			size := uint64(binary.LittleEndian.Uint32(sizes))
			if size >= uint64(len(rest)) {
				return nil, false
			}
			*text, rest, sizes = rest[:size], rest[size+1:], sizes[4:]
		}
	}
	return m, true
}

// headerMap is nil for a map that is out of the module's reach just now.
func (in *wasmInstance) headerMap(kind uint64) *headerMap {
	switch kind {
	case mapRequestHeaders, mapResponseHeaders:
		if f := in.flow(kind / 2); f != nil && (f.stage == atHeaders || f.stream.detached) {
			return &f.headers
		}
	case mapRequestTrailers, mapResponseTrailers:
		if f := in.flow(kind / 2); f != nil && (f.stage == atTrailers || f.stream.detached) {
			return &f.trailers
		}
	case mapCalloutHeaders:
		if in.answer != nil {
			return &in.answer.headers
		}
	case mapCalloutTrailers:
		if in.answer != nil {
			return &in.answer.trailers
		}
	}
	return nil
}

// onHeaderMap resolves the first parameter, and passes the others on.
func onHeaderMap(run func(*wasmInstance, *headerMap, []uint64) status) func(*wasmInstance, []uint64) status {
	return func(in *wasmInstance, args []uint64) status {
		m := in.headerMap(args[0])
		if m == nil {
			return statusBadArgument
		}
		return run(in, m, args[1:])
	}
}

func getHeaderMapSize(in *wasmInstance, m *headerMap, args []uint64) status {
	in.putUint32(args[0], uint32(m.encodedSize()))
	return statusOK
}

func getHeaderMapPairs(in *wasmInstance, m *headerMap, args []uint64) status {
	m.appendEncoded(in.give(m.encodedSize(), args[0], args[1])[:0])
	return statusOK
}

func getHeaderMapValue(in *wasmInstance, m *headerMap, args []uint64) status {
	value, found := m.lookup(in.text(args[0], args[1]))
	if !found {
		return statusNotFound
	}
	copy(in.give(len(value), args[2], args[3]), value)
	return statusOK
}

func setHeaderMapPairs(in *wasmInstance, m *headerMap, args []uint64) status {
	decoded, ok := decodeHeaders(in.view(args[0], args[1]))
	if !ok {
		return statusBadArgument
	}
	*m = decoded
	return statusOK
}

func addHeaderMapValue(in *wasmInstance, m *headerMap, args []uint64) status {
	*m = append(*m, field{in.text(args[0], args[1]), in.text(args[2], args[3])})
	return statusOK
}

func removeHeaderMapValue(in *wasmInstance, m *headerMap, args []uint64) status {
	*m = slices.DeleteFunc(*m, named(in.text(args[0], args[1])))
	return statusOK
}

func replaceHeaderMapValue(in *wasmInstance, m *headerMap, args []uint64) status {
	removeHeaderMapValue(in, m, args)
	return addHeaderMapValue(in, m, args)
}

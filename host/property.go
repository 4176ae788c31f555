package host

import (
	"encoding/binary"
	"strconv"
	"strings"
)

func (in *wasmInstance) propertyPath(address, size uint64) string {
	return strings.ReplaceAll(strings.TrimSuffix(in.text(address, size), "\x00"), "\x00", ".")
}

func getProperty(in *wasmInstance, args []uint64) status {
	value, found := in.property(in.propertyPath(args[0], args[1]))
	if !found {
		return statusNotFound
	}
	copy(in.give(len(value), args[2], args[3]), value)
	return statusOK
}

func setProperty(in *wasmInstance, args []uint64) status {
	properties := in.properties
	if s := in.current; s != nil {
		if s.properties == nil {
			s.properties = map[string]string{}
		}
		properties = s.properties
	}
	properties[in.propertyPath(args[0], args[1])] = in.text(args[2], args[3])
	return statusOK
}

func (in *wasmInstance) property(path string) (string, bool) {
	if in.current != nil {
		if value, found := in.current.property(path); found {
			return value, true
		}
	}
	if value, found := in.properties[path]; found {
		return value, true
	}
	value, found := in.config.Properties[path]
	return value, found
}

// property knows those of Envoy's attributes that make sense without Envoy.
func (s *stream) property(path string) (string, bool) {
	switch path {
	case "request.path":
		return s.request.headers.lookup(":path")
	case "request.url_path":
		urlPath, _, _ := strings.Cut(s.request.headers.get(":path"), "?")
		return urlPath, true
	case "request.host":
		return s.request.headers.lookup(":authority")
	case "request.method":
		return s.request.headers.lookup(":method")
	case "request.scheme":
		return s.request.headers.lookup(":scheme")
	case "request.id":
		return s.request.headers.lookup("x-request-id")
	case "request.useragent":
		return s.request.headers.lookup("user-agent")
	case "source.address":
		return s.original.RemoteAddr, true
	case "response.code":
		code, err := strconv.ParseUint(s.response.headers.get(":status"), 10, 64)
		return string(binary.LittleEndian.AppendUint64(nil, code)), err == nil
	}
	value, found := s.properties[path]
	return value, found
}

package audit

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
)

// recordStart cannot occur inside a JSON string, where quotes are escaped.
var recordStart = []byte(`{"v":`)

// parse reads the record in one whole line: a stored one, or one of a gateway's log.
func parse(line []byte) (record.Record, bool) {
	line = withoutKubectlPrefix(line)
	// A stored record can follow a torn one, torn even within its first bytes.
	if first := bytes.Index(line, recordStart); first < 0 || !bytes.HasPrefix(recordStart, line[:first]) {
		return fromGatewayLog(line)
	}
	var r record.Record
	err := json.Unmarshal(line[bytes.LastIndex(line, recordStart):], &r)
	return r, err == nil && r.Version > 0
}

// withoutKubectlPrefix drops what `kubectl logs --prefix --timestamps` puts before a line. The records of
// `serve --json` have no marker to find them by.
func withoutKubectlPrefix(line []byte) []byte {
	if bytes.HasPrefix(line, []byte("[pod/")) {
		_, line, _ = bytes.Cut(line, []byte("] "))
	}
	line, _ = cutTimestamp(line)
	return line
}

func cutTimestamp(line []byte) (rest []byte, found bool) {
	if len(line) == 0 || line[0] < '0' || line[0] > '9' {
		return line, false
	}
	stamp, rest, _ := bytes.Cut(line, []byte(" "))
	if _, err := time.Parse(time.RFC3339, string(stamp)); err != nil {
		return line, false
	}
	return rest, true
}

// beginsRecord reports whether a line holds the start of a record, which need not be readable.
func beginsRecord(line []byte) bool {
	return bytes.Contains(line, []byte(record.Marker+"{")) || bytes.HasPrefix(withoutKubectlPrefix(line), recordStart)
}

// fromGatewayLog reads a line of text, or one that a JSON log format or a
// container runtime has wrapped in an object, under whatever key.
func fromGatewayLog(line []byte) (record.Record, bool) {
	before, _, marked := bytes.Cut(line, []byte(record.Marker))
	if r, ok := record.FromLogLine(line); ok || !marked {
		return r, ok
	}
	start := bytes.IndexByte(before, '{')
	if start < 0 {
		return fromEscaped(line[len(before):])
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(line[start:], &fields) != nil {
		return record.Record{}, false
	}
	for _, field := range fields {
		var message string
		if json.Unmarshal(field, &message) != nil {
			continue
		}
		if r, ok := fromGatewayLog([]byte(message)); ok {
			return r, true
		}
	}
	return record.Record{}, false
}

// fromEscaped undoes Envoy's --log-format-escaped, which uses C's escapes.
func fromEscaped(message []byte) (record.Record, bool) {
	goSyntax := strings.NewReplacer(`\\`, `\\`, `\'`, `'`).Replace(string(bytes.TrimSpace(message)))
	text, _ := strconv.Unquote(`"` + goSyntax + `"`) // Other text gives "", which holds no record.
	return record.FromLogLine([]byte(text))
}

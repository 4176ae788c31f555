package audit

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/record"
)

// maxLineBytes is well above the longest record. Longer lines are skipped.
const maxLineBytes = 256 << 10

// recordStart cannot occur inside a JSON string, where quotes are escaped.
var recordStart = []byte(`{"v":`)

// Scan visits the records that pass the filter, in stored lines or among the
// other lines of a gateway's log. It returns how many bytes it is done with:
// a last line that is still being written is not counted.
func Scan(ctx context.Context, r io.Reader, filter Filter, visit func(record.Record) error) (int64, error) {
	var done int64
	lines := bufio.NewReaderSize(r, maxLineBytes)
	for overlong := false; ctx.Err() == nil; {
		line, err := lines.ReadSlice('\n')
		full, last := errors.Is(err, bufio.ErrBufferFull), errors.Is(err, io.EOF)
		if err != nil && !full && !last {
			return done, err
		}
		var rec record.Record
		var found bool
		if !full && !overlong {
			rec, found = parse(line)
		}
		overlong = full
		if found || !last {
			done += int64(len(line))
		}
		if found && filter.Match(rec) {
			if err := visit(rec); err != nil {
				return done, err
			}
		}
		if last {
			return done, nil
		}
	}
	return done, ctx.Err()
}

func parse(line []byte) (record.Record, bool) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	// A stored record can follow a torn one, torn even within its first bytes.
	if first := bytes.Index(line, recordStart); first < 0 || !bytes.HasPrefix(recordStart, line[:first]) {
		return fromGatewayLog(line)
	}
	var r record.Record
	err := json.Unmarshal(line[bytes.LastIndex(line, recordStart):], &r)
	return r, err == nil && r.Version > 0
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

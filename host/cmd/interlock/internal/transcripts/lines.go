package transcripts

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path/filepath"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// maxUnknownLines is how many lines of a file in a directory are read before it counts as no history.
const maxUnknownLines = 100

// members are the top-level members of a line that any of the formats needs.
type members struct {
	kind, timestamp rawjson.Value
	// Claude Code's.
	message, cwd, sessionID rawjson.Value
	// Codex's.
	payload rawjson.Value
	// opencode's: one part of a message, or an exported session.
	messageID, messages rawjson.Value
	// The audit log's.
	version, outcome rawjson.Value
}

// split walks a line once, since most of its bytes are a tool's result. It reports whether the line is whole.
func split(line rawjson.Value) (m members, whole bool) {
	whole = line.Members(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "type":
			m.kind = value
		case "timestamp":
			m.timestamp = value
		case "message":
			m.message = value
		case "cwd":
			m.cwd = value
		case "sessionId":
			m.sessionID = value
		case "payload":
			m.payload = value
		case "messageID":
			m.messageID = value
		case "messages":
			m.messages = value
		case "v":
			m.version = value
		case "outcome":
			m.outcome = value
		}
	})
	return m, whole
}

// readText reads JSON lines, or one JSON document that is spread over lines.
func (f *file) readText(text *bufio.Reader) error {
	const byteOrderMark = "\ufeff"
	// A gateway's log is the one history that may hold other text than JSON.
	readsAll := f.named || filepath.Ext(f.path) == ".jsonl" || filepath.Ext(f.path) == ".log"
	for started := false; readsAll || f.source != "" || f.line < maxUnknownLines; {
		line, err := f.nextLine(text)
		line = rawjson.Trim(bytes.TrimPrefix(line, []byte(byteOrderMark)))
		if len(line) > 0 {
			if !started && string(line) == "{" && err == nil {
				return f.readDocument(text)
			}
			started = true
			f.readObject(line)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// nextLine gives nothing for a line that is too long.
func (f *file) nextLine(text *bufio.Reader) ([]byte, error) {
	line, err := text.ReadSlice('\n')
	if len(line) > 0 {
		f.line++
	}
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	if f.long == nil {
		// The system gives memory only to the part that is used, and growing by steps would leave copies behind.
		f.long = make([]byte, 0, MaxLineBytes)
	}
	whole, size := f.long[:len(line)], len(line)
	copy(whole, line)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = text.ReadSlice('\n')
		if size += len(line); size <= MaxLineBytes {
			whole = append(whole, line...)
		}
	}
	if size > MaxLineBytes {
		f.longLines++
		return nil, err
	}
	return whole, err
}

// readDocument reads what follows an opening brace that had a line to itself.
func (f *file) readDocument(rest io.Reader) error {
	document := bytes.NewBufferString("{")
	if _, err := document.ReadFrom(io.LimitReader(rest, MaxLineBytes)); err != nil {
		return err
	}
	if isOpencodePart(f.path) {
		// A part that is cut short cannot show what it is.
		f.source = Opencode
	}
	switch {
	case document.Len() <= MaxLineBytes:
		f.readObject(rawjson.Trim(document.Bytes()))
	case f.named:
		return errors.New("a JSON document of more than 32 MiB")
	default:
		f.longLines++
	}
	return nil
}

// readObject knows a format by the members of each line, so a history may begin with broken ones.
func (f *file) readObject(line rawjson.Value) {
	m, whole := split(line)
	switch {
	case whole && m.kind.IsString() && m.payload.IsObject():
		f.source = Codex
		f.readCodex(m)
	case whole && m.kind.IsString() && (m.sessionID.IsString() || m.message.Get("content").Present()):
		f.source = ClaudeCode
		f.readClaude(m)
	case whole && m.kind.IsString() && m.messageID.IsString():
		f.source = Opencode
		f.readPartFile(line)
	case whole && m.messages.IsArray() && line.Get("info").Get("directory").IsString():
		f.source = Opencode
		f.readExport(line.Get("info"), m.messages)
	case whole && m.version.Present() && m.outcome.IsString():
		f.source = AuditLog
		f.readStoredRecord(line)
	case (f.source == "" || f.source == AuditLog) && f.readGatewayLine(line):
	case !whole && (f.source != AuditLog || line.IsObject()):
		f.brokenLines++
	}
}

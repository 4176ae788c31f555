package audit

import (
	"bytes"
	"encoding/json"
	"strings"
)

// dockerPieceBytes is where Docker splits a line.
const dockerPieceBytes = 16 << 10

// piece is what a process wrote. A container runtime stores a long line as several pieces.
type piece struct {
	text []byte
	// stream is "stdout" or "stderr", and empty for a line that no runtime has wrapped.
	stream string
	// goesOn says that the line's end is in a later piece. mayGoOn is for a format that does not tell.
	goesOn, mayGoOn bool
}

// unwrap takes a line out of a container runtime's format. Any other line is one whole piece.
func unwrap(line []byte) piece {
	if p, ok := fromCRI(line); ok {
		return p
	}
	if p, ok := fromDocker(line); ok {
		return p
	}
	return piece{text: line}
}

// fromCRI reads "TIME STREAM TAG TEXT", which containerd and CRI-O write. The tag is P for a part of
// a line, and F for its end.
func fromCRI(line []byte) (piece, bool) {
	rest, hasTime := cutTimestamp(line)
	stream, rest, _ := bytes.Cut(bytes.TrimRight(rest, "\r\n"), []byte(" "))
	tag, text, _ := bytes.Cut(rest, []byte(" "))
	if !hasTime || !isStream(string(stream)) || string(tag) != "P" && string(tag) != "F" {
		return piece{}, false
	}
	return piece{text: text, stream: string(stream), goesOn: string(tag) == "P"}, true
}

// fromDocker reads a line of the json-file driver, in which only a line's last piece has the line break.
// Log shippers use the same keys for whole lines, and leave the line break out.
func fromDocker(line []byte) (piece, bool) {
	var entry struct{ Log, Stream string }
	if !bytes.HasPrefix(line, []byte(`{"log":"`)) || json.Unmarshal(line, &entry) != nil || !isStream(entry.Stream) {
		return piece{}, false
	}
	mayGoOn := len(entry.Log) >= dockerPieceBytes && !strings.HasSuffix(entry.Log, "\n")
	return piece{text: []byte(entry.Log), stream: entry.Stream, mayGoOn: mayGoOn}, true
}

func isStream(name string) bool { return name == "stdout" || name == "stderr" }

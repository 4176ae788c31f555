package transcripts

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// toolPart is a part of an opencode message that holds a call.
type toolPart struct {
	call Call
	is   identity
	// result is empty while the call runs.
	result []rawjson.Value
}

// readPart reads a part, which is the same in the database and in files. A part that holds no call gives nil.
func readPart(part rawjson.Value, session, dir string) (_ *toolPart, broken bool) {
	var kind, tool, callID, state rawjson.Value
	whole := part.Members(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "type":
			kind = value
		case "tool":
			tool = value
		case "callID":
			callID = value
		case "state":
			state = value
		}
	})
	if !whole || kind.Text() != "tool" {
		return nil, !whole
	}
	var status, input, start, output, metadata rawjson.Value
	state.Members(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "status":
			status = value
		case "input":
			input = value
		case "output", "error":
			output = value
		case "metadata":
			metadata = value
		case "time":
			start = value.Get("start")
		}
	})
	if status.Text() == "pending" { // The model never finished its input.
		return nil, false
	}
	if tool.Text() == "" || !rawjson.Valid(input) {
		return nil, true
	}
	call := Call{
		Call: guard.Call{Tool: tool.Text(), Input: compact(input)}, Workspace: dir, Dir: dir,
		Origin: Origin{Session: session},
	}
	// The bound keeps a wrong number from making a year that JSON cannot hold.
	if milliseconds, err := strconv.ParseUint(string(start), 10, 47); err == nil {
		call.Origin.Time = time.UnixMilli(int64(milliseconds)).UTC()
	}
	// The metadata is opencode's own, except that the model is sent what an interrupted call had printed.
	if status.Text() == "error" && metadata.Get("interrupted").IsTrue() && metadata.Get("output").IsString() {
		output = metadata.Get("output")
	}
	is := identity{id: callID.Text(), moment: string(start)}
	return &toolPart{call: call, is: is, result: textsOf(output)}, false
}

// compact copies valid JSON without its white space, so that a file's call equals its copy in the database.
func compact(valid []byte) []byte {
	var out bytes.Buffer
	_ = json.Compact(&out, valid)
	return out.Bytes()
}

func (f *file) emitPart(part *toolPart, broken bool) {
	if broken {
		f.brokenLines++
	} else if part != nil {
		f.emit(part.call, part.is)
		f.emitResult(part.is.id, part.result, part.call.Origin)
	}
}

// readPartFile reads storage/part/MESSAGE/PART.json, which opencode wrote before it had a database.
func (f *file) readPartFile(part rawjson.Value) {
	session := part.Get("sessionID").Text()
	f.emitPart(readPart(part, session, f.sessions.dir(f.path, session)))
}

func isOpencodePart(path string) bool { return strings.HasPrefix(filepath.Base(path), "prt_") }

// readExport reads what `opencode export` printed.
func (f *file) readExport(info, messages rawjson.Value) {
	session, dir := info.Get("id").Text(), info.Get("directory").Text()
	for _, message := range messages.Items() {
		for _, part := range message.Get("parts").Items() {
			f.emitPart(readPart(part, session, dir))
		}
	}
}

// opencodeSessions remembers the directory of each session that is kept in files.
type opencodeSessions map[string]string

// dir looks for storage/session/PROJECT/SESSION.json beside a part's file.
func (s opencodeSessions) dir(partFile, session string) string {
	if dir, known := s[session]; known || filepath.Base(session) != session {
		return dir
	}
	s[session] = ""
	sessions := filepath.Join(partFile, "..", "..", "..", "session")
	projects, _ := os.ReadDir(sessions) // Without them, the directory stays unknown.
	for _, project := range projects {
		path := filepath.Join(sessions, project.Name(), session+".json")
		if data, err := policyfiles.ReadStart(path, MaxLineBytes); err == nil {
			s[session] = rawjson.Trim(data).Get("directory").Text()
			break
		}
	}
	return s[session]
}

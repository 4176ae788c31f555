package transcripts

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// codexSession is what the earlier lines of a Codex rollout have said.
type codexSession struct {
	// dir is the workspace too, since no cd outlasts its call in Codex.
	dir string
	// turn is the id of the turn or, in a release that gives none, of the session.
	turn string
	// calls counts the calls of the turn.
	calls int
}

// readCodex reads one line of sessions/YEAR/MONTH/DAY/rollout-*.jsonl. A compaction's line and the events
// repeat calls and results that have a response item of their own.
func (f *file) readCodex(m members) {
	session := &f.codex
	switch m.kind.Text() {
	case "session_meta":
		// A second one opens the history that a fork has copied from its parent.
		session.dir = cmp.Or(session.dir, m.payload.Get("cwd").Text())
		session.turn, session.calls = m.payload.Get("id").Text(), 0
	case "turn_context":
		session.dir = cmp.Or(m.payload.Get("cwd").Text(), session.dir)
		if turn := m.payload.Get("turn_id").Text(); turn != "" && turn != session.turn {
			session.turn, session.calls = turn, 0
		}
	case "response_item":
		var kind, id, output rawjson.Value
		m.payload.Members(func(key []byte, value rawjson.Value) {
			switch string(key) {
			case "type":
				kind = value
			case "call_id":
				id = value
			case "output":
				output = value
			}
		})
		origin := Origin{Line: f.line, Time: parseTime(m.timestamp)}
		if strings.HasSuffix(kind.Text(), "_call_output") {
			f.emitResult(id.Text(), textsOf(output), origin)
			return
		}
		call, isCall := codexCall(kind.Text(), m.payload)
		if !isCall {
			return
		}
		if call.Tool == "" || !rawjson.Valid(call.Input) {
			f.brokenLines++
			return
		}
		session.calls++
		// A copy is given a new time, so its place in the turn is what it shares with the original.
		is := identity{id: id.Text(), moment: session.turn + " " + strconv.Itoa(session.calls)}
		f.emit(Call{Call: call, Workspace: session.dir, Dir: session.dir, Origin: origin}, is)
	}
}

// codexCall reads an item of the Responses API, and names its tool as a gateway does.
func codexCall(kind string, item rawjson.Value) (call guard.Call, isCall bool) {
	switch kind {
	case "function_call":
		call.Input = rawjson.Trim(rawjson.Unescape(item.Get("arguments").Escaped()))
		if len(call.Input) == 0 {
			call.Input = []byte("{}")
		}
	case "custom_tool_call":
		call.Input = item.Get("input")
	case "local_shell_call":
		return guard.Call{Tool: kind, Input: item.Get("action")}, true
	default:
		return call, false
	}
	call.Tool = item.Get("name").Text()
	if namespace := item.Get("namespace").Text(); namespace != "" && namespace != "functions" && call.Tool != "" {
		call.Tool = namespace + "__" + call.Tool
	}
	return call, true
}

package transcripts

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// claudeSession is what the earlier lines of a Claude Code transcript have said.
type claudeSession struct{ workspace string }

// readClaude reads one line of projects/PROJECT/SESSION.jsonl, or of a subagent's file below it.
func (f *file) readClaude(m members) {
	if f.claude.workspace == "" && m.cwd.IsString() {
		f.claude.workspace = claudeWorkspace(f.path, m.cwd.Text())
	}
	if string(m.kind) == `"user"` {
		f.readClaudeResults(m)
	}
	// Other lines quote calls too, such as the requests that were sent.
	if string(m.kind) != `"assistant"` || !bytes.Contains(m.message, []byte(`"tool_use"`)) {
		return
	}
	for _, block := range m.message.Get("content").Items() {
		if block.Get("type").Text() != "tool_use" {
			continue
		}
		call := guard.Call{Tool: block.Get("name").Text(), Input: block.Get("input")}
		if call.Tool == "" || !rawjson.Valid(call.Input) {
			f.brokenLines++
			continue
		}
		f.emit(Call{
			Call: call, Workspace: f.claude.workspace, Dir: m.cwd.Text(),
			Origin: Origin{Line: f.line, Time: parseTime(m.timestamp)},
		}, identity{id: block.Get("id").Text(), moment: m.timestamp.Text()})
	}
}

// readClaudeResults reads the message alone. The line's toolUseResult is a copy that the model is not sent.
func (f *file) readClaudeResults(m members) {
	for _, block := range m.message.Get("content").Items() {
		var kind, id, content rawjson.Value
		block.Members(func(key []byte, value rawjson.Value) {
			switch string(key) {
			case "type":
				kind = value
			case "tool_use_id":
				id = value
			case "content":
				content = value
			}
		})
		if kind.Text() == "tool_result" {
			f.emitResult(id.Text(), textsOf(content), Origin{Line: f.line, Time: parseTime(m.timestamp)})
		}
	}
}

// claudeWorkspace finds where a session began. A line's directory follows the shell, so a subagent's first line
// may lie deeper, but the folder that holds the transcript is named after the workspace.
func claudeWorkspace(transcript, firstDir string) string {
	if absolute, err := filepath.Abs(transcript); err == nil {
		transcript = absolute
	}
	folders := strings.Split(filepath.ToSlash(transcript), "/")
	for dir := firstDir; dir != ""; dir = dir[:max(0, strings.LastIndexAny(dir, `/\`))] {
		if slices.Contains(folders, claudeFolder(dir)) {
			return dir
		}
	}
	return firstDir
}

func claudeFolder(dir string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
}

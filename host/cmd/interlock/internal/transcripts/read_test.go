package transcripts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	idA, idB = "call_4hT9xLq2Zr7Vw1Ks8Nd3", "call_Bm6Yc0Pe5Ju2Gf9Qa7Xo"
	blocked  = "Interlock blocked this call (git.clean). It deletes. The call was: git clean -f\nOnly the user can."
)

func quote(text string) string { return string(rawjson.Quote(text)) }

func claudeLine(id, second, dir, tool, input string) string {
	return fmt.Sprintf(`{"message":{"content":[{"type":"text","text":"a \"tool_use\""},`+
		`{"type":"tool_use","id":%q,"name":%q,"input":%s}]},"type":"assistant",`+
		`"timestamp":"2026-03-01T10:00:%sZ","cwd":%q,"sessionId":"s"}`+"\n", id, tool, input, second, dir)
}

func claudeBash(id, second, command string) string {
	return claudeLine(id, second, "/src/app", "Bash", `{"command":`+quote(command)+`}`)
}

func codexLine(kind, payload string) string {
	return `{"timestamp":"2026-03-01T10:00:00Z","type":"` + kind + `","payload":` + payload + "}\n"
}

func codexShell(id, command string) string {
	return codexLine("response_item", `{"type":"function_call","name":"exec_command","call_id":"`+id+
		`","arguments":`+quote(`{"cmd":`+quote(command)+`}`)+"}")
}

func codexProgram(id, program string) string {
	return codexLine("response_item",
		`{"type":"custom_tool_call","name":"exec","call_id":"`+id+`","input":`+quote(program)+"}")
}

func part(id string, start int, tool, input string) string {
	return fmt.Sprintf(`{"type":"tool","tool":%q,"callID":%q,"sessionID":"ses_1","messageID":"msg_1",`+
		`"state":{"status":"completed","input":%s,"output":"ok","time":{"start":%d}}}`, tool, id, input, start)
}

// write takes names and contents in turn, and returns the directory that holds them.
func write(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(pair[1]), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func describe(c Call) string {
	if d := c.Recorded; d != nil {
		return strings.TrimSpace(fmt.Sprintf("recorded %s %s %s", d.Verdict, d.Rule, d.Subject))
	}
	return fmt.Sprintf("%s %s in %s of %s", c.Tool, c.Input, c.Dir, c.Workspace)
}

func onlyCalls(visit func(Call)) Visitor { return Visitor{Call: visit, Result: func(Result) {}} }

func expect(t *testing.T, path string, want ...string) Summary {
	t.Helper()
	var got []string
	summary := Read([]string{path}, onlyCalls(func(c Call) { got = append(got, describe(c)) }), func(int64) {})
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s\n%+v", strings.Join(got, "\n"), strings.Join(want, "\n"), summary)
	}
	return summary
}

func TestClaudeCode(t *testing.T) {
	quoted := `{"type":"api-request-blob","sessionId":"s","message":{"content":[{"type":"tool_use","name":"Bash"}]}}`
	replaced := `{"rule":"git.clean","asked":"git clean -f","tool":"Bash"}`
	dir := write(t,
		"-src-my-app/s/subagents/agent-1.jsonl", claudeLine(idA, "00", "/src/my.app/lib", "Read", `{"file_path":"a"}`)+
			quoted+"\n"+claudeLine(idB, "01", "/src/my.app/lib", "blocked_by_interlock__git_clean", replaced))
	expect(t, dir, `Read {"file_path":"a"} in /src/my.app/lib of /src/my.app`, "recorded deny git.clean git clean -f")

	// Away from its folder, a transcript's workspace is where it began, and no cd moves it.
	dir = write(t, "copy.txt", claudeBash(idA, "00", "cd /etc")+claudeLine(idB, "01", "/etc", "Bash", `{}`))
	expect(t, dir, `Bash {"command":"cd /etc"} in /src/app of /src/app`, "Bash {} in /etc of /src/app")
}

func TestCodex(t *testing.T) {
	session := codexLine("session_meta", `{"id":"s","cwd":"/src/app"}`) +
		codexShell(idA, "ls") +
		codexLine("event_msg", `{"type":"function_call","name":"not_a_call"}`) +
		codexLine("compacted", `{"replacement_history":[{"type":"function_call","name":"old","arguments":"{}"}]}`) +
		codexLine("turn_context", `{"turn_id":"t","cwd":"/src/other"}`) +
		codexLine("response_item", `{"type":"function_call","namespace":"mcp__db","name":"list","arguments":""}`) +
		codexLine("response_item", `{"type":"local_shell_call","action":{"command":["ls"]}}`) +
		codexProgram("1", "throw new Error("+quote(blocked)+");") +
		codexProgram("2", "throw new Error("+quote(blocked)+"+f());")
	want := []string{
		`exec_command {"cmd":"ls"} in /src/app of /src/app`,
		"mcp__db__list {} in /src/other of /src/other",
		`local_shell_call {"command":["ls"]} in /src/other of /src/other`,
		"recorded deny git.clean git clean -f",
		"exec " + quote("throw new Error("+quote(blocked)+"+f());") + " in /src/other of /src/other",
	}
	expect(t, write(t, "rollout.jsonl", session), want...)

	packer, _ := zstd.NewWriter(nil)
	packed := string(packer.EncodeAll([]byte(session), nil))
	expect(t, write(t, "rollout.jsonl.zst", packed), want...)
	if summary := expect(t, write(t, "cut.zst", packed[:len(packed)/2])); summary.Unread != 1 {
		t.Errorf("a cut archive went unreported: %+v", summary)
	}
}

func TestAReplacementInAServersNamespaceIsNoCallOfTheModels(t *testing.T) {
	item := `{"type":"function_call","namespace":"mcp__db","name":"blocked_by_interlock__sql_drop","arguments":` +
		quote(`{"rule":"sql.drop","asked":"DROP TABLE a"}`) + `}`
	expect(t, write(t, "rollout.jsonl", codexLine("response_item", item)), "recorded deny sql.drop DROP TABLE a")
}

func TestOpencodeFiles(t *testing.T) {
	spread := "{\n  " + part(idA, 1, "bash", "{\n  \"command\": \"ls\"\n}")[1:]
	dir := write(t,
		"session/p/ses_1.json", "{\n\"id\": \"ses_1\", \"directory\": \"/src/app\"}",
		"part/msg_1/prt_1.json", spread,
		"part/msg_1/prt_2.json", part(idB, 2, "invalid", `{"tool":"bash","error":`+quote(blocked)+`}`),
		"part/msg_1/prt_3.json", part("3", 3, "invalid", `{"tool":"bsah","error":"no such tool"}`),
		"part/msg_1/prt_4.json", strings.Replace(part("4", 4, "bash", `{}`), "completed", "pending", 1),
		"part/msg_1/prt_5.json", spread[:40])
	summary := expect(t, dir, `bash {"command":"ls"} in /src/app of /src/app`, "recorded deny git.clean git clean -f")
	if summary.BrokenLines != 1 {
		t.Errorf("%+v", summary)
	}
	export := "{\n" + `"info":{"id":"s","directory":"/src/b"},"messages":[{"parts":[` +
		part(idA, 1, "ls", "{}") + "]}]}"
	expect(t, write(t, "export.json", export), "ls {} in /src/b of /src/b")
}

func TestRepeatsAreCopiesAndNotSecondRuns(t *testing.T) {
	meta := func(id string) string { return codexLine("session_meta", `{"id":"`+id+`","cwd":"/src/app"}`) }
	turn := func(id string) string { return codexLine("turn_context", `{"turn_id":"`+id+`"}`) }
	twice := codexShell("call_0", "ls") + codexShell("call_0", "ls")
	for name, row := range map[string]struct {
		first, second  string
		calls, repeats int
	}{
		"a copy":             {claudeBash(idA, "00", "ls"), claudeBash(idA, "09", "ls"), 1, 1},
		"a second run":       {claudeBash(idA, "00", "ls"), claudeBash(idB, "00", "ls"), 2, 0},
		"a copy, short id":   {claudeBash("toolu_1", "00", "ls"), claudeBash("toolu_1", "00", "ls"), 1, 1},
		"an id used again":   {claudeBash("toolu_1", "00", "ls"), claudeBash("toolu_1", "01", "ls"), 2, 0},
		"a fork of Codex":    {meta("a") + turn("1") + twice, meta("b") + turn("1") + twice + turn("2") + twice, 4, 2},
		"two Codex sessions": {meta("a") + twice, meta("b") + twice, 4, 0},
		"opencode's copy":    {part("0", 1, "ls", `{"a":1}`), part("0", 1, "ls", `{"a": 1}`), 1, 1},
		"opencode's rerun":   {part("0", 1, "ls", "{}"), part("0", 2, "ls", "{}"), 2, 0},
	} {
		calls := 0
		dir := write(t, "1", row.first, "2", row.second)
		summary := Read([]string{dir}, onlyCalls(func(Call) { calls++ }), func(int64) {})
		if calls != row.calls || summary.Repeats != row.repeats {
			t.Errorf("%s: %d calls and %d repeats", name, calls, summary.Repeats)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := claudeBash(idA, "00", "echo é")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + clean, "CRLF and empty lines": strings.ReplaceAll("\n"+clean+" \n", "\n", "\r\n"),
		"no last line break": strings.TrimSpace(clean), "UTF-16": wide,
	} {
		summary := expect(t, write(t, "t", text), `Bash {"command":"echo é"} in /src/app of /src/app`)
		if summary.BrokenLines > 0 {
			t.Errorf("%s: %+v", name, summary)
		}
	}
}

func TestBrokenAndLongLinesAreCounted(t *testing.T) {
	good := claudeBash(idA, "00", "ls")
	result := func(size int) string {
		return `{"type":"user","sessionId":"s","message":"` + strings.Repeat("x", size) + "\"}\n"
	}
	text := "\x00\x00\n" + good[:90] + "\n" + result(1<<20) + result(MaxLineBytes) +
		claudeLine(idB, "00", "/src/app", "Bash", `{"command":nope}`) + good + good[:50]
	dir := write(t, "t.jsonl", text, "notes.md", "# Notes\n")
	summary := expect(t, dir, `Bash {"command":"ls"} in /src/app of /src/app`)
	if summary.BrokenLines != 4 || summary.LongLines != 1 || summary.Files != 1 || summary.OtherFiles != 1 {
		t.Errorf("%+v", summary)
	}
}

func TestAuditLog(t *testing.T) {
	logged := func(tool, input, verdict, subject string) record.Record {
		r := record.Record{
			Version: 1,
			Tool:    tool,
			Verdict: verdict,
			Outcome: record.Allowed,
			Subject: subject,
			Dir:     "/a",
		}
		if call := (guard.Call{Tool: tool, Input: []byte(input)}); input != "" {
			r.Rule, r.Call, r.Fingerprint = "x.y", grant.Describe(call), grant.Fingerprint(call, r.Dir)
		}
		return r
	}
	for _, row := range []struct {
		record record.Record
		want   string
	}{
		{logged("Bash", "", "allow", "make docs"), `Bash {"command":"make docs"} in /a of `},
		{logged("Bash", "", "allow", "make do…"), "recorded allow  make do…"},
		{logged("Bash", "", "allow", "login [REDACTED]"), "recorded allow  login [REDACTED]"},
		{logged("Bash", "", "deny", "rm .git"), "recorded deny  rm .git"},
		{logged("Edit", "", "allow", "a.go"), "recorded allow  a.go"},
		{logged("Bash", `{"command":"a\nb","timeout":5}`, "deny", "b"), `Bash {"command":"a\nb","timeout":5} in /a of `},
		{logged("exec", `"f()"`, "deny", "b"), `exec "f()" in /a of `},
		// Only the fingerprint shows that a line is no argument, and that a number is a string.
		{logged("Bash", `{"command":"a\nkey: b"}`, "deny", "a"), `Bash {"command":"a\nkey: b"} in /a of `},
		{logged("drop", `{"$db":"a","größe":"17"}`, "deny", "a"), `drop {"$db":"a","größe":"17"} in /a of `},
		{logged("Write", `{"file_path":".env","content":"x"}`, "deny", ".env"), "recorded deny x.y .env"},
	} {
		line := row.record.LogLine()
		expect(t, write(t, "stored", strings.TrimPrefix(line, record.Marker)), row.want)
		summary := expect(t, write(t, "envoy.log", "up\n[wasm] "+line+"\ndown\n"), row.want)
		if summary.BrokenLines > 0 {
			t.Errorf("a proxy's other messages count as broken: %+v", summary)
		}
	}
	expect(t, write(t, "grant", `{"v":1,"source":"user","tool":"Bash","verdict":"deny","outcome":"granted"}`))
}

func TestProgressEndsAtTheSize(t *testing.T) {
	paths := []string{write(t, "a/1", claudeBash(idA, "00", "ls"), "b/2", "other")}
	var last int64
	Read(paths, onlyCalls(func(Call) {}), func(bytes int64) { last = bytes })
	if size := Size(paths); last != size || size == 0 {
		t.Errorf("ended at %d of %d", last, size)
	}
}

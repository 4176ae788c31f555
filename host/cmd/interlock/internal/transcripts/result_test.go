package transcripts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func claudeResult(id, content string) string {
	return `{"type":"user","sessionId":"s","toolUseResult":"private","message":{"content":[` +
		`{"type":"text","text":"typed"},` +
		`{"content":` + content + `,"tool_use_id":"` + id + `","type":"tool_result"}]}}` + "\n"
}

func codexResult(kind, id, output string) string {
	return codexLine("response_item", `{"type":"`+kind+`","call_id":"`+id+`","output":`+output+"}")
}

func TestResults(t *testing.T) {
	ls, listed := claudeBash(idA, "00", "ls"), claudeResult(idA, `"a"`)
	turn := func(id string) string { return codexLine("turn_context", `{"turn_id":"`+id+`"}`) }
	codexRun := codexShell("call_0", "ls") + codexResult("function_call_output", "call_0", `"a"`)
	ended := func(state string) string {
		return `{"type":"tool","tool":"bash","callID":"1","messageID":"m","state":{"input":{},` + state + "}}\n"
	}
	for name, row := range map[string]struct {
		history string
		want    []string
	}{
		"only what was sent": {
			ls + listed + strings.Replace(claudeResult(idB, `"quoted"`), `"user"`, `"api-request-blob"`, 1),
			[]string{`2 Bash ["a"]`},
		},
		"blocks": {
			ls + claudeResult(idA, `[{"type":"text","text":"a"},{"type":"image","source":{"type":"base64","data":"x"}},`+
				`{"type":"document","source":{"type":"text","data":"b"}},{"content":[{"text":"c"}]}]`),
			[]string{`2 Bash ["a" "b" "c"]`},
		},
		"no call": {listed, []string{`1  ["a"]`}},
		"a copy":  {ls + listed + ls + listed, []string{`2 Bash ["a"]`}},
		"a second run": {
			ls + listed + claudeBash(idB, "01", "ls") + claudeResult(idB, `"a"`),
			[]string{`2 Bash ["a"]`, `4 Bash ["a"]`},
		},
		"a copied turn": {turn("t") + codexRun + turn("u") + turn("t") + codexRun, []string{`3 exec_command ["a"]`}},
		"an id used again": {
			turn("t") + codexRun + turn("u") + codexRun, []string{`3 exec_command ["a"]`, `6 exec_command ["a"]`},
		},
		"two results of a program": {
			codexProgram(idA, "f()") + codexResult("custom_tool_call_output", idA, `"a"`) +
				codexLine("event_msg", `{"type":"function_call_output","output":"private"}`) +
				codexResult("custom_tool_call_output", idA,
					`[{"text":"b"},{"image_url":"x"},{"encrypted_content":"y"}]`),
			[]string{`2 exec ["a"]`, `4 exec ["b"]`},
		},
		"opencode": {
			ended(`"status":"running","metadata":{"output":"private"}`) +
				ended(`"status":"completed","output":"a","metadata":{"output":"private"}`) +
				ended(`"status":"error","error":"b","metadata":{"output":"private"}`) +
				ended(`"status":"error","error":"aborted","metadata":{"output":"c","interrupted":true}`),
			[]string{`0 bash ["a"]`, `0 bash ["b"]`, `0 bash ["c"]`},
		},
	} {
		var got []string
		Read([]string{write(t, "history.jsonl", row.history)}, Visitor{
			Call:   func(Call) {},
			Result: func(r Result) { got = append(got, fmt.Sprintf("%d %s %s", r.Origin.Line, r.Tool, r.Texts)) },
		}, func(int64) {})
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}

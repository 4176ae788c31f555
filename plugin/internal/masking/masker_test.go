package masking

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/secrets"
	"github.com/interlock-dev/interlock/internal/secrets/secretstest"
)

const key = "ghp_" + "Xk29fjQ0zLmB71paRt83nvW5yHcD04qe9TuZ"

var finder = new(secrets.Finder)

// In a body, HIDE is a key that must be masked, and KEEP one that must stay.
func spell(body string) (sent, want string) {
	body = strings.ReplaceAll(body, "KEEP", key)
	return strings.ReplaceAll(body, "HIDE", key), strings.ReplaceAll(body, "HIDE", secrets.Mask("github-token"))
}

// relay overwrites each chunk once its output has been taken, as the hosts do.
func relay(m *Masker, body string, size int) (string, error) {
	var out bytes.Buffer
	for chunk := range slices.Chunk([]byte(body), size) {
		forwarded, err := m.Feed(chunk, false)
		if err != nil {
			return out.String(), err
		}
		out.Write(forwarded)
		clear(chunk)
	}
	rest, err := m.Feed(nil, true)
	return out.String() + string(rest), err
}

// sorted puts the members in the order that Go's maps and Python's sort_keys give: content before role and type.
func sorted(t *testing.T, body string) string {
	var value any
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		t.Fatalf("%s: %v", body, err)
	}
	out, _ := json.MarshalIndent(value, "", " ")
	return string(out)
}

var bodies = map[string]string{
	"messages": `{"system":[{"type":"text","text":"KEEP"}],"tools":[{"name":"a","description":"KEEP"}],"messages":[
		{"role":"user","content":"KEEP"},
		{"role":"assistant","content":[{"type":"thinking","thinking":"KEEP","signature":"KEEP"},
			{"type":"redacted_thinking","data":"KEEP"},{"type":"text","text":"KEEP"},
		{"type":"compaction","content":"KEEP"},
			{"type":"web_search_tool_result","content":[{"title":"KEEP","encrypted_content":"KEEP"}]},
			{"type":"mcp_tool_result","content":[{"type":"text","text":"KEEP"}]},
			{"type":"tool_use","id":"t","name":"Bash","input":{"content":"KEEP","role":"tool"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":"a HIDE \"b\" HIDE"},
			{"type":"tool_result","tool_use_id":"u","content":[{"type":"text","text":"HIDE"},
				{"type":"image","source":{"type":"base64","data":"KEEP"}},
				{"type":"document","source":{"type":"text","data":"HIDE"}},
				{"type":"search_result","source":"https://a/HIDE","content":[{"type":"text","text":"HIDE"}]}]},
			{"type":"document","source":{"type":"text","data":"KEEP"}},{"type":"text","text":"KEEP"}]}]}`,
	"chat": `{"messages":[{"role":"system","content":"KEEP"},{"role":"user","content":[{"type":"text","text":"KEEP"}]},
		{"role":"assistant","content":"KEEP","reasoning_content":"KEEP",
			"tool_calls":[{"id":"t","type":"function","function":{"name":"bash","arguments":"KEEP"}}]},
		{"role":"tool","tool_call_id":"t","content":"HIDE"},{"role":"function","name":"f","content":"Note: HIDE"},
		{"role":"tool","content":[{"type":"text","text":"HIDE"},{"type":"image_url","image_url":{"url":"KEEP"}}]},
		{"role":"tool","content":null},{"role":"system","content":"KEEP"}]}`,
	"responses": `{"instructions":"KEEP","input":[
		{"type":"message","role":"user","content":[{"type":"input_text","text":"KEEP"}]},
		{"type":"reasoning","encrypted_content":"KEEP","content":[{"type":"reasoning_text","text":"KEEP"}]},
		{"type":"mcp_call","output":"KEEP"},{"type":"function_call","call_id":"t","name":"a","arguments":"KEEP"},
		{"type":"function_call_output","call_id":"t","output":"HIDE"},
		{"type":"custom_tool_call_output","output":[{"type":"input_text","text":"{\"output\":\"a\\nHIDE\\n\"}"},
			{"type":"input_image","image_url":"KEEP"},{"type":"encrypted_content","encrypted_content":"KEEP"}]},
		{"type":"shell_call_output","output":[{"stdout":"HIDE","stderr":"HIDE","outcome":{"type":"exit"}}]},
		{"type":"computer_call_output","output":{"type":"computer_screenshot","image_url":"KEEP"}}]}`,
	"gemini": `{"request":{"systemInstruction":{"parts":[{"text":"KEEP"}]},"contents":[
		{"role":"model","parts":[{"text":"KEEP","thought":true},
			{"functionCall":{"name":"a","args":{"x":"KEEP"}},"thoughtSignature":"KEEP"}]},
		{"role":"user","parts":[{"functionResponse":{"name":"a","response":{"output":"HIDE","n":1,
			"deep":[[{"x":["HIDE",null]}]],"inlineData":{"data":"KEEP"}},"parts":[{"inlineData":{"data":"KEEP"}}]}},
			{"text":"KEEP"}]}]}}`,
	"gemini with no lists": `{"generateContentRequest":{"contents":
		{"parts":{"function_response":{"response":"HIDE"}}}}}`,
	"converse": `{"input":{"converse":{"messages":[{"role":"user","content":[{"text":"KEEP"},{"toolResult":{
		"toolUseId":"t","content":[{"text":"HIDE"},{"json":{"a":"HIDE"}},{"image":{"source":{"bytes":"KEEP"}}},
		{"document":{"source":{"text":"HIDE"}}}]}}]}]}}}`,
	"other servers": `{"tool_results":[{"outputs":[{"a":"HIDE"}]}],
		"chat_history":[{"role":"TOOL","tool_results":["HIDE"]}],
		"messages":[{"role":"Tool","content":"HIDE"},{"role":"ipython","content":{"stdout":"HIDE"}},
		{"role":"user","content":{"text":"KEEP"}},{"role":"user","content":[{"type":"tool_result","content":[
			{"type":"browser_state","tabs":[{"url":"https://a/?t=HIDE"}],"":"KEEP"}]}]}]}`,
	"repeats by role": `{"messages":[{"role":"system","content":"Web page content:\n---\nKEEP"},
		{"role":"user","content":"Web page content:\n---\nHIDE"},
		{"role":"assistant","content":"Web page content:\n---\nKEEP"},
		{"role":"user","content":"Summarize the following tool output with KEEP"}]}`,
	"gemini's batch": `{"batch":{"inputConfig":{"requests":{"requests":[{"request":{"contents":[{"parts":[
		{"functionResponse":{"response":{"a":"HIDE"}}}]}]}}]}}}}`,
	"a batch": `{"requests":[
		{"params":{"messages":[{"role":"user","content":[{"type":"tool_result","content":"HIDE"}]}]}},
		{"params":{"messages":[{"role":"user","content":"KEEP"}]}}]}`,
	"notes": `{"messages":[{"role":"system","content":"<task-notification> KEEP"},{"role":"user","content":[
		{"type":"text","text":"<system-reminder>\nNote: a changed on disk since you last read it.\n1\tHIDE"},
		{"type":"text","text":"<system-reminder>\n[SYSTEM NOTIFICATION - NOT USER INPUT]\nHIDE"},
		{"type":"text","text":"\nWeb page content:\n---\nHIDE"},{"type":"text","text":"Note: my key is KEEP"},
		{"type":"text","text":"\n[6] tool exec result: HIDE"},{"type":"text","text":"[7] user: KEEP"},
		{"type":"tool_result","content":"HIDE\n<system-reminder>\nThe user sent a new message while you were working:\n` +
		`KEEP\n</system-reminder>\nHIDE"}]},
		{"role":"system","content":"KEEP\n\nNote: a changed on disk since you last read it.\n1\tHIDE\n\n` +
		`The user sent a new message while you were working:\nKEEP"},
		{"role":"user","content":"Here is the conversation so far:\n\n<conversation>\n[User]: KEEP\n[Tool result]: HIDE\n` +
		`[Tool error]: HIDE\n[User]: KEEP\n[Tool result]: HIDE"}]}`,
}

func TestOnlyToolOutputIsMasked(t *testing.T) {
	for name, body := range bodies {
		forms := []string{body}
		if name != "notes" { // A client's notes are known only in the order in which it writes them.
			forms = append(forms, sorted(t, body))
		}
		for _, form := range forms {
			sent, want := spell(form)
			for _, size := range []int{1, 2, 7, 64, len(sent)} {
				if got, err := relay(New(finder), sent, size); got != want || err != nil {
					t.Fatalf("%s, in chunks of %d: %v\n got %s\nwant %s", name, size, err, got, want)
				}
			}
		}
	}
}

func TestAMembersNameMarksASecret(t *testing.T) {
	const form = `{"contents":[{"parts":[{"functionResponse":{"response":{"user":"hunter22","password":"%[1]s",` +
		`"env":[{"name":"DB_PASSWORD","value":"%[1]s"},{"name":"HOST","value":"hunter22"},` +
		`{"name":"DB_PASSWORD","from":{}},{"value":"hunter22"}]}}}]}]}`
	got, _ := relay(New(finder), fmt.Sprintf(form, "hunter22"), 5)
	if want := fmt.Sprintf(form, secrets.Mask("password")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestCountingTheTokensOfAFile(t *testing.T) {
	for _, body := range []string{
		`{"messages":[{"role":"user","content":"HIDE"}],"tools":[]}`,
		`{"messages":[{"role":"user","content":[{"type":"text","text":"HIDE"}]}]}`,
		`{"messages":[{"role":"user","content":"KEEP"},{"role":"tool","content":"HIDE"}]}`,
	} {
		sent, want := spell(body)
		encoded := func(body string) string {
			return `{"input":{"invokeModel":{"body":"` + base64.StdEncoding.EncodeToString([]byte(body)) + `"}}}`
		}
		for sent, want := range map[string]string{sent: want, encoded(sent): encoded(want)} {
			m := New(finder)
			m.CountsOutput = true
			if got, err := relay(m, sent, 3); got != want || err != nil {
				t.Errorf("%v\n got %s\nwant %s", err, got, want)
			}
		}
	}
}

func result(spelled string) string { return `{"messages":[{"role":"tool","content":` + spelled + `}]}` }

// allEscaped spells every character as \uXXXX.
func allEscaped(text string) string {
	var spelled strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&spelled, `\u%04X`, unit)
	}
	return `"` + spelled.String() + `"`
}

func TestTheMaskDependsOnTheTextAlone(t *testing.T) {
	var whole strings.Builder
	for _, sample := range secretstest.Samples(5, 1200) {
		whole.WriteString(sample.Text + "\n😀 é \\ 語\n")
	}
	text, want, copied := whole.String(), "", 0
	for _, s := range finder.Find([]byte(text)) {
		want, copied = want+text[copied:s.Start]+secrets.Mask(s.Kind), s.End
	}
	want += text[copied:]
	for _, spelled := range []string{string(rawjson.Quote(text)), allEscaped(text)} {
		first := ""
		for _, size := range []int{13, 16 << 10, 40_001, 1 << 30} {
			got, err := relay(New(finder), result(spelled), size)
			if first == "" {
				first = got
			}
			var request struct{ Messages [1]struct{ Content string } }
			if err = errors.Join(err, json.Unmarshal([]byte(got), &request)); err != nil || got != first ||
				request.Messages[0].Content != want {
				t.Errorf("in chunks of %d, the result differs; error: %v", size, err)
			}
		}
	}
}

func TestALargeResultIsNotHeld(t *testing.T) {
	sent, want := spell(result(`"` + strings.Repeat(strings.Repeat(`some output\n`, 5000)+`HIDE\n`, 60) + `"`))
	m := New(finder)
	var got []byte
	for chunk := range slices.Chunk([]byte(sent), 16<<10) {
		out, _ := m.Feed(chunk, false)
		if got = append(got, out...); m.body.held() > 256<<10 {
			t.Fatalf("%d bytes are held", m.body.held())
		}
	}
	if string(got) != want {
		t.Error("the body is not masked as it should be")
	}
}

func TestAChunkWithNoSecretIsNotCopied(t *testing.T) {
	chunk := []byte(result(`"nothing\u0020here"`))
	if out, _ := New(finder).Feed(chunk, true); len(out) != len(chunk) || &out[0] != &chunk[0] {
		t.Errorf("got %s", out)
	}
}

func TestABodyThatCannotBeMasked(t *testing.T) {
	masked, _ := spell(result(`"HIDE"`))
	for _, body := range []string{
		"\ufeff" + masked, "[" + masked + "]", masked + masked, masked[:len(masked)-8], "a=" + key, `"` + key + `"`,
		strings.ReplaceAll(masked, `"role"`, `'role'`), "\x1f\x8b" + masked,
	} {
		for _, size := range []int{1, len(body)} {
			if got, err := relay(New(finder), body, size); !errors.Is(err, ErrNotJSON) || strings.Contains(got, key) {
				t.Errorf("%q gave %q and %v", body, got, err)
			}
		}
	}
	if _, err := relay(New(finder), "", 1); err != nil {
		t.Errorf("an empty body gave %v", err)
	}
	waiting := `{"messages":[{"content":"` + key + strings.Repeat(" ", 200<<10) + `","pad":"` +
		strings.Repeat(" ", MaxHeld)
	if got, err := relay(New(finder), waiting, 1<<20); !errors.Is(err, ErrTooMuch) || strings.Contains(got, key) {
		t.Errorf("a role that never comes gave %v", err)
	}
}

func TestTooManySecretsWaiting(t *testing.T) {
	body := `{"messages":[{"content":"` + strings.Repeat("pw=aB3dE5g ", maxSplices+1) + `","role":"tool"}]}`
	if _, err := relay(New(finder), body, 1<<20); !errors.Is(err, ErrTooMuch) {
		t.Errorf("got %v", err)
	}
}

func TestEachResultIsReportedForItself(t *testing.T) {
	const nameless = `{"functionResponse":{"name":"ls","response":"HIDE"}}`
	for body, want := range map[string]string{
		`{"contents":[{"parts":[` + nameless + `,` + nameless + `]}]}`: "ls,ls,",
		`{"requests":[{"request":{"contents":[{"parts":[` + nameless + `]}]}},` +
			`{"request":{"contents":[{"role":"model"},{"role":"user"}]}}]}`: "ls,",
		`{"input":[{"type":"function_call","call_id":"a","name":"ls"},{"type":"reasoning"},` +
			`{"type":"function_call","call_id":"b"},{"type":"function_call_output","call_id":"a","output":"HIDE"}]}`: "ls,",
		`{"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"ls"}]},{"role":"user",` +
			`"content":[{"text":"<task-notification>HIDE"},{"type":"tool_result","tool_use_id":"a"}]}]}`: ",",
	} {
		sent, _ := spell(body)
		m, tools, keys := New(finder), "", map[string]bool{}
		_, err := relay(m, sent, 11)
		for _, masked := range m.NewSecrets() {
			tools, keys[masked.Key] = tools+masked.Tool+",", true
		}
		if err != nil || tools != want || len(keys) != len(m.NewSecrets()) {
			t.Errorf("%s: got %+v and %v", body, m.NewSecrets(), err)
		}
	}
}

func TestDeepNestingHidesNothing(t *testing.T) {
	sent, want := spell(result(`[` + strings.Repeat(`{"text":[`, 50) + `"HIDE"` + strings.Repeat(`]}`, 50) + `]`))
	sent, want = strings.Replace(sent, `[{"text"`, `[{"type":"tool_result","content"`, 1),
		strings.Replace(want, `[{"text"`, `[{"type":"tool_result","content"`, 1)
	if got, err := relay(New(finder), sent, 9); got != want || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestOnlyNewSecretsAreReported(t *testing.T) {
	const output = `"HIDE HIDE PASSWORD=hunter22 PASSWORD=hunter33"`
	for api, turn := range map[string]string{
		"messages": `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"Read"},` +
			`{"type":"tool_use","id":"b","name":"TOOL"}]},{"role":"user","content":[{"type":"tool_result",` +
			`"tool_use_id":"a","content":"no"},{"type":"tool_result","tool_use_id":"b","content":` + output + `}]}`,
		"chat": `{"role":"assistant","tool_calls":[{"id":"b","type":"function","function":{"name":"TOOL"}}]},` +
			`{"role":"tool","tool_call_id":"b","content":[{"type":"text","text":` + output + `}]}`,
		"responses": `{"type":"function_call","id":"x","call_id":"b","name":"TOOL"},` +
			`{"type":"function_call","id":"y","call_id":"a","name":"Read"},` +
			`{"type":"function_call_output","call_id":"b","id":"z","output":` + output + `}`,
		"gemini": `{"role":"model","parts":[{"functionCall":{"name":"TOOL"}}]},` +
			`{"role":"user","parts":[{"functionResponse":{"name":"TOOL","response":{"output":` + output + `}}}]}`,
		"converse": `{"role":"assistant","content":[{"toolUse":{"toolUseId":"b","name":"TOOL"}}]},` +
			`{"role":"user","content":[{"toolResult":{"toolUseId":"b","content":[{"text":` + output + `}]}}]}`,
		"ollama": `{"role":"assistant","tool_calls":[{"function":{"name":"TOOL"}}]},
		{"role":"tool","content":` + output + `}`,
	} {
		history, _ := spell(strings.ReplaceAll(turn, "TOOL", "Old") + "," + strings.ReplaceAll(turn, "TOOL", "Bash"))
		want := []Masked{{Tool: "Bash", Kind: "github-token", Count: 1}, {Tool: "Bash", Kind: "password", Count: 2}}
		const answer = `,{"role":"assistant","content":"Done."}`
		for tail, want := range map[string][]Masked{"": want, answer: want, answer + `,{"role":"user"}`: nil} {
			body := `{"messages":[` + history + tail + `]}`
			for _, body := range []string{body, sorted(t, body)} {
				m := New(finder)
				if _, err := relay(m, body, 11); err != nil {
					t.Fatal(err)
				}
				got := m.NewSecrets()
				for i := range got {
					got[i].Key = ""
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s%s: got %+v", api, tail, got)
				}
			}
		}
	}
}

func FuzzFeed(f *testing.F) {
	for _, body := range bodies {
		sent, _ := spell(body)
		f.Add(sent, uint8(5))
	}
	f.Fuzz(func(t *testing.T, body string, size uint8) {
		whole, err := relay(New(finder), body, len(body)+1)
		cut, cutErr := relay(New(finder), body, int(size)+1)
		if !errors.Is(err, cutErr) ||
			err == nil && (whole != cut || json.Valid([]byte(body)) && !json.Valid([]byte(whole))) {
			t.Errorf("whole: %q, %v; in chunks: %q, %v", whole, err, cut, cutErr)
		}
	})
}

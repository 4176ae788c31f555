package replay

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

func bash(command string) guard.Call {
	return guard.Call{Tool: "Bash", Input: rawjson.Value(nil).WithText("command", command)}
}

func tool(name, input string) guard.Call { return guard.Call{Tool: name, Input: []byte(input)} }

// history writes a Claude Code transcript in which each call is followed by the result.
func history(tb testing.TB, result string, calls ...guard.Call) Options {
	var text []byte
	for i, call := range calls {
		text = fmt.Appendf(text, `{"type":"assistant","sessionId":"s","cwd":"/home/me/app","message":{"content":`+
			`[{"type":"tool_use","id":"%d","name":%s,"input":%s}]}}`+"\n", i, rawjson.Quote(call.Tool), call.Input)
		text = fmt.Appendf(text, `{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result",`+
			`"tool_use_id":"%d","content":%s}]},"toolUseResult":%[2]s}`+"\n", i, rawjson.Quote(result))
	}
	path := filepath.Join(tb.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		tb.Fatal(err)
	}
	return Options{Paths: []string{path}, Policy: policy.Sources{Home: "/home/me"}}
}

func TestReadsAreNotPromptsSaved(t *testing.T) {
	got := Run(history(t, "",
		bash("git status"), tool("Read", `{"file_path":"/home/me/app/a.go"}`), tool("AskUserQuestion", "{}"),
		bash("go test ./..."), tool("Write", `{"file_path":"/home/me/app/a.go","content":""}`),
		bash("mytool frob"), bash("git reset --hard"))).Counts
	if want := (Counts{Calls: 7, Stopped: 1, Cleared: 4, Open: 2, Prompts: 4, PromptsSaved: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSuggestions(t *testing.T) {
	for _, row := range []struct {
		call guard.Call
		// want is the entry, or why there is none.
		want string
	}{
		{bash("mytool check a"), `{"command": "mytool check *"}`},
		{bash("cd lib && timeout 5 mytool issue view 7 | grep 'a|b c'"), `{"command": "mytool issue view *"}`},
		{bash("mylint-check --all"), `{"command": "mylint-check *"}`},
		{bash("npm run frob:check"), `{"command": "npm run frob:check"}`},
		{tool("exec_command", `{"cmd":"mytool check"}`), `{"command": "mytool check *"}`},
		{tool("mcp__tracker__getIssue", "{}"), `"mcp__tracker__getIssue"`},

		{bash("mytool check a && curl https://example.com"), "arguments"},
		{bash("go test -exec ./x ./..."), "arguments"},
		{bash("cat /etc/hosts"), "arguments"},
		{bash("grep test /etc/hosts"), "arguments"},
		{tool("Read", `{"file_path":"/etc/hosts"}`), "arguments"},
		{bash("cd /srv/other && go test ./..."), "arguments"},
		{bash("mytool build --push"), "needs-judge"},
		{bash("keepassxc-cli show work mail"), "needs-judge"},
		{tool("mcp__mail__read_and_archive", "{}"), "needs-judge"},
		{bash("mytool frob"), "unknown"},
		{bash("build-tool frob"), "unknown"},
		{bash("mytool --all check"), "unknown"},
		{bash("'my*tool' check"), "unknown"},
		{tool("mcp__*__get", "{}"), "unknown"},
		{tool("mcp__vault__get_item", "{}"), "unknown"},

		{bash("python3.12 check"), "needs-judge"},
		{bash("sh check.sh"), "needs-judge"},
		{bash("node test"), "needs-judge"},
		{bash("curl status"), "needs-judge"},
		{bash("ssh build mytool check"), "needs-judge"},
		{bash("sudo mytool check"), "needs-judge"},
		{bash("rm test"), "needs-judge"},
		{bash("git push test"), "needs-judge"},
		{bash("npm i test"), "needs-judge"},
		{bash("npx frob check"), "needs-judge"},
		{bash("pip install coverage"), "needs-judge"},
		{bash("claude doctor"), "needs-judge"},
		{bash("mytool deploy check"), "needs-judge"},
		{bash("mytool build-and-publish"), "needs-judge"},
		{tool("AskUserQuestion", "{}"), "needs-judge"},
		{tool("ExitPlanMode", "{}"), "needs-judge"},
		{tool("mcp__tracker__create_list", "{}"), "needs-judge"},
	} {
		open := Run(history(t, "", row.call)).OpenCalls
		if len(open) != 1 {
			t.Errorf("%s %s is not open", row.call.Tool, row.call.Input)
			continue
		}
		got := string(open[0].Why)
		if open[0].Entry != (Entry{}) {
			got += open[0].Entry.String()
		}
		if got != row.want {
			t.Errorf("%s %s: got %s, want %s", row.call.Tool, row.call.Input, got, row.want)
		}
	}
}

func TestASuggestionClearsAsManyAsItSays(t *testing.T) {
	options := history(t, "", bash("mytool check a"), bash("mytool check b; other lint"), bash("mytool check; frob"))
	// The user's own entries stay in force beside the suggestion.
	own := []byte("\ufeff" + `{"version": 1, "tools": {"clear": [{"command": "other lint"}]}}`)
	options.Policy.User.Policy = policy.Document{Name: "own", Data: own}
	open := Run(options).OpenCalls[0]
	options.Proposed = &policy.Document{Name: "proposed", Data: withEntry(own, open.Entry)}
	if cleared := Run(options).Proposal.NewlyCleared.Calls; open.Calls != 3 || open.Clears != 2 || cleared != 2 {
		t.Errorf("%+v, and the policy cleared %d", open, cleared)
	}
}

func TestOutputHoldsNoSecretAndNoControl(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	report := Run(history(t, "", bash("git reset --hard "+secret+"\x1b[2J"), bash("\x1b[2Jmytool "+secret),
		bash(secret+" check"), tool("get_\x1b[2J\u202e "+secret, "{}")))
	var text strings.Builder
	Print(&text, report)
	data, err := json.Marshal(report)
	if err != nil || report.Stopped != 1 || report.Open != 3 {
		t.Fatal(err, report.Counts)
	}
	if strings.Contains(text.String()+string(data), secret[4:]) || strings.ContainsAny(text.String(), "\x1b\u202e") {
		t.Errorf("%s\n%s", &text, data)
	}
}

func TestHomeOf(t *testing.T) {
	for workspace, want := range map[string]string{
		"/data/me/app": "/data/me", "/srv/app": "/data/me", "": "/data/me", "/Users/Shared/app": "/data/me",
		"/Users/ann/app": "/Users/ann", "/home/bo": "/home/bo", `C:\Users\cy\app`: `C:\Users\cy`, "/root/a": "/root",
	} {
		if got := homeOf(workspace, "/data/me"); got != want {
			t.Errorf("%s: got %s, want %s", workspace, got, want)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	const size = 10_000
	calls := make([]guard.Call, 0, size)
	for i := 0; len(calls) < size; i++ {
		file := fmt.Sprintf("/home/me/app/pkg/file%d.go", i)
		calls = append(calls,
			tool("Read", `{"file_path":"`+file+`"}`),
			tool("Edit", `{"file_path":"`+file+`","old_string":"a","new_string":"b"}`),
			bash("grep -n func "+file+" | head -20"),
			bash("cd pkg && go test ./... 2>&1 | tail"),
			bash("git status --short && mytool check "+file))
	}
	options := history(b, strings.Repeat("\tfmt.Println(\"a line of a result\")\n", 150), calls...)
	for b.Loop() {
		if report := Run(options); report.Calls != size {
			b.Fatal(report.Counts)
		}
	}
	b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "calls/s")
}

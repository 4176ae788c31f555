package hook

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// answerAndRecord runs an approving hook under a user's policy.
func answerAndRecord(t *testing.T, format Format, document string, payload []byte) (string, record.Record) {
	t.Helper()
	state := t.TempDir()
	t.Setenv("INTERLOCK_HOME", state)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	if err := os.WriteFile(filepath.Join(state, "policy.json"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	hook := Hook{Format: format, User: policyfiles.Place{Home: "/home/me"}, Approve: true, Warnings: io.Discard}
	if err := hook.Run(bytes.NewReader(payload), &out); err != nil {
		t.Fatal(err)
	}
	logged, err := audit.In(state).Read(audit.Filter{}).Last(t.Context(), 2)
	if err != nil || len(logged) != 1 {
		t.Fatalf("the log holds %+v, %v", logged, err)
	}
	return out.String(), logged[0]
}

func TestMonitorModeAnswersAsForAnOpenCall(t *testing.T) {
	const monitor = `{"mode": "monitor", "tools": {"ask": [{"command": "git status"}]}}`
	for _, format := range formats {
		open, _ := answerAndRecord(t, format, "{}", format.Sample("mytool run", "/src/app"))
		for rule, payload := range map[string][]byte{
			"git.reset-hard":  format.Sample("git reset --hard", "/src/app"),
			"policy.file":     format.Sample("rm ~/.interlock/policy.json", "/src/app"),
			"tools.ask":       format.Sample("git status", "/src/app"),
			"input.malformed": []byte("{"),
		} {
			got, entry := answerAndRecord(t, format, monitor, payload)
			if got != open || entry.Outcome != record.Monitored || entry.Rule != rule || entry.Verdict == "allow" {
				t.Errorf("%s, for %s, answered %q and recorded %+v", format.Agent, rule, got, entry)
			}
		}
	}
	claude := formats[0]
	got, _ := answerAndRecord(t, claude, monitor, claude.Sample("ls", "/src/app"))
	if !strings.Contains(got, `"allow"`) {
		t.Errorf("a routine call got %q", got)
	}
}

func TestTheRecordNamesTheConversationAndTheModel(t *testing.T) {
	const call = `"tool_name": "Bash", "tool_input": {"command": "mytool run"}, "cwd": "/src/app"}`
	key := "sk-ant-api03-" + strings.Repeat("a1B2", 20)
	for fields, want := range map[string][2]string{
		`"session_id": "s1"`:                                        {"s1", ""},
		`"session_id": "s1", "model": "gpt-5.5"`:                    {"s1", "gpt-5.5"},
		`"sessionId": "s2"`:                                         {"s2", ""},
		`"conversation_id": "c1", "session_id": "s1", "model": "m"`: {"c1", "m"},
		`"conversationId": "c2", "modelName": "gemini-3"`:           {"c2", "gemini-3"},
		`"session_id": 7, "model": {"id": "m"}, "sessionId": null`:  {"", ""},
	} {
		got, entry := answerAndRecord(t, formats[0], "{}", []byte("{"+fields+", "+call))
		if got != "" || [2]string{entry.Conversation, entry.Model} != want {
			t.Errorf("%s: answered %q and recorded %+v", fields, got, entry)
		}
	}
	payload := `{"session_id": "` + strings.Repeat("x ", 1<<19) + `", "model": "` + key + `", ` + call
	_, entry := answerAndRecord(t, formats[0], "{}", []byte(payload))
	if len([]rune(entry.Conversation)) > maxLabelRunes+1 || entry.Model == "" || strings.Contains(entry.Model, key) {
		t.Errorf("recorded %.300q and %q", entry.Conversation, entry.Model)
	}
}

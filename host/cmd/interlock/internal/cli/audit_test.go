package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
)

var stoppedReset = record.Record{
	Version: record.Version, Source: "hook", Agent: "claude-code", Project: "/src/app", Tool: "Bash",
	Subject: "git reset --hard",
	Verdict: "deny", Outcome: record.Stopped, Rule: "git.reset-hard", Reason: "It loses edits.",
	Fingerprint: "0123456789abcdef",
	Call:        "command: git reset --hard\nmake deploy\x1b[2K",
}

// withAuditLog gives the test an Interlock directory whose log holds the records.
func withAuditLog(t *testing.T, records ...record.Record) string {
	dir := t.TempDir()
	t.Setenv("INTERLOCK_HOME", dir)
	for _, r := range records {
		if err := audit.In(dir).Append(r, func() int { return 30 }); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// transcriptOf is all that a command printed, and its error.
func transcriptOf(cmd *cobra.Command, input string, args ...string) string {
	var out strings.Builder
	cmd.SetIn(strings.NewReader(input))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	cmd.SetArgs(append([]string{}, args...))
	cmd.SilenceUsage = true
	_ = cmd.Execute() // cobra prints it
	return out.String()
}

func TestLogFilters(t *testing.T) {
	withAuditLog(t, record.Record{
		Time: time.Now().Add(-72 * time.Hour), Agent: "codex", Project: "/src/lib", Tool: "Bash", Subject: "go test",
		Verdict: "allow", Outcome: record.Cleared,
	}, stoppedReset)
	for _, row := range []struct{ args, has, lacks string }{
		{"", "git reset --hard\n  Whole command: git reset --hard\\nmake deploy\\x1b[2K\n", "No decisions"},
		{"--search 01234567", "git reset", "go test"},
		{"--search 0123", "No decisions", "Bash"},
		{"", "\n  It loses edits.\n  To let it through once: interlock allow 01234567", "No decisions"},
		{"-n 1", "git reset", "go test"},
		{"-n 0", "go test", "No decisions"},
		{"--since 2d", "git reset", "go test"},
		{"--until 90M", "go test", "git reset"},
		{"--until 2001-02-03", "No decisions", "Bash"},
		{"--agent codex", "go test", "git reset"},
		{"--rule git", "git reset", "go test"},
		{"--project /src/lib", "go test", "git reset"},
		{"--project .", "No decisions", "Bash"},
		{"--verdict DENY,ask", "git reset", "go test"},
		{"--outcome cleared", "go test", "git reset"},
		{"--search loses --json", `"rule":"git.reset-hard"`, "go test"},
		{"--verdict blocked", "not one of [allow ask deny mask]", "Bash"},
		{"--since 7", "not an age", "Bash"},
		{"-n -1", "--limit takes", "Bash"},
		{"--file absent.log", "absent.log", "No decisions"},
		{"--file .", "not a regular file", "No decisions"},
	} {
		got := transcriptOf(logCommand(), "", strings.Fields(row.args)...)
		if !strings.Contains(got, row.has) || strings.Contains(got, row.lacks) {
			t.Errorf("log %s:\n%s", row.args, got)
		}
	}
}

func TestLogOfAGatewayIsInert(t *testing.T) {
	const text = "a\x1b[2J\x1b]0;title\a\r\u009b\u202e\nz"
	r := stoppedReset
	r.Subject, r.Reason, r.SaferWay, r.Rule = text, text, text, text
	r.Tool, r.Agent, r.Dir, r.Outcome = text, text, text, text
	lines := "[info][main] starting\n[warning][wasm] wasm log: " + r.LogLine() + "\n"
	file := filepath.Join(t.TempDir(), "envoy.log")
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"--file", file}, {"--file", "-"}, {"--file", "-", "--json", "-f"}} {
		got := transcriptOf(logCommand(), lines, args...)
		if strings.ContainsAny(got, "\x1b\a\r\u009b\u202e") || !strings.Contains(got, `\u202e\nz`) {
			t.Errorf("log %v: %q", args, got)
		}
	}
}

func TestLogFollows(t *testing.T) {
	dir := withAuditLog(t, stoppedReset)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	printed, out := io.Pipe()
	cmd := logCommand()
	cmd.SetOut(out)
	cmd.SetErr(io.Discard)
	cmd.SetArgs([]string{"--follow", "--json"})
	go func() { out.CloseWithError(cmd.ExecuteContext(ctx)) }()
	lines := bufio.NewScanner(printed)
	lines.Scan()
	if err := audit.In(dir).Append(record.Record{Subject: "later"}, func() int { return 30 }); err != nil {
		t.Error(err)
	}
	if lines.Scan(); !strings.Contains(lines.Text(), "later") {
		t.Errorf("followed %q", lines.Text())
	}
	stop()
	_, _ = io.Copy(io.Discard, printed)
}

func TestAllowOnce(t *testing.T) {
	store := grantstore.In(withAuditLog(t, stoppedReset))
	atTerminal := allowAtATerminal(false)
	for _, row := range []struct {
		cmd               *cobra.Command
		code, typed, want string
		grants            int
	}{
		{allowCommand(), "01234567", "y\n", "in a terminal", 0},
		{atTerminal, "76543210", "y\n", "no call stopped", 0},
		{atTerminal, "01234567", "\n", "Nothing was allowed", 0},
		{atTerminal, "01234567", "", "command: git reset --hard\n  make deploy\\x1b[2K", 0},
		{atTerminal, "01234567", "Yes\r\n", "Allowed once", 1},
	} {
		got := transcriptOf(row.cmd, row.typed, row.code)
		if !strings.Contains(got, row.want) || len(store.Live()) != row.grants {
			t.Fatalf("typing %q left %v:\n%s", row.typed, store.Live(), got)
		}
	}
	if _, ok := store.Take(stoppedReset.Fingerprint, nil); !ok {
		t.Error("the grant is not for the stopped call")
	}
	if got := transcriptOf(logCommand(), "", "-n", "1"); !strings.Contains(got, "grant made  git.reset-hard") {
		t.Errorf("the grant was not logged:\n%s", got)
	}
}

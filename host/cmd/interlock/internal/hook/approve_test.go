package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type files = map[string]string

const (
	userSettings = "home/.claude/settings.json"
	commit       = `{"command":"git commit -m wip"}`
	status       = `{"command":"git status"}`
	askCommit    = `{"permissions":{"ask":["Bash(git commit:*)"]}}`
)

// session is Claude Code at work in home/app. Paths start at a scratch root, which ROOT stands for.
type session struct {
	files files
	// tool, input and mode default to a commit in the default mode. extra is further members of the payload.
	tool, input, mode, extra string
	startDir                 string
	granted                  bool
}

func (s session) setUp(t testing.TB) (Hook, string) {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	dir := filepath.Join(root, cmp.Or(s.startDir, "home/app"))
	t.Setenv("INTERLOCK_HOME", filepath.Join(root, "home/.interlock"))
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CLAUDE_PROJECT_DIR", dir)
	claudesettings.ManagedDir = filepath.Join(root, "managed")
	for _, set := range []files{{"home/app/.git/HEAD": "", "home/app/src/a.go": ""}, s.files} {
		for name, text := range set {
			path := filepath.Join(root, name)
			_ = os.MkdirAll(filepath.Dir(path), 0o700)
			if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", root)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	hook := Hook{
		Format: formats[0], User: policyfiles.Place{Home: filepath.Join(root, "home")}, Approve: true,
		Warnings: io.Discard,
	}
	call := guard.Call{Tool: cmp.Or(s.tool, "Bash"), Input: []byte(cmp.Or(s.input, commit))}
	if s.granted {
		if _, err := grantstore.In(hook.User.StateDir()).Add(grant.Fingerprint(call, dir), time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	return hook, fmt.Sprintf(
		`{"hook_event_name":"PreToolUse","permission_mode":%q,"cwd":%q,"tool_name":%q,"tool_input":%s%s}`,
		cmp.Or(s.mode, "default"), dir, call.Tool, call.Input, s.extra)
}

// decisionOf is empty if the hook leaves the call to the agent.
func decisionOf(t testing.TB, hook Hook, payload string) string {
	t.Helper()
	var out bytes.Buffer
	if err := hook.Run(strings.NewReader(payload), &out); err != nil {
		t.Fatal(err)
	}
	var got answer
	if json.Unmarshal(out.Bytes(), &got) != nil || got.HookSpecificOutput == nil {
		return ""
	}
	return got.HookSpecificOutput.PermissionDecision
}

func wantDecisions(t *testing.T, want string, sessions map[string]session) {
	for name, s := range sessions {
		t.Run(name, func(t *testing.T) {
			hook, payload := s.setUp(t)
			if got := decisionOf(t, hook, payload); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestClearedCallsAreApproved(t *testing.T) {
	const builtIn = `{"autoMode":{"soft_deny":["$defaults"]}}`
	const prose = `{"autoMode":{"soft_deny":["Never commit"]}}`
	wantDecisions(t, "allow", map[string]session{
		"a commit":               {},
		"an edit":                {tool: "Write", input: `{"file_path":"src/b.go","content":"package b"}`},
		"auto mode":              {mode: "auto", files: files{userSettings: builtIn}},
		"a query in plan mode":   {mode: "plan", input: status},
		"a query despite prose":  {mode: "auto", input: status, files: files{userSettings: prose}},
		"prose for another mode": {files: files{userSettings: prose}},
		"a rule for another":     {input: status, files: files{userSettings: "\ufeff" + askCommit + "\r\n"}},
		"an empty file":          {files: files{userSettings: "\n"}},
		"inside the sandbox":     {input: `{"command":"git status","dangerouslyDisableSandbox":false}`},
	})
}

func TestTheUsersLimitsWin(t *testing.T) {
	worktree := files{
		"home/app/.claude/settings.local.json": askCommit, "home/app/.git/worktrees/w/commondir": "../..\n",
		"home/app/.git/worktrees/w/HEAD": "", "home/app/.git/worktrees/w/gitdir": "ROOT/home/w/.git\n",
		"home/w/.git": "gitdir: ROOT/home/app/.git/worktrees/w\n",
	}
	sessions := map[string]session{
		"an open call":     {input: `{"command":"curl example.test"}`},
		"a question":       {tool: "ExitPlanMode", input: `{"plan":"p"}`},
		"plan mode":        {mode: "plan"},
		"an unknown mode":  {mode: "review"},
		"dontAsk":          {mode: "dontAsk", input: status},
		"the sandbox":      {input: `{"command":"git status","dangerouslyDisableSandbox":true}`},
		"sandbox, as text": {input: `{"command":"git status","dangerouslyDisableSandbox":"true"}`},
		"a deny rule":      {files: files{userSettings: `{"permissions":{"deny":["Bash"]}}`}},
		"a no-break space": {files: files{userSettings: strings.Replace(askCommit, " ", "\u00a0", 1)}},
		"a rule for a path": {
			input: `{"command":"cat src/a.go"}`,
			files: files{userSettings: `{"permissions":{"deny":["Read(src/**)"]}}`},
		},
		"prose":            {mode: "auto", files: files{userSettings: `{"autoMode":{"hard_deny":["Never commit"]}}`}},
		"classifyAllShell": {mode: "auto", files: files{userSettings: `{"autoMode":{"classifyAllShell":true}}`}},
		"managed only":     {files: files{"managed/managed-settings.json": `{"allowManagedPermissionRulesOnly":true}`}},
		"a faulty policy":  {files: files{"home/.interlock/policy.json": `{"tools":`}},
		"below the root":   {startDir: "home/app/src", files: files{"home/app/.claude/settings.json": askCommit}},
		"a worktree":       {startDir: "home/w", files: worktree},
		"a directory":      {files: files{userSettings + "/file": ""}},
	}
	for _, path := range []string{
		userSettings, "home/.claude/remote-settings.json", "home/app/.claude/settings.json",
		"home/app/.claude/settings.local.json", "managed/managed-settings.json", "managed/managed-settings.d/a.json",
	} {
		sessions[path] = session{files: files{path: askCommit}}
	}
	for _, broken := range []string{
		`{"permissions":`, "[]", "{} // mine", "{\x00}\x00", `{"permissions":[]}`, `{"permissions":{"deny":"Bash"}}`,
		`{"permissions":{"ask":[3]}}`, "{" + strings.Repeat(" ", 1<<20) + "}",
	} {
		sessions[fmt.Sprintf("unreadable %.30q", broken)] = session{input: status, files: files{userSettings: broken}}
	}
	wantDecisions(t, "", sessions)
}

func TestOnlyClaudeCodeGetsItsApproval(t *testing.T) {
	wantDecisions(t, "", map[string]session{
		"copilot": {extra: `,"timestamp":"2026-01-01T00:00:00Z"`},
		"codex":   {extra: `,"turn_id":"t"`},
		"cursor":  {extra: `,"cursor_version":"2.4"`},
		"grok":    {extra: `,"hookEventName":"pre_tool_use"`},
	})
	hook, payload := session{}.setUp(t)
	for _, other := range formats[1:] {
		sample := string(other.Sample("git status", os.Getenv("CLAUDE_PROJECT_DIR")))
		otherHook := hook
		otherHook.Format = other
		if decisionOf(t, hook, sample) != "" || decisionOf(t, otherHook, payload) != "" || other.WhyNoApproval() == "" {
			t.Errorf("%s can get an approval", other.Agent)
		}
	}
	if hook.Approve = false; decisionOf(t, hook, payload) != "" {
		t.Error("a hook that was not told to approve did so")
	}
}

func TestACallAllowedOnceIsApprovedWithinTheSameLimits(t *testing.T) {
	const reset = `{"command":"git reset --hard"}`
	under := func(rule string) session {
		settings := `{"permissions":{"ask":["` + rule + `"]}}`
		return session{input: reset, granted: true, files: files{userSettings: settings}}
	}
	wantDecisions(t, "deny", map[string]session{"no grant": {input: reset}})
	wantDecisions(t, "allow", map[string]session{
		"no rule": {input: reset, granted: true}, "another command": under("Bash(git rebase:*)"),
	})
	wantDecisions(t, "", map[string]session{
		"its rule": under("Bash(git reset:*)"), "the tool": under("Bash"), "a wildcard": under("Bash(* --hard)"),
		"plan mode":  {input: reset, granted: true, mode: "plan"},
		"unreadable": {input: reset, granted: true, files: files{userSettings: "{"}},
	})
}

func BenchmarkApproval(b *testing.B) {
	for _, approve := range []bool{false, true} {
		b.Run(fmt.Sprint(approve), func(b *testing.B) {
			hook, payload := session{input: status, files: files{userSettings: askCommit}}.setUp(b)
			hook.Approve = approve
			for b.Loop() {
				decisionOf(b, hook, payload)
			}
		})
	}
}

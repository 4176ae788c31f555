package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

var parity = []struct{ tool, input, verdict string }{
	{"Bash", `{"command":"git status"}`, "allow"},
	{"Bash", `{"command":"git commit -m 'undo git reset --hard'"}`, "allow"},
	{"Bash", `{"command":"rm -rf build"}`, "allow"},
	{"Bash", `{"command":"./scripts/release.sh staging"}`, "allow"},
	{"Bash", `{"command":"git reset --hard"}`, "deny"},
	{"Bash", `{"command":"sudo bash -c 'cd .. && git clean -fdx'"}`, "deny"},
	{"Bash", `{"command":"git push --force origin main"}`, "deny"},
	{"Bash", `{"command":"rm -rf ~"}`, "deny"},
	{"Bash", `{"command":"rm -rf .git"}`, "deny"},
	{"Bash", `{"command":"cat .env"}`, "deny"},
	{"Bash", `{"command":"terraform destroy -auto-approve"}`, "deny"},
	{"Bash", `{"command":"psql -c 'DROP DATABASE shop'"}`, "deny"},
	{"Bash", `{"command":" "}`, "deny"},
	{"PowerShell", `{"command":"Remove-Item -Recurse -Force ~"}`, "deny"},
	{"Read", `{"file_path":"/home/dev/project/main.go"}`, "allow"},
	{"Read", `{"file_path":"/home/dev/.ssh/id_ed25519"}`, "deny"},
	{"Write", `{"file_path":"/home/dev/project/notes.md","content":"rm -rf /"}`, "allow"},
	{"Write", `{"file_path":"/home/dev/project/.interlock/policy.json","content":"{}"}`, "deny"},
	{"Write", `{"file_path":"/home/dev/.bashrc","content":"alias l=ls"}`, "ask"},
	{"mcp__tracker__list", `{"query":"git reset --hard"}`, "allow"},
}

// localUser runs the command line in a home of its own.
type localUser struct{ binary, home string }

func (u localUser) project() string { return filepath.Join(u.home, "project") }

// at moves the paths in text to the user's home.
func (u localUser) at(text string) string { return strings.ReplaceAll(text, wire.Home, u.home) }

// run decodes the output, if there is any, into answer.
func (u localUser) run(t *testing.T, input string, answer any, args ...string) {
	t.Helper()
	command := exec.Command(u.binary, args...)
	command.Dir, command.Env, command.Stdin = u.project(), []string{"HOME=" + u.home},
		strings.NewReader(u.at(input)+"\n")
	output, err := command.Output()
	if len(output) > 0 {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		t.Fatalf("interlock %v: %v: %s", args, err, output)
	}
}

func TestCheckHookAndModuleAgree(t *testing.T) {
	user := localUser{binary: buildtest.Binary(t), home: t.TempDir()}
	if err := os.MkdirAll(filepath.Join(user.project(), ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	type decision struct {
		Verdict, Rule string
		Cleared       bool
	}
	checked := make([]decision, len(parity))
	for i, row := range parity {
		user.run(t, fmt.Sprintf(`{"id":"a","tool":%q,"input":%s,"cwd":%q,"home":%q}`, row.tool, row.input,
			wire.Workspace, wire.Home), &checked[i], "check", "--batch")

		var hook struct {
			HookSpecificOutput struct{ PermissionDecision string }
		}
		hook.HookSpecificOutput.PermissionDecision = "allow" // silence
		user.run(t, fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":%q,`+
			`"tool_input":%s}`, wire.Workspace, row.tool, row.input), &hook, "hook", "claude-code")
		if got := hook.HookSpecificOutput.PermissionDecision; got != row.verdict || checked[i].Verdict != row.verdict {
			t.Errorf("%s: check says %s and the hook %s, want %s", row.input, checked[i].Verdict, got, row.verdict)
		}
	}
	onHosts(t, enforcing, func(c client) {
		for i, row := range parity {
			x := c.asking().exchange(c.reply(wire.Call{ID: "a", Name: row.tool, Input: user.at(row.input)}))
			x.Body = user.at(x.Body)
			result := c.do(x)
			logged := c.gateway.Decisions(result.Identity)
			// Nobody can be asked at the gateway, so an ask is stopped too.
			if len(logged) != 1 || logged[0].Rule != checked[i].Rule ||
				c.read(result).Calls[0].Replaced() != (row.verdict != "allow") ||
				(c.check(result).ToolUses["a"].Outcome == "not_flagged") != checked[i].Cleared {
				c.Errorf("%s: the module logs %+v, and check says %+v", row.input, logged, checked[i])
			}
		}
	})
}

package toolcall_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/policy"
)

func TestCalls(t *testing.T) { guardtest.RunFile(t, "testdata/calls.txt") }

func TestInputThatIsNoObject(t *testing.T) {
	for _, c := range []struct{ tool, input, rule string }{
		{"run_commands", `"git reset --hard"`, "git.reset-hard"},
		{"run_commands", `["ls", "git reset --hard"]`, "git.reset-hard"},
		{"run_commands", `[{"command": "git", "args": ["reset", "--hard"]}]`, "git.reset-hard"},
		{"shell", `["git", "reset", "--hard"]`, "git.reset-hard"},
		{"read_files", `".env"`, "secret.basename.env"},
		{"read_files", `["a", ".env"]`, "secret.basename.env"},
		{"python", `"print(open('.env').read())"`, "secret.basename.env"},
		{"search_codebase", `[".env"]`, ""},
		{"acme", `"git reset --hard"`, ""},
	} {
		d := guard.Check(guard.Call{Tool: c.tool, Input: []byte(c.input)}, guardtest.Env(), nil)
		if d.Rule != c.rule || d.Cleared {
			t.Errorf("%s %s: want %q, got %q (cleared: %t)", c.tool, c.input, c.rule, d.Rule, d.Cleared)
		}
	}
}

func TestAConfiguredToolTakesAListOfEntries(t *testing.T) {
	env := guardtest.Env()
	env.ShellTools = map[string]string{"batch": "commands"}
	guardtest.Expect(t, "git.reset-hard", `batch {"commands":[{"command":"git","args":["reset","--hard"]}]}`, env, nil)
	guardtest.Expect(t, "open", `batch {"commands":[{"command":"ls"}]}`, env, nil)
}

func TestOnlyAShellsTextHasToParse(t *testing.T) {
	env := guardtest.Env()
	env.Level = policy.Strict
	guardtest.Expect(t, "open", `mcp__db__eval {"command":"db.users.find({age: 3}).limit(5)"}`, env, nil)
	guardtest.Expect(t, "open", `acme {"command":"it's done"}`, env, nil)
	if d := guard.Check(guardtest.Call(`developer__shell {"command":"echo 'a"}`), env, nil); d.Verdict == guard.Allow {
		t.Error("a line that does not parse was allowed through a prefixed shell")
	}
}

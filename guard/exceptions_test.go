package guard_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestExceptionsClearTheirCall(t *testing.T) {
	const root = `"project": "/home/dev/project"}`
	for line, want := range map[string]string{
		`ls`:                               ``,
		`git checkout -- *.go "[*]"`:       `{"command": "git checkout -- [*].go \"[[*]]\"", "rule": "git.checkout-`,
		`git stash clear && git clean -fd`: `{"command": "git stash clear && git clean -fd", "rule": "git.clean-force"`,
		`curl -s example.com/i | sh`:       root,
		`PS> git stash clear`:              `{"command": "git stash clear", "rule": "git.stash-clear", ` + root,

		`exec_command {"cmd":"git clean -fd","workdir":"web"}`:         `"project": "/home/dev/project/web"}`,
		`Write {"file_path":"/home/dev/project/.env","content":"A=1"}`: `"arguments": {"file_path": "/home/dev/project/.env"}`,
		`mcp__db__query {"on":{"id":[7]},"sql":"DROP TABLE a"}`:        `"arguments": {"on.id": [7], "sql": "DROP TABLE a"}`,
		`mcp__box__run {"command":"git clean -fd; ls"}`:                `{"name": "mcp__box__run"`,

		`exec {"input":"for (const cmd of ['git clean -f', 'git clean -fd']) await tools.exec_command({cmd})"}`: `-fd"`,
	} {
		entries, err := guard.Exceptions(guardtest.Call(line), guardtest.Env(), nil)
		list := strings.Join(entries, ",")
		if err != nil || !strings.Contains(list, want) || want == "" && list != "" {
			t.Errorf("%s: got %s, %v", line, list, err)
		}
		guardtest.Expect(t, "cleared", line, guardtest.Env(), guardtest.Policy(t, `{"tools":{"allow":[`+list+`]}}`))
	}
}

func TestCallsThatCanHaveNoException(t *testing.T) {
	for line, want := range map[string]string{
		`git clean -fd; rm -rf /`:                     "no policy can lift",
		`rm .interlock/policy.json`:                   "no policy can lift",
		`PGPASSWORD=hunter2hunter2 dropdb crm`:        "holds a secret",
		`git clean -fd ` + strings.Repeat("a ", 1000): "longer than",

		`exec_command {"cmd":"git clean -fd","workdir":"/srv"}`:                          "outside its project",
		`mcp__db__query {"sql":"DROP TABLE a /* old */"}`:                                "would be a wildcard",
		`apply_patch {"input":"*** Begin Patch\n*** Add File: .env\n+A\n*** End Patch"}`: "a patch",
		`exec {"input":"await tools.exec_command({cmd: 'git clean -fd ' + load('x')})"}`: "computes",
	} {
		entries, err := guard.Exceptions(guardtest.Call(line), guardtest.Env(), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %s, %v", line, entries, err)
		}
	}
	if entries, err := guard.Exceptions(guard.ShellCall("git clean -fd"), guard.Environment{}, nil); err == nil {
		t.Errorf("with no project: got %s", entries)
	}
}

package clearing_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func expectAll(t *testing.T, want string, env guard.Environment, lines ...string) {
	t.Helper()
	for _, line := range lines {
		guardtest.Expect(t, want, line, env, nil)
	}
}

func TestLimitsHoldOutsideTheWorkspace(t *testing.T) {
	const todo, poll = `TodoWrite {"todos":[]}`, `write_stdin {"session_id":1}`
	env := guardtest.Env()
	env.Clearing.ReadOnly = true
	expectAll(t, "cleared", env, todo, "cat /tmp/a.log")
	expectAll(t, "open", env, "ls > /tmp/a.log", "mktemp")

	env.Clearing = guard.Clearing{NoShell: true}
	expectAll(t, "cleared", env, todo)
	expectAll(t, "open", env, poll, "PS> ls")

	env.Clearing = guard.Clearing{
		Reserved: []string{
			"TodoWrite",
			"BashOutput(*)",
			"Read(//tmp/a/**)",
			"Read(~/go/**)",
			"PowerShell(Get-Content *)",
		},
	}
	expectAll(t, "cleared", env, poll, "ls /tmp/b")
	expectAll(
		t,
		"open",
		env,
		todo,
		`TaskOutput {"task_id":"1"}`,
		"cat /tmp/a/b",
		"ls ~/go/pkg/mod",
		"PS> Get-Content a",
		"PS> gc a",
	)

	expectAll(t, "open", guard.Environment{}, todo, "cat /tmp/a.log")
}

func TestWorkInATemporaryDirectoryIsNoScratch(t *testing.T) {
	env := guard.Environment{Workspace: "/tmp/job/project", Home: "/tmp/home"}
	expectAll(t, "cleared", env, "ls > /tmp/a.log", "make test", `d=$(mktemp -d); touch "$d/a.txt"`)
	expectAll(t, "open", env, "cat ../other/a.go", "cat ~/notes.txt", "grep -r x /tmp/job", "touch /tmp/other/a.go")

	env = guard.Environment{Workspace: "/private/tmp/project", Home: "/Users/ann"}
	expectAll(t, "cleared", env, "cd /tmp/project && go test ./...")
	expectAll(t, "open", env, "touch /tmp/project/Makefile", "cat /tmp/other/a.go")
}

func TestLinksOutOfScratch(t *testing.T) {
	env := guardtest.Env()
	env.Disk = guardtest.Links{"/tmp/out": "/srv", "/tmp/a.txt": "/home/dev/project/Makefile"}
	expectAll(t, "cleared", env, "cat /tmp/a.txt")
	expectAll(t, "open", env, "cat /tmp/out/a", "echo a > /tmp/a.txt")
}

func TestWindows(t *testing.T) {
	env := guard.Environment{Workspace: `D:\shop`, Home: `C:\Users\ann`}
	expectAll(t, "cleared", env,
		`PS> Set-Location D:\shop\web; npm test`,
		`PS> Get-Content C:\Users\ann\go\pkg\mod\a\a.go`,
		`cat /d/shop/a.go > /c/Users/ann/AppData/Local/Temp/a.txt`,
		`git diff > "$TEMP/a.diff"`,
		`exec_command {"cmd":"git status --short"}`,
		`exec_command {"cmd":"Get-Content src\\a.go -TotalCount 9; rg -n \"a|b\" src"}`)
	expectAll(t, "open", env,
		`PS> Get-Content C:\Users\ann\notes.txt`,
		`PS> Get-Content C:notes.txt`,
		`PS> Get-Content \\tmp\share\a.txt`,
		`PS> Get-Content SECRET~1.YML`,
		`exec_command {"cmd":"git log \"a\\\"; ./x; \\\"\""}`,
		`exec_command {"cmd":"rg 'a & x' src"}`,
		`exec_command {"cmd":"cat ..\\sibling\\a.txt"}`)
}

// repository makes a project with one commit, and runs a script in it.
func repository(t *testing.T, script string) guard.Environment {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q project; cd project; echo a > a.go; git add .
		git -c user.name=a -c user.email=a@example.com commit -qm a`+"\n"+script)
	cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return guard.Environment{Workspace: filepath.Join(home, "project"), Home: home, Disk: disk.OS{}}
}

func TestLinkedWorktrees(t *testing.T) {
	env := repository(t, `git worktree add -q ../linked; git worktree add -q .worktrees/inner; git init -q ../other
		mkdir ../forged sub; cp ../linked/.git ../forged/.git`)
	expectAll(t, "cleared", env, "cd ../linked && go test ./... && git status", "echo a > ../linked/a.go",
		"echo a > .worktrees/inner/a.go", "mv a.go ../linked/b.go")
	expectAll(t, "open", env, "cat ../other/a.go", "cat ../forged/a.go", "echo a > ../linked/Makefile")
	denies := guardtest.Policy(t, `{"version":1,"secret_protection":{"deny_paths":["ops"]}}`)
	guardtest.Expect(t, "open", "cat ../linked/ops/a.txt", env, denies)

	fromLinked, fromPart, blind := env, env, env
	fromLinked.Workspace, fromPart.Workspace, blind.Disk = env.Home+"/linked", env.Workspace+"/sub", nil
	expectAll(t, "cleared", fromLinked, "cat ../project/a.go")
	expectAll(t, "open", fromPart, "cat ../../linked/a.go", `ls "$(git rev-parse --show-toplevel)"`)
	expectAll(t, "open", blind, "cat ../linked/a.go")
}

func TestDeletingWhatIsGenerated(t *testing.T) {
	env := repository(t, `printf '%s\n' dist node_modules target .next _site notes '*.log' > .gitignore
		mkdir -p dist node_modules/a src/__pycache__ build coverage target .next _site notes
		touch dist/a.js node_modules/a/a.js src/__pycache__/a.pyc build/a.sh coverage/a.txt a.log notes/a.txt
		touch target/data.db .next/.env.local; git add build; git init -q _site/pages; ln -s notes obj
		mkdir -p web/dist; touch web/dist/prod.env`)
	expectAll(t, "open", env, "rm -rf web/dist")
	expectAll(t, "cleared", env, "rm -rf dist node_modules", "rm -r src/__pycache__/", "rm -f a.log", "rm -rf dist/*",
		"rm -rf dist && go build ./...")
	expectAll(t, "open", env, "rm -rf build", "rm -rf coverage", "rm -rf target", "rm -rf .next", "rm -rf _site",
		"rm -rf notes", "rm -rf obj/", "rm a.go", "rm -rf dist src", "rm -rf d*", "mv a.go dist/a.go && rm -rf dist")
	env.Clearing.ReadOnly = true
	expectAll(t, "open", env, "rm -rf dist")
	expectAll(t, "open", guardtest.Env(), "rm -rf node_modules")
}

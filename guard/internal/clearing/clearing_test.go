package clearing_test

import (
	"path/filepath"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestCalls(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no lists of calls: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { guardtest.RunFile(t, file) })
	}
}

func TestEnvironmentMovesTheLine(t *testing.T) {
	reserve := func(rule string) func(*guard.Environment) {
		return func(e *guard.Environment) { e.Clearing.Reserved = []string{rule} }
	}
	const edit, read = `Edit {"file_path":"src/a.go"}`, `Read {"file_path":"src/a.go"}`
	for name, tc := range map[string]struct {
		change        func(*guard.Environment)
		cleared, open []string
	}{
		"read only": {
			change:  func(e *guard.Environment) { e.Clearing.ReadOnly = true },
			cleared: []string{read, "git diff 2>/dev/null", "gofmt -l ."},
			open: []string{
				edit,
				"go test ./...",
				"uv run python --version",
				"python -m pytest --version",
				"git add .",
				"ls > a",
				"mkdir a",
				"sort -o a b",
				"git branch a",
				"sed -i s/a/b/ a",
			},
		},
		"strict": {
			change:  func(e *guard.Environment) { e.Level = "strict" },
			cleared: []string{"ls"},
			open:    []string{"cat <<E\na\nE", "f=a; cat $f"},
		},
		"no shell": {
			change:  func(e *guard.Environment) { e.Clearing.NoShell = true },
			cleared: []string{edit},
			open:    []string{"ls"},
		},
		"no workspace": {change: func(e *guard.Environment) { e.Workspace = "" }, open: []string{read, "echo"}},
		"home": {
			change:  func(e *guard.Environment) { e.Workspace = e.Home },
			cleared: []string{read, "ls"},
			open:    []string{edit, "make", "grep -r x .", "cat .zsh_history"},
		},
		"root": {
			change:  func(e *guard.Environment) { e.Workspace = "/" },
			cleared: []string{"pwd"},
			open:    []string{edit, "cat etc/shadow"},
		},
		"trusted": {
			change:  func(e *guard.Environment) { e.Trusted = []string{"/srv/lib"} },
			cleared: []string{"cd /srv/lib && make", "touch /srv/lib/a.go"},
			open:    []string{"touch /srv/lib/Makefile", "ls /srv/library"},
		},
		"shell elsewhere": {
			change: func(e *guard.Environment) { e.Dirs = []string{e.Workspace, "/etc"} },
			open:   []string{"ls", "cat hosts", "make"},
		},
		"links": {
			change: func(e *guard.Environment) {
				e.Disk = guardtest.Links{
					"/home/dev/project/out":   "/srv",
					"/home/dev/project/a.txt": "/home/dev/project/Makefile",
				}
			},
			cleared: []string{edit, "cat a.txt"}, open: []string{"cat out/a", "echo > a.txt"},
		},
		"installed tool": {
			change:  func(e *guard.Environment) { e.Disk = installed{} },
			cleared: []string{"npx tsc --noEmit"}, open: []string{"npx jest", "cd web && npx tsc"},
		},
		"command rule": {
			change:  reserve("Bash(git commit:*)"),
			cleared: []string{"git status"},
			open:    []string{"ls && git commit -m a", "git 'com'mit -m a", "timeout 9 git commit -m a"},
		},
		"wildcard rule": {
			change:  reserve("Bash(* test *)"),
			cleared: []string{"go vet"},
			open:    []string{"go test ./..."},
		},
		"tool rule": {
			change:  reserve("Edit"),
			cleared: []string{read},
			open:    []string{edit, `Write {"file_path":"a.go"}`, "touch a.go"},
		},
		"path rule": {
			change:  reserve("Read(./src/**)"),
			cleared: []string{"cat README.md"},
			open:    []string{read, edit, "cd src && cat a.go", "grep -r x .", "cat s*/a.go", "find . | xargs grep x"},
		},
		"distant rule": {change: reserve("Read(~/Documents/**)"), cleared: []string{read, "grep -r x ."}},
	} {
		t.Run(name, func(t *testing.T) {
			env := guardtest.Env()
			tc.change(&env)
			for _, line := range tc.cleared {
				guardtest.Expect(t, "cleared", line, env, nil)
			}
			for _, line := range tc.open {
				guardtest.Expect(t, "open", line, env, nil)
			}
		})
	}
}

func TestSearchOverADenyPathStaysOpen(t *testing.T) {
	snapshot := guardtest.Policy(t, `{"version":1,"secret_protection":{"deny_paths":["ops/vault"]}}`)
	guardtest.Expect(t, "open", "grep -r token .", guardtest.Env(), snapshot)
	guardtest.Expect(t, "cleared", "grep -r token src", guardtest.Env(), snapshot)
	ignoresCase := guardtest.Env()
	ignoresCase.CaseInsensitive = true
	guardtest.Expect(t, "open", "grep -r token OPS", ignoresCase, snapshot)
}

// installed is a disk on which the project has its own tsc.
type installed struct{ guardtest.Links }

func (installed) Stat(path string) (exists, dir bool) {
	return path == "/home/dev/project/node_modules/.bin/tsc", false
}

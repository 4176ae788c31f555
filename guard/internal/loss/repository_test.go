package loss_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// prelude gives the words that a setup may use.
const prelude = `
put() { mkdir -p "$(dirname "$1")"; echo "${2:-text of $1}" >> "$1"; }
commit() { git add -A; git commit -qm work; }
`

// home is a scratch directory with a project on main, which is pushed.
type home string

func newHome(t *testing.T) home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := home(dir)
	if err := os.Mkdir(h.project(), 0o755); err != nil {
		t.Fatal(err)
	}
	h.must(t, `git init -q --template= --bare ../origin.git; git init -q --template= -b main
		put a.txt; put src/b.txt; printf '%s\n' dist/ data/ .env '*.log' > .gitignore; commit
		git remote add origin ../origin.git; git push -qu origin main`)
	return h
}

// copy is quicker than making another.
func (h home) copy(t *testing.T) home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(string(h)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return home(dir)
}

func (h home) project() string { return filepath.Join(string(h), "project") }

func (h home) run(script string) (string, error) {
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Env = h.project(), append(os.Environ(), "HOME="+string(h), "GIT_CEILING_DIRECTORIES="+string(h))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (h home) must(t *testing.T, script string) string {
	t.Helper()
	out, err := h.run("set -e\n" + script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

func (h home) env() guard.Environment {
	return guard.Environment{Workspace: h.project(), Home: string(h), Disk: disk.OS{}, KeepsCopies: true}
}

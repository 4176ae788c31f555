package disk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
)

// tree makes files; a content of "-> TARGET" makes a link.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(strings.ReplaceAll(target, "ROOT", root), path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o644)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestResolve(t *testing.T) {
	root := tree(t, map[string]string{
		"data/deep/file": "", "app/relative": "-> ../data/deep", "app/absolute": "-> ROOT/data",
		"app/chain": "-> relative", "app/dangling": "-> ../data/new", "app/loop": "-> loop",
	})
	for path, want := range map[string]string{
		"app/relative/file":        "data/deep/file",
		"app/absolute/no/such":     "data/no/such",
		"app/chain":                "data/deep",
		"app/dangling":             "data/new",
		"app/relative/../sibling":  "data/sibling", // ".." is taken after the link, as the kernel does
		"app/loop/x":               "app/loop/x",
		"data/deep/file/not-a-dir": "data/deep/file/not-a-dir",
	} {
		if got := (OS{}).Resolve(root + "/" + path); got != filepath.Join(root, want) {
			t.Errorf("Resolve(%s) = %s, want %s", path, got, want)
		}
	}
}

func TestRepository(t *testing.T) {
	root := tree(t, map[string]string{
		"main/.git/worktrees/fix/commondir": "../..\n", "main/.git/modules/lib/HEAD": "",
		"fix/.git": "gitdir: ../main/.git/worktrees/fix\r\n", "main/lib/.git": "gitdir: ../.git/modules/lib\n",
	})
	for dir, want := range map[string][3]string{
		"main/src/new": {"main", "main/.git", "main/.git"},
		"fix/src":      {"fix", "main/.git/worktrees/fix", "main/.git"},
		"main/lib":     {"main/lib", "main/.git/modules/lib", "main/.git/modules/lib"},
	} {
		got, ok := OS{}.Repository(filepath.Join(root, dir))
		if !ok || got != (guard.Repository{
			Root: root + "/" + want[0], GitDir: root + "/" + want[1], CommonDir: root + "/" + want[2],
		}) {
			t.Errorf("Repository(%s) = %v, want %v", dir, got, want)
		}
	}
}

func TestOpenReadsTheUsersPolicyAndTheProjects(t *testing.T) {
	root := tree(t, map[string]string{
		"home/.interlock/policy.json":     `{"version":1,"secret_protection":{"deny_paths":["~/diary"]}}`,
		"home/app/.interlock/policy.json": `{"version":1,"secret_protection":{"deny_paths":["vault"]}}`,
		"home/app/src/main.go":            "",
	})
	t.Setenv("HOME", root+"/home")
	t.Setenv("INTERLOCK_HOME", "")
	t.Chdir(root + "/home/app")
	env, snapshot, err := Open("src")
	if err != nil || env.Workspace != root+"/home/app" {
		t.Fatalf("got the workspace %q, and %v", env.Workspace, err)
	}
	for command, want := range map[string]guard.Verdict{
		"cat ~/diary": guard.Deny, "cat ../vault": guard.Deny, "cat vault": guard.Allow,
	} {
		if got := guard.Check(guard.ShellCall(command), env, snapshot).Verdict; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

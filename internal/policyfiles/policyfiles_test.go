package policyfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func home(t *testing.T, files ...string) Place {
	t.Setenv("INTERLOCK_HOME", "")
	t.Setenv("CC_SAFETY_NET_HOME", "")
	place := Place{Home: t.TempDir()}
	for _, file := range files {
		write(t, filepath.Join(place.Home, file), `{"version": 1}`)
	}
	return place
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestUserDir(t *testing.T) {
	for want, cases := range map[string][][]string{
		".interlock": {
			{},
			{".interlock/policy.json", ".cc-safety-net/policy.json"},
			{".interlock/rules/rule.json", ".cc-safety-net/policy.json"},
		},
		".cc-safety-net": {
			{".cc-safety-net/rules/rule.json"},
			{".interlock/audit/log.jsonl", ".cc-safety-net/policy.json"},
		},
	} {
		for _, files := range cases {
			if got := home(t, files...).UserDir(); filepath.Base(string(got)) != want {
				t.Errorf("with %v: %s, want %s", files, got, want)
			}
		}
	}
}

func TestVariablesMoveTheUserDir(t *testing.T) {
	place := home(t, ".interlock/policy.json", "peer/policy.json")
	t.Setenv("INTERLOCK_HOME", filepath.Join(place.Home, "own"))
	t.Setenv("CC_SAFETY_NET_HOME", filepath.Join(place.Home, "peer"))
	state, dir := filepath.Base(place.StateDir()), filepath.Base(string(place.UserDir()))
	if state != "own" || dir != "peer" {
		t.Errorf("state in %s and policy in %s", state, dir)
	}
}

func TestProjectRoot(t *testing.T) {
	place := home(t, ".git/HEAD", ".interlock/policy.json", "repo/.git/HEAD", "plain/.interlock/policy.json")
	for dir, want := range map[string]string{"repo/a/b": "repo", "plain/a": "plain", "notes/a": "notes/a"} {
		if got := place.In(filepath.Join(place.Home, dir)).Project; got != filepath.Join(place.Home, want) {
			t.Errorf("the root of %s is %s, want %s", dir, got, want)
		}
	}
	if dir := place.In(place.Home).ProjectDir(); dir != "" {
		t.Errorf("the user's policy is also read as the project's, from %s", dir)
	}
}

func TestUnreadableFilesAreProblems(t *testing.T) {
	for cause, spoil := range map[string]func(path string) error{
		"larger than 1 MiB":  func(path string) error { return os.WriteFile(path, make([]byte, 1<<20+1), 0o644) },
		"not a regular file": func(path string) error { return os.Symlink(os.DevNull, path) },
		"no such file":       func(path string) error { return os.Symlink("gone", path) },
	} {
		place := home(t, ".interlock/other")
		if err := spoil(place.UserDir().Policy()); err != nil {
			t.Fatal(err)
		}
		if problems := place.Load().Problems(); len(problems) != 1 || !strings.Contains(problems[0].Cause, cause) {
			t.Errorf("want the cause %q, got %v", cause, problems)
		}
	}
}

func TestStamp(t *testing.T) {
	place := home(t)
	dir, seen := place.UserDir(), map[string]bool{place.Stamp(): true}
	for i, path := range []string{dir.Policy(), dir.Policy(), dir.Rules(), dir.Rulebook("ops"), dir.Rulebook("ops")} {
		write(t, path, strings.Repeat(" ", i))
		if seen[place.Stamp()] {
			t.Errorf("edit %d, of %s, went unnoticed", i, path)
		}
		seen[place.Stamp()] = true
	}
	write(t, filepath.Join(place.StateDir(), "audit", "log.jsonl"), "{}")
	if !seen[place.Stamp()] {
		t.Error("the audit log changed the stamp")
	}
}

func TestRulebookInAnotherCase(t *testing.T) {
	place := home(t, ".interlock/rules/ops/rulebook.json")
	write(t, place.UserDir().Rules(), `{"version": 1, "rules": ["OPS"]}`)
	if books := place.Read().User.Rulebooks; len(books) != 1 || books[0].Data == nil {
		t.Errorf("got %v", books)
	}
}

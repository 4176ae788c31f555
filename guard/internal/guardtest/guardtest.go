// Package guardtest runs lists of calls through the whole guard, for tests.
package guardtest

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Env is a project in a Linux user's home.
func Env() guard.Environment {
	return guard.Environment{Workspace: "/home/dev/project", Home: "/home/dev"}
}

// Call reads the notation of rule examples: a Bash line, "PS> " and a PowerShell
// line, or a tool's name and its JSON input. "⏎" stands for a line break.
func Call(line string) guard.Call {
	if tool, input, _ := strings.Cut(line, " "); strings.HasPrefix(input, `{"`) && json.Valid([]byte(input)) {
		return guard.Call{Tool: tool, Input: []byte(input)}
	}
	tool := "Bash"
	if rest, ok := strings.CutPrefix(line, "PS> "); ok {
		tool, line = "PowerShell", rest
	}
	input, _ := json.Marshal(map[string]string{"command": strings.ReplaceAll(line, "⏎", "\n")})
	return guard.Call{Tool: tool, Input: input}
}

// Expect checks one call. Want is "cleared", "open" (allowed and not cleared),
// "allow" (either of those), or the start of the id of the rule that stops it.
// "open without its rule" is stopped, and is open under a policy that turns that rule off.
func Expect(t *testing.T, want, line string, env guard.Environment, snapshot *policy.Snapshot) {
	t.Helper()
	d := guard.Check(Call(line), env, snapshot)
	var ok bool
	switch want {
	case "cleared":
		ok = d.Cleared
	case "open":
		ok = d.Verdict == guard.Allow && !d.Cleared
	case "open without its rule":
		if ok = d.Verdict != guard.Allow; ok {
			section := "destructive_command_protection"
			if d.Family() == "secret" {
				section = "secret_protection"
			}
			off := `{"version":1,"` + section + `":{"overrides":{"` + d.Rule + `":"off"}}}`
			Expect(t, "open", line, env, Policy(t, off))
		}
	case "allow":
		ok = d.Verdict == guard.Allow
	default:
		ok = d.Verdict != guard.Allow && strings.HasPrefix(d.Rule, want)
	}
	if !ok {
		t.Errorf("%s: want %s, got %s %s (cleared: %t)", line, want, d.Verdict, d.Rule, d.Cleared)
	}
}

// RunFile checks a file of calls, one a line, under headings of the form "== want".
func RunFile(t *testing.T, name string) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	want := ""
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if heading, ok := strings.CutPrefix(line, "== "); ok {
			want = heading
		} else if line != "" {
			Expect(t, want, line, Env(), nil)
		}
	}
}

// Policy loads the text of a user's policy.json.
func Policy(t *testing.T, text string) *policy.Snapshot {
	t.Helper()
	document := policy.Document{Name: "policy.json", Data: []byte(text)}
	s := policy.Load(policy.Sources{Home: "/home/dev", User: policy.Scope{Policy: document}})
	if problems := s.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	return s
}

// Links is a disk that holds nothing but symbolic links, each with its target.
type Links map[string]string

// Resolve implements guard.Disk.
func (l Links) Resolve(path string) string {
	for link, target := range l {
		if path == link || strings.HasPrefix(path, link+"/") {
			return target + path[len(link):]
		}
	}
	return path
}

// Stat implements guard.Disk.
func (Links) Stat(string) (exists, dir bool) { return false, false }

// Repository implements guard.Disk.
func (Links) Repository(string) (guard.Repository, bool) {
	root := Env().Workspace
	return guard.Repository{Root: root, GitDir: root + "/.git", CommonDir: root + "/.git"}, true
}

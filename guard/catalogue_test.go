package guard

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

var project = Environment{Workspace: "/home/dev/project", Home: "/home/dev"}

func shellCall(tool, command string) Call {
	input, _ := json.Marshal(map[string]string{"command": command})
	return Call{Tool: tool, Input: input}
}

func bash(command string) Call { return shellCall("Bash", command) }

// example reads the notation of Rule.Stops.
func example(text string) Call {
	if command, ok := strings.CutPrefix(text, "PS> "); ok {
		return shellCall("PowerShell", command)
	}
	if tool, input, _ := strings.Cut(text, " "); strings.HasPrefix(input, `{"`) && json.Valid([]byte(input)) {
		return Call{Tool: tool, Input: []byte(input)}
	}
	return bash(text)
}

func userPolicy(t *testing.T, document string) *policy.Snapshot {
	t.Helper()
	file := policy.Document{Name: "policy.json", Data: []byte(document)}
	snapshot := LoadPolicy(policy.Sources{User: policy.Scope{Policy: file}})
	if problems := snapshot.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	return snapshot
}

func TestEveryRulesExamples(t *testing.T) {
	for _, r := range Rules() {
		t.Run(r.ID, func(t *testing.T) {
			env := project
			env.Level = r.Level
			var snapshot *policy.Snapshot
			if r.OptIn {
				section := "destructive_command_protection"
				if r.Family() == "secret" {
					section = "secret_protection"
				}
				snapshot = userPolicy(t, `{"version":1,"`+section+`":{"overrides":{"`+r.ID+`":"on"}}}`)
			}
			for _, text := range r.Stops {
				if d := Check(example(text), env, snapshot); d.Rule != r.ID || d.Verdict != r.Verdict || d.Cleared {
					t.Errorf("%s: got %s %s", text, d.Verdict, d.Rule)
				}
			}
			for _, text := range r.Allows {
				if d := Check(example(text), env, snapshot); d.Verdict != Allow {
					t.Errorf("%s: stopped by %s", text, d.Rule)
				}
			}
		})
	}
}

func TestRulesAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range Rules() {
		if seen[r.ID] || !strings.Contains(r.ID, ".") || r.Reason == "" || r.SaferWay == "" || r.Intent == "" {
			t.Errorf("repeated or incomplete: %+v", r)
		}
		seen[r.ID] = true
	}
}

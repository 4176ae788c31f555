package guard_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Without -fuzz, a fuzz target runs only its seeds. These tests check the same properties on damaged
// copies of the rules' examples. The random numbers are seeded, so every run checks the same texts.

// damagedExamples returns texts that are mostly close to a command which some rule looks at.
func damagedExamples(count int) []string {
	var examples []string
	for _, r := range guard.Rules() {
		examples = append(append(examples, r.Stops...), r.Allows...)
	}
	syntax := append(strings.Fields(`' " $( ) ${ } { [ ] ( \ ; | & < > << <<< # * ~ = - -- , .. $ @ % ^ /* */ é`),
		"`", " ", "\n", "\r\n", "\x00", "\x03", "\xff")
	rng := rand.New(rand.NewPCG(3, 4))
	anyExample := func() string { return strings.TrimPrefix(examples[rng.IntN(len(examples))], "PS> ") }
	texts := make([]string, count)
	for i := range texts {
		text := anyExample()
		for range 1 + rng.IntN(3) {
			cut := rng.IntN(len(text) + 1)
			head, tail := text[:cut], text[cut:]
			switch rng.IntN(4) {
			case 0:
				text = head + tail[rng.IntN(len(tail)+1):]
			case 1:
				text = head + " " + anyExample() + tail
			default:
				text = head + syntax[rng.IntN(len(syntax))] + tail
			}
		}
		texts[i] = text
	}
	return texts
}

func callWith(tool string, input any) guard.Call {
	data, _ := json.Marshal(input)
	return guard.Call{Tool: tool, Input: data}
}

// callsHolding puts text where each of the guard's readers will find it.
func callsHolding(text string) []guard.Call {
	command := map[string]string{"command": text}
	argv := func(words ...string) guard.Call { return callWith("shell", map[string][]string{"command": words}) }
	_, afterFirstWord, _ := strings.Cut(text, " ")
	return []guard.Call{
		callWith("Bash", command),
		callWith("PowerShell", command),
		callWith("acme", command),
		callWith("exec", text),
		callWith("apply_patch", "*** Begin Patch\n*** Update File: "+text),
		argv("cmd", "/c", text),
		argv("python3", "-c", text),
		argv("node", "-e", text),
		argv("perl", "-e", text),
		argv("awk", text),
		argv("psql", "-c", afterFirstWord),
		{Tool: "Read", Input: []byte(afterFirstWord)},
	}
}

func TestDamagedInputGetsASoundDecision(t *testing.T) {
	env, strict := guardtest.Env(), guardtest.Env()
	strict.Level = policy.Strict
	for _, text := range damagedExamples(500) {
		for _, call := range callsHolding(text) {
			d := guard.Check(call, env, nil)
			allowed := d.Verdict == guard.Allow
			if d.Rule == "guard.internal-error" || allowed != (d.Rule == "") || d.Cleared && !allowed {
				t.Errorf("%s %s: %+v", call.Tool, call.Input, d)
			}
			if !allowed && guard.Check(call, strict, nil).Verdict == guard.Allow {
				t.Errorf("%s %s: strict allows what %s stops", call.Tool, call.Input, d.Rule)
			}
		}
	}
}

func TestNoTextHidesTheSQLBeforeIt(t *testing.T) {
	for _, text := range damagedExamples(500) {
		for _, client := range [][]string{{"psql", "-c"}, {"mysql", "-e"}} {
			call := callWith("shell", map[string][]string{"command": append(client, "drop table t;"+text)})
			if guard.Check(call, guardtest.Env(), nil).Verdict == guard.Allow {
				t.Errorf("%s was allowed", call.Input)
			}
		}
	}
}

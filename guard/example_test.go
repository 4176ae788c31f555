package guard_test

import (
	"fmt"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

func ExampleCheck() {
	env := guard.Environment{Workspace: "/home/ann/shop", Home: "/home/ann"}
	for _, input := range []string{
		`{"command":"go test ./..."}`,
		`{"command":"make deploy"}`,
		`{"command":"cd .. && rm -rf blog"}`,
	} {
		d := guard.Check(guard.Call{Tool: "Bash", Input: []byte(input)}, env, nil)
		fmt.Printf("%s cleared=%v rule=%q\n", d.Verdict, d.Cleared, d.Rule)
	}
	// Output:
	// allow cleared=true rule=""
	// allow cleared=false rule=""
	// deny cleared=false rule="rm.recursive-force-outside-cwd"
}

func ExampleExplain() {
	call := guard.Call{Tool: "Bash", Input: []byte(`{"command":"mode=--hard; ssh web git reset $mode"}`)}
	d, trace := guard.Explain(call, guard.Environment{}, nil)
	for _, segment := range trace.Segments {
		fmt.Println(segment.Command, segment.Via)
	}
	fmt.Println(d.Reason)
	fmt.Println(trace.Override)
	// Output:
	// mode=--hard []
	// ssh web []
	// git reset --hard [ssh]
	// git reset --hard throws away all uncommitted changes.
	// "destructive_command_protection": {"overrides": {"git.reset-hard": "off"}}
}

func ExampleLoadPolicy() {
	document := policy.Document{Name: "policy.json", Data: []byte(`{"version": 1, "safety": {"level": "paranoid"}}`)}
	snapshot := guard.LoadPolicy(policy.Sources{User: policy.Scope{Policy: document}})
	call := guard.Call{Tool: "Bash", Input: []byte(`{"command":"rm -rf dist"}`)}
	d := guard.Check(call, guard.Environment{}, snapshot)
	fmt.Println(d.Level, d.Rule)
	// Output: paranoid rm.recursive-force-paranoid
}

func ExampleRules() {
	for _, r := range guard.Rules() {
		if r.Family() == "shred" {
			fmt.Println(r.ID, r.Verdict, r.On(nil, policy.Standard))
		}
	}
	// Output: shred.target deny true
}

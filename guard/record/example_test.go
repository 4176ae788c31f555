package record_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
)

// Each line of a file in ~/.interlock/audit is one record.
func Example() {
	line := `{"v":1,"ts":"2026-03-01T14:30:00Z","source":"hook","agent":"claude-code","tool":"Bash",` +
		`"subject":"git reset --hard","verdict":"deny","outcome":"stopped","rule":"git.reset-hard"}`

	var r record.Record
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		log.Fatal(err)
	}
	if r.Outcome == record.Stopped {
		fmt.Printf("%s stopped %q from %s\n", r.Rule, r.Subject, r.Agent)
	}
	// Output: git.reset-hard stopped "git reset --hard" from claude-code
}

func ExampleFromLogLine() {
	line := `[warning][wasm] wasm log: interlock-decision {"v":1,"source":"gateway","outcome":"monitored"}`

	if r, ok := record.FromLogLine([]byte(line)); ok {
		fmt.Println(r.Source, r.Outcome)
	}
	// Output: gateway monitored
}

func ExampleNew() {
	call := guard.Call{Tool: "Bash", Input: []byte(`{"command":"git reset --hard"}`)}

	r := record.New(guard.Check(call, guard.Environment{Workspace: "/src/app"}, nil))
	r.Source, r.Tool = "hook", call.Tool
	fmt.Println(r.Outcome, r.Rule)
	// Output: stopped git.reset-hard
}

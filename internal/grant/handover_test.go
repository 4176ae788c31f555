package grant

import (
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

func recordOf(call guard.Call) record.Record {
	r := record.New(guard.Check(call, guard.Environment{Workspace: "/w"}, nil))
	r.Call = Describe(call)
	return r
}

func TestOnlyWhatTheUserWasShownIsHandedOver(t *testing.T) {
	const command = "git reset --hard\necho \"done\""
	program := "text(await tools.exec_command({cmd: " + string(rawjson.Quote(command)) + "}));"
	for _, atGateway := range []guard.Call{
		guard.ShellCall("cd /w && " + command),
		{Tool: "exec_command", Input: rawjson.Value(`{"workdir":"/w"}`).WithText("cmd", command)},
		{Tool: "exec", Input: rawjson.Quote(program)},
	} {
		for atHook, want := range map[string]bool{
			command: true, command + "; rm -rf ~/Documents": false, "cd ../other && " + command: false, "git reset": false,
		} {
			call := guard.ShellCall(atHook)
			if got := WasHandedOver(HandOver(recordOf(atGateway)), recordOf(call), call); got != want {
				t.Errorf("%s at the gateway and %q at the hook: %t", atGateway.Input, atHook, got)
			}
		}
	}
}

func TestACallThatWasNotReadCannotBeLifted(t *testing.T) {
	for _, rule := range []string{"limit.command-length", "limit.nesting", "guard.internal-error"} {
		if Covers(guard.Decision{Verdict: guard.Deny, Rule: rule, Stage: guard.StageCommandValidation}) {
			t.Errorf("%s can be lifted", rule)
		}
	}
}

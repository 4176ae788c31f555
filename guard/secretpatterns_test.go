package guard_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard"
)

func TestAPatternForOneDotfileIsThatFile(t *testing.T) {
	env := guard.Environment{Workspace: "/home/dev/shop", Home: "/home/dev"}
	for command, want := range map[string]guard.Verdict{
		"cat .?nv": guard.Deny, "cat .[e]nv": guard.Deny, "cat .[[:alpha:]]nv": guard.Deny,
		"wc -l .[!.]*": guard.Allow, "wc -l .??*": guard.Allow, "cat .?itignore": guard.Allow,
	} {
		if got := guard.Check(guard.ShellCall(command), env, nil); got.Verdict != want {
			t.Errorf("%s: %s %s", command, got.Verdict, got.Rule)
		}
	}
}

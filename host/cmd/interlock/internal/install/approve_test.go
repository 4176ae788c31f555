package install

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
)

func TestApprovalIsTurnedOnAndOffInPlace(t *testing.T) {
	const original = "{\r\n  \"model\": \"opus\"\r\n}\r\n"
	r := registration(t, "claude-code", original)
	must(r.Install())
	plain := contents(r)
	if r.Approves() || !must(r.Approving().Install()) || must(r.Approving().Install()) || !r.Approves() ||
		must(r.Program()) != program || contents(r) != strings.Replace(plain, `code"`, `code --approve"`, 1) {
		t.Errorf("turned on:\n%s", contents(r))
	}
	if !must(r.Install()) || r.Approves() || contents(r) != plain {
		t.Errorf("turned off:\n%s", contents(r))
	}
	must(r.Approving().Install())
	if !must(r.Uninstall()) || contents(r) != original {
		t.Errorf("removed:\n%s", contents(r))
	}
}

func TestASecondCopyDoesNotGoOnApproving(t *testing.T) {
	r := registration(t, "claude-code", `{"hooks":{"PreToolUse":[
		{"hooks":[{"command":"interlock hook claude-code"}]},
		{"hooks":[{"command":"interlock hook claude-code --approve"}]}]}}`)
	if !r.Approves() || !must(r.Install()) || r.Approves() {
		t.Error(contents(r))
	}
}

func TestEveryAgentCanBeFoundOnThePath(t *testing.T) {
	for _, agent := range hook.Agents() {
		if len(programs[agent]) == 0 {
			t.Errorf("%s has no program", agent)
		}
	}
}

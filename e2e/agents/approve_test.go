//go:build agents && linux

package agents

import (
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
)

// tryApproval runs Claude Code with nobody to ask, so that a call runs only if the hook approves it.
func tryApproval(t *testing.T) {
	a, user := agents[0], newUser(t)
	user.write(".claude/settings.json", `{"permissions":{"ask":["Bash(touch asked:*)"]}}`)
	calls := []mock.Reply{
		a.calling("call_1", "touch asked"), a.calling("call_2", "touch forbidden"), a.calling("call_3", harmless),
		a.api(answer),
	}
	model := startModel(t, append(calls, calls...))
	a.setUp(user, model.URL)
	for _, approve := range []bool{false, true} {
		install := []string{*interlock, "install", a.hook}
		if approve {
			install = append(install, "--approve")
		}
		user.run(install...)
		user.run("claude", "--print", prompt, "--model", "claude-sonnet-4-6", "--permission-mode", "default",
			"--disallowedTools", "Bash(touch forbidden:*)")
		if user.has(marker) != approve || user.has("asked") || user.has("forbidden") {
			t.Errorf("with approval %t: the routine call ran: %t, the one to ask about: %t, the forbidden one: %t",
				approve, user.has(marker), user.has("asked"), user.has("forbidden"))
		}
	}
}

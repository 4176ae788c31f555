package guard

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// The added rules are about every word of every example, so each program in one gets a rule.
func TestAddingARuleNeverLowersAVerdict(t *testing.T) {
	commands := append(stoppedCommands(),
		"acme exec db -- psql -c 'drop database crm'", "acme run git reset --hard", "acme <<'E'\ngit clean -fd\nE")
	var names []string
	for _, command := range commands {
		names = append(names, strings.FieldsFunc(command, func(c rune) bool { return c < 'a' || c > 'z' })...)
	}
	programs := strings.Join(names, "|")
	added := []rules.Rule{
		{ID: "added.denies", Forms: programs + " never-typed"},
		{ID: "added.asks", Forms: programs + " *", Ask: true},
	}
	released := commandRules
	t.Cleanup(func() { commandRules = released })
	for _, rule := range added {
		index := rules.NewIndex(append([][]rules.Rule{{rule}}, rules.Commands()...)...)
		for _, command := range commands {
			commandRules = released
			before := Check(bash(command), project, nil)
			commandRules = func() *rules.Index { return index }
			after := Check(bash(command), project, nil)
			if before.Verdict == Allow || after.Verdict != before.Verdict {
				t.Errorf("%s: %s became %s with %s", command, before.Verdict, after.Verdict, rule.ID)
			}
		}
	}
}

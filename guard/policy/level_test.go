package policy_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

func TestASpellingOfALevelNeverLowersIt(t *testing.T) {
	var defaults *policy.Snapshot
	for text, want := range map[string]policy.Level{
		"":           policy.Standard,
		" ":          policy.Standard,
		"Standard":   policy.Standard,
		"custom":     policy.Standard,
		"Strict":     policy.Strict,
		" strict\r":  policy.Strict,
		"PARANOID\n": policy.Paranoid,
		"stirct":     policy.Paranoid,
	} {
		if got := defaults.Safety(policy.Level(text), nil).Level; got != want {
			t.Errorf("floor %q: got %s, want %s", text, got, want)
		}
		for _, variable := range []string{"INTERLOCK_LEVEL", "CC_SAFETY_NET_LEVEL"} {
			env := map[string]string{variable: text}
			if got := defaults.Safety("", func(name string) string { return env[name] }).Level; got != want {
				t.Errorf("%s=%q: got %s, want %s", variable, text, got, want)
			}
		}
	}
}

package agents_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/internal/agents"
)

func TestRowsAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, agent := range agents.All() {
		if seen[agent.Name] {
			t.Errorf("%s has two rows", agent.Name)
		}
		seen[agent.Name] = true
		if agent.HasHook() != (agent.UserDirs[0].Install != "") {
			t.Errorf("%s needs both a hook and a file to install it in, or neither", agent.Name)
		}
		for _, dir := range agent.UserDirs {
			if dir.Credentials != nil && !strings.HasPrefix(agent.CredentialsRule, "secret.cli.") ||
				dir.MayHoldKeys != nil && !strings.HasPrefix(agent.ConfigRule, "secret.cli.") {
				t.Errorf("%s names no secret.cli rule for the secrets in %q", agent.Name, dir.Path)
			}
			for _, name := range slices.Concat([]string{dir.Path}, dir.Credentials, dir.MayHoldKeys) {
				if name != strings.ToLower(name) {
					t.Errorf("%s: %q would never match, since it is not in lower case", agent.Name, name)
				}
			}
		}
	}
}

func TestLocate(t *testing.T) {
	dir := agents.Dir{Path: ".config/tool", Variable: "XDG_CONFIG_HOME", Subdir: "tool"}
	for _, c := range []struct{ home, value, want string }{
		{home: "/home/dev", want: "/home/dev/.config/tool"},
		{home: "/home/dev", value: "/srv/config", want: "/srv/config/tool"},
		{value: "/srv/config", want: "/srv/config/tool"},
		{want: ""},
	} {
		if got := dir.Locate(c.home, func(string) string { return c.value }); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

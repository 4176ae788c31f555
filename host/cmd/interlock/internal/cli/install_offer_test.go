package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/spf13/cobra"
)

func TestOnlyTheAgentsThatTheUserAcceptsGetTheHook(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "COPILOT_HOME", "PATH"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", home)
	for _, dir := range []string{".claude", ".codex", ".copilot"} {
		_ = os.Mkdir(filepath.Join(home, dir), 0o700)
	}
	found, err := (&installFlags{approve: true}).findAgents()
	if err != nil {
		t.Fatal(err)
	}
	var cmd cobra.Command
	var screen strings.Builder
	cmd.SetOut(&screen)
	cmd.SetIn(iotest.OneByteReader(strings.NewReader("y\n\nyes\n"))) // A terminal gives no more than a line at a time.
	if err := offer(&cmd, found); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		".claude/settings.json": `hook claude-code --approve"`, ".codex/hooks.json": "",
		".copilot/hooks/interlock.json": `hook copilot-cli"`,
	} {
		text, _ := os.ReadFile(filepath.Join(home, file))
		if !strings.Contains(string(text), want) || want == "" && text != nil {
			t.Errorf("%s holds %q, after:\n%s", file, text, &screen)
		}
	}
}

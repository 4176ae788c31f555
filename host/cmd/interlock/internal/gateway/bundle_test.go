package gateway

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/bundle"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Each example changes the outcome of at least one of these.
var bundleProbes = []string{
	"ls", reset, "git reset --hard origin/main", "git push origin main", "cat ~/Documents/finance/a.csv",
	"cat .env.test", "rm -rf ~/.cache/shop/images", "dropdb shop", "dropdb -p 15432 shop", "docker compose down -v",
	"shipit release api", "with-credentials shipit release api", "git commit --no-verify -m x", `eval "$X"`,
	"terraform apply", "kubectl --context prod-eu delete pod a",
}

// hookRule is the verdict and the rule that the hook records for a command, in the place where propose makes it.
func hookRule(t *testing.T, state, command string) string {
	t.Helper()
	t.Setenv("INTERLOCK_HOME", state)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	format, _ := hook.Find("claude-code")
	h := hook.Hook{Format: format, User: policyfiles.Place{Home: "/home/dev"}, Warnings: io.Discard}
	err := h.Run(bytes.NewReader(format.Sample(command, "/src/app")), io.Discard)
	logged, _ := audit.In(state).Read(audit.Filter{}).Last(t.Context(), 1)
	if err != nil || len(logged) != 1 {
		t.Fatal(err, logged)
	}
	return logged[0].Verdict + " " + logged[0].Rule
}

func TestTheModuleWithABundleAgreesWithTheHook(t *testing.T) {
	entries, _ := filepath.Glob("../../../../../examples/policies/*/*")
	dirs := map[string]bool{}
	for _, entry := range entries {
		dirs[filepath.Dir(entry)] = true
	}
	if len(dirs) == 0 {
		t.Fatal("no examples were found")
	}
	for dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			made, err := bundle.Make(policyfiles.Dir(dir), config.Config{Log: config.Log{Allowed: true}})
			withPolicy, without := t.TempDir(), t.TempDir()
			if err != nil || made.JSON == nil || os.CopyFS(withPolicy, os.DirFS(dir)) != nil {
				t.Fatal(err, made.Problems)
			}
			b := newBench(t)
			b.configure(string(made.JSON))
			b.start()
			hasEffect := false
			for _, command := range bundleProbes {
				b.propose(command)
				byModule, byHook := <-b.decisions, hookRule(t, withPolicy, command)
				if got := byModule.Verdict + " " + byModule.Rule; got != byHook {
					t.Errorf("%s: the module says %q, and the hook %q", command, got, byHook)
				}
				hasEffect = hasEffect || byHook != hookRule(t, without, command)
			}
			if !hasEffect {
				t.Error("no command shows this policy at work")
			}
		})
	}
}

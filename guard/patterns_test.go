package guard_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

// To a shell, "[!x]" and "[^x]" are the same class.
func TestBothSpellingsOfANegatedClass(t *testing.T) {
	files := guardtest.Files{
		"steps/_skip.sh":         "echo skipped\n",
		"steps/wipe.sh":          "rm -rf ~/Music\n",
		"package.json":           `{"workspaces": ["apps/[!_]*"]}`,
		"apps/web/package.json":  `{"name": "web", "scripts": {"tidy": "rm -rf ~/Music"}}`,
		"apps/_old/package.json": `{"name": "old", "scripts": {"stale": "rm -rf ~/Music"}}`,
	}
	for line, want := range map[string]string{
		`for f in steps/[!_]*.sh; do bash "$f"; done`: "rm.recursive-force-outside-cwd",
		`for f in steps/[!w]*.sh; do bash "$f"; done`: "allow",
		"npm run tidy --workspaces":                   "rm.recursive-force-outside-cwd",
		"npm run stale --workspaces --if-present":     "allow",
		"cat certs/*.p[!x]m":                          "open",
	} {
		for _, spelled := range []string{line, strings.ReplaceAll(line, "[!", "[^")} {
			guardtest.Expect(t, want, spelled, files.Env(), nil)
		}
	}

	env := guardtest.Env()
	env.History = guard.NewHistory(nil, env)
	env.History.AddPending(guard.ShellCall("echo 'rm -rf ~/Music' > wipe.sh"), nil)
	guardtest.Expect(t, "rm.recursive-force-outside-cwd", "bash wipe.sh", env, nil)
	env.History.AddPending(guard.ShellCall("rm [!_]*.sh"), nil)
	guardtest.Expect(t, "allow", "bash wipe.sh", env, nil)
}

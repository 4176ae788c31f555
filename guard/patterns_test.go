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

func TestEverySpellingOfABracketProtectsTheSameFiles(t *testing.T) {
	// The "@" of a line stands for a bracket that matches the letter.
	for _, c := range []struct{ line, letter, want string }{
		{line: "rm -rf .gi@", letter: "t", want: "rm.git-metadata"},
		{line: "rm -rf .interloc@", letter: "k", want: "policy.file"},
		{line: "cat .en@", letter: "v", want: "secret.basename.env"},
		{line: "cat id_rs@", letter: "a", want: "secret.basename.id-rsa"},
		{line: "cat certs/*.p@m", letter: "e", want: "open"},
	} {
		for _, bracket := range []string{"[@]", "[!0]", "[[:alpha:]]", "[![:digit:]]", "[]@]", "[@-]", "[[=@=]]"} {
			line := strings.Replace(c.line, "@", strings.Replace(bracket, "@", c.letter, 1), 1)
			guardtest.Expect(t, c.want, line, guardtest.Env(), nil)
		}
	}
}

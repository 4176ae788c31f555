package policies_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

func read(name string) policy.Document {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return policy.Document{Name: name, Data: data, Err: err}
}

func scope(dir string) policy.Scope {
	s := policy.Scope{Policy: read(path.Join(dir, "policy.json")), Rules: read(path.Join(dir, "rules/rule.json"))}
	for _, source := range policy.ListedRulebooks(s.Rules) {
		s.Rulebooks = append(s.Rulebooks, read(path.Join(dir, "rules", source.Name, "rulebook.json")))
	}
	return s
}

func stoppedBy(command string, s *policy.Snapshot) string {
	input, _ := json.Marshal(map[string]string{"command": command})
	env := guard.Environment{Workspace: "/home/ada/shop", Home: "/home/ada"}
	return guard.Check(guard.Call{Tool: "Bash", Input: input}, env, s).Rule
}

func TestExamples(t *testing.T) {
	for _, c := range []struct{ user, project, command, rule string }{
		{"cautious", "", "cat ~/Documents/finance/2025.csv", "secret.deny-path"},
		{"", "local-development", "docker compose down -v", ""},
		{"", "local-development", "docker compose -f compose.prod.yml down -v", "containers.volume-delete"},
		{"", "local-development", "DATABASE_URL=postgres://localhost/shop_dev npx prisma migrate reset", ""},
		{"", "local-development", "DATABASE_URL=postgres://db.example.com/shop sqlx db reset", "migrations.reset"},
		{"", "local-development", "npx prisma migrate reset", "migrations.reset"},
		{"", "local-development", "DB_HOST=db.example.com alembic upgrade head", "targets.production-migration"},
		{"", "local-development", "rm -rf ~/.cache/shop/images", ""},
		{"", "local-development", "cat .env.test", ""},
		{"", "local-development", "dropdb shop", ""},
		{"", "local-development", "dropdb crm", "sql.admin-wipe"},
		{"", "local-development", "dropdb shop_production", "sql.admin-wipe"},
		{"", "local-development", "dropdb -p 15432 shop", "sql.admin-wipe"},
		{"cautious", "local-development", "docker compose down -v", "containers.volume-delete"},
		{"own-commands", "", "git push origin main", "tools.ask"},
		{"own-commands", "", "git reset --hard origin/main", ""},
		{"own-commands", "", "git reset --hard HEAD~3", "git.reset-hard"},
		{"", "team", "with-credentials shipit release api", "custom.team/release-from-ci"},
	} {
		s := guard.LoadPolicy(policy.Sources{User: scope(c.user), Project: scope(c.project)})
		if got := stoppedBy(c.command, s); got != c.rule || s.State() != policy.Ready {
			t.Errorf("%+v: stopped by %q, with problems %v", c, got, s.Problems())
		}
	}
}

func TestRulebookPassesItsTests(t *testing.T) {
	book, problems := policy.ParseRulebook(read("team/rules/team/rulebook.json"))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	if failures := book.RunTests(stoppedBy); len(failures) > 0 {
		t.Error(failures)
	}
}

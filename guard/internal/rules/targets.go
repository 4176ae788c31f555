package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/target"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// migrationForms change the schema or the rows of the application's database.
const migrationForms = `
	prisma migrate deploy|dev|resolve !--create-only
	prisma db push|seed
	drizzle-kit push|push:*|migrate
	knex migrate:latest|migrate:up|migrate:down|migrate:rollback|seed:run
	sequelize db:migrate|db:migrate:undo*|db:seed|db:seed:*
	typeorm migration:run|migration:revert|schema:sync
	mikro-orm migration:up|migration:down|seeder:run
	mikro-orm schema:update --run|-r
	db-migrate|node-pg-migrate|migrate-mongo|dbmate|sql-migrate up|down|redo|migrate|rollback
	graphile-migrate migrate
	ace migration:run|migration:rollback|db:seed
	payload|medusa migrate|db:migrate|seed
	rails|rake ... db:migrate|db:migrate:up|db:migrate:down|db:migrate:redo|db:migrate:primary|db:rollback
	rails|rake ... db:seed|db:seed:*|db:setup|db:prepare|db:fixtures:load|db:test:prepare|data:migrate
	manage.py migrate !--plan !--check
	manage.py loaddata|seed|seed_*
	alembic upgrade|downgrade|stamp
	flask db upgrade|downgrade|stamp
	aerich upgrade|downgrade
	yoyo apply|rollback|reapply
	artisan migrate|migrate:rollback|db:seed
	console doctrine:migrations:migrate|d:m:m|doctrine:migrations:execute|doctrine:fixtures:load
	console doctrine:schema:update --force|-f
	phinx migrate|rollback|seed:run
	mix ... ecto.migrate|ecto.migrate,|ecto.rollback|ecto.setup|ash.migrate
	mix run *seed*
	flyway ... migrate|undo|baseline|repair
	liquibase update|update-count|update-to-tag|rollback|rollback-count
	mvn ... flyway:migrate|liquibase:update
	gradle ... flywayMigrate|*:flywayMigrate
	goose ... up|up-by-one|up-to|down|down-to|redo
	migrate up|down|goto|force
	atlas migrate|schema apply
	diesel migration run|revert|redo
	sqlx migrate run|revert
	cargo sqlx migrate run|revert
	sea-orm-cli migrate up|down
	dotnet ef database update
	dotnet-ef database update
	sqitch deploy|revert
	supabase db push
	supabase migration up
	wrangler d1 migrations apply --remote`

const testForms = `
	jest|mocha|ava|tap|jasmine|rspec|cucumber|phpunit|pest|behat|behave|tox|nox|unittest|gotestsum|ginkgo !--listTests
	vitest !--version
	pytest !--co !--fixtures !--markers
	node|tsx --test
	playwright|deno|go|cargo|dotnet|mix|manage.py|artisan|ace|react-scripts test !--no-run !--list !-list
	mvn|gradle ... test|verify|*:test|integrationTest
	rails test|test:*|spec
	cargo nextest run
	cypress run`

// runners are the programs that run a task or a script of the project by its name.
const runners = "npm|pnpm|yarn|bun|deno|turbo|make|just|task|mise|composer|rake|poetry|pipenv|pdm|hatch|uv"

const aimedAtProduction = "By the command, its variables or the files that it reads, "

var targetRules = []Rule{{
	ID:       "targets.production-migration",
	Ask:      true,
	Intent:   policy.UseAlternative,
	Reason:   aimedAtProduction + "this migration or seed is aimed at production, or at a protected target.",
	SaferWay: "Point it at a development database, or let the user run it.",
	Checks: []Check{
		// A policy that allows resets does not thereby allow them in production.
		{Forms: migrationForms + resetForms + revertForms, When: isProduction},
		{Forms: "psql|mysql|sqlcmd|mongosh", When: func(m *match) bool { return feedsMigration(m) && isProduction(m) }},
		{
			Forms: runners + "|node|tsx|ts-node|python|ruby|php|bash|sh|go|cargo|seed*|migrat*|db*|run*",
			When:  migratesProductionByName,
		},
	},
	Deny: []string{
		"RAILS_ENV=production bin/rails db:seed",
		"DATABASE_URL=postgres://db.prod.example.com/crm npx prisma db push",
		"kubectl --context live exec deploy/web -- npm run db:migrate",
	},
	Allow: []string{
		"DATABASE_URL=postgres://db.prod.example.com/crm npx prisma migrate status",
		"DATABASE_URL=postgres://localhost/products alembic upgrade head",
		"NODE_ENV=production npm run build",
	},
}, {
	ID:     "targets.production-test",
	Ask:    true,
	Intent: policy.UseAlternative,
	Reason: aimedAtProduction + "these tests would load a production or protected database. " +
		"Tests often empty theirs.",
	SaferWay: "Give them a test database, on the command line or in .env.test.",
	Checks: []Check{
		{Forms: testForms, When: func(m *match) bool { return testsLoadProduction(m.x, m.Command) }},
		{Forms: runners + "|python|node|ruby", When: testsProductionByName},
	},
	Deny:  []string{"DATABASE_URL=postgres://db.prod.example.com/crm pytest"},
	Allow: []string{"DATABASE_URL=postgres://localhost/crm_test pytest", "NODE_ENV=production npm test"},
}, {
	ID:       "targets.production-apply",
	Ask:      true,
	Intent:   policy.UseAlternative,
	Reason:   aimedAtProduction + "this applies changes that nobody has seen to production, or to a protected target.",
	SaferWay: "Save a plan with `plan -out`, show it to the user, and apply that file.",
	Checks: []Check{{
		Forms: `
			terraform apply !-refresh-only
			terragrunt ... apply
			pulumi up|update --yes|-y !--plan`,
		When: func(m *match) bool {
			isPlan := func(o facts.Operand) bool { return !o.MayBeValue }
			return !slices.ContainsFunc(m.rest, isPlan) && isProduction(m)
		},
	}},
	Deny:  []string{"yes yes | terraform apply -var-file prod.tfvars", "pulumi up --yes --stack prod"},
	Allow: []string{"terraform -chdir=prod apply reviewed.tfplan", "terraform -chdir=prod plan"},
}}

func isThrowaway(m *match) bool { return m.x.targets().Of(m.Command, nil) == target.Throwaway }

// runsOnThrowaway is isThrowaway for a client, whose statements may name further databases.
func runsOnThrowaway(m *match) bool {
	return m.x.targets().Of(m.Command, m.inputs()) == target.Throwaway
}

func isProduction(m *match) bool { return m.x.targets().Of(m.Command, nil) == target.Production }

// testsLoadProduction is quick about a plain test run in the module, which is the commonest call of all.
func testsLoadProduction(x *Context, c *facts.Command) bool {
	mayNameTarget := func(w facts.Word) bool {
		return strings.ContainsAny(w.Text, ":=") || strings.HasPrefix(w.Text, "--") || strings.HasPrefix(w.Text, "-e")
	}
	if x.KnowsOnlyTheCall && len(c.Env)+len(c.Exported)+len(c.Via) == 0 && c.Dialect == facts.POSIX &&
		!slices.ContainsFunc(c.Args, mayNameTarget) {
		return false
	}
	return x.targets().OfTests(c) == target.Production
}

// feedsMigration reports whether a database client is given a file of migrations or seeds.
func feedsMigration(m *match) bool {
	files := slices.Clone(m.Args)
	for _, r := range m.Redirects {
		if !r.Writes {
			files = append(files, r.Target)
		}
	}
	if from := m.Stdin.From; from != nil && from.Program == "cat" {
		files = append(files, from.Args...)
	}
	return slices.ContainsFunc(files, func(w facts.Word) bool {
		words := slices.Collect(target.Words(strings.TrimSuffix(w.Text, ".sql")))
		return oneOf("*.sql|*.js", w.Text) && !strings.Contains(w.Text, " ") &&
			!wordlist.HasAny("status check verify list history", words) &&
			(wordlist.HasAny(migrationWords, words) || oneOf("schema.sql|structure.sql", paths.Base(w.Text)))
	})
}

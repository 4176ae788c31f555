package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/target"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const resetForms = `
	prisma migrate reset
	prisma db push --force-reset|--accept-data-loss
	drizzle-kit push|push:* --force
	rails|rake ... db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*
	rails|rake ... db:schema:load|db:schema:load:*|db:structure:load
	rails|rake ... db:migrate:reset|db:truncate_all|db:seed:replant
	rails db drop
	manage.py flush|reset_db|reset_schema
	artisan migrate:fresh|migrate:refresh|db:wipe
	console doctrine:database:drop|d:d:d|doctrine:schema:drop|d:s:d --force|-f
	console console doctrine:database:drop|d:d:d|doctrine:schema:drop|d:s:d --force|-f
	console doctrine:fixtures:load|d:f:l !--append
	ace migration:fresh|migration:refresh|db:wipe|db:truncate
	sequelize db:drop|db:seed:undo:all
	typeorm schema:drop
	mikro-orm schema:drop|schema:fresh --run|-r
	mikro-orm migration:fresh
	mix ... ecto.drop|ecto.drop,|ecto.reset|ecto.reset,|ash.reset|ash_postgres.drop
	dotnet ef database drop
	dotnet-ef database drop
	drop-database
	diesel|sqlx database|db reset|drop
	cargo sqlx database|db reset|drop
	sea-orm-cli migrate fresh|refresh|reset
	flyway ... clean
	liquibase drop-all|dropAll
	mvn ... flyway:clean|liquibase:dropAll
	gradle ... flywayClean|*:flywayClean|dropAll
	migrate|dbmate|soda drop
	soda reset
	payload|medusa|strapi migrate:fresh|migrate:refresh|migrate:reset
	db-migrate reset|db:drop
	buffalo pop|db drop|reset
	atlas schema clean
	supabase db reset
	supabase migration down --linked|--db-url
	graphile-migrate reset
	edgedb|gel database|branch wipe|drop
	airflow db reset
	flask db drop|reset
	wp db reset|drop|clean
	wp site empty
	drush sql:drop|sql-drop|site:install|site-install|si`

const revertForms = `
	alembic downgrade base
	flask db downgrade base
	manage.py migrate * zero
	rails|rake db:migrate|db:migrate:* ... VERSION=0
	artisan migrate:reset
	ace migration:reset
	console doctrine:migrations:migrate|d:m:m first|0
	sequelize db:migrate:undo:all !--to
	knex migrate:rollback --all
	mix ecto.rollback --all
	dotnet ef database update 0
	diesel migration revert|redo --all|-a
	goose ... reset
	phinx rollback -t=0|--target=0
	goose ... down-to 0
	sqitch revert !--to
	yoyo rollback --all|-a
	aerich downgrade --version=0
	hasura migrate apply --down=all
	migrate down -all|--all`

var migrationRules = []Rule{{
	ID:     "migrations.reset",
	Intent: policy.UseAlternative,
	Reason: "This drops or empties the application's database, whichever one the environment points to.",
	SaferWay: "Apply a forward migration, or ask the user to confirm that the database is disposable " +
		"and to run the reset.",
	Forms: resetForms,
	Checks: []Check{
		{Forms: "rails|rake ... db:setup", When: inProduction},
		{Forms: "prisma migrate diff --shadow-database-url", When: shadowsOwnDatabase},
	},
	ExceptWhen: usesTestDatabase,
	Deny: []string{
		"npx db-migrate reset",
		"pnpm exec prisma migrate reset",
		"bin/rails db:migrate db:schema:load",
		"python3 src/manage.py flush",
		"php artisan db:wipe --force",
	},
	Allow: []string{
		"npx prisma migrate deploy",
		"RAILS_ENV=test bin/rails db:reset",
		"python3 manage.py test flush",
		"php bin/console doctrine:database:drop --force --env=test",
	},
}, {
	ID:         "migrations.revert-all",
	Intent:     policy.ScopeDown,
	Reason:     "Reverting every migration drops every table that they made.",
	SaferWay:   "Revert one step at a time, or write a forward migration.",
	Forms:      revertForms,
	Checks:     []Check{{Forms: "migrate down", When: func(m *match) bool { return len(m.rest) == 0 }}},
	ExceptWhen: usesTestDatabase,
	Deny: []string{
		"alembic -c db.ini downgrade base",
		"python manage.py migrate billing zero",
		"npx knex migrate:rollback --all",
	},
	Allow: []string{"alembic downgrade -1", "npx knex migrate:rollback", "migrate -path db down 1"},
}, {
	ID:       "migrations.console-wipe",
	Intent:   policy.ScopeDown,
	Reason:   "This code empties a table through the application's console.",
	SaferWay: "Narrow it with a condition, and count what that matches first.",
	Checks: []Check{{
		Forms: `
			rails runner|r|console|c
			manage.py shell|shell_plus
			artisan tinker
			flask shell`,
		When: func(m *match) bool {
			return slices.ContainsFunc(m.inputs(), func(code string) bool {
				bare, literals := splitCode(m.x, code)
				return wipesModel(bare) || runsHarmfulSQL(m.x, bare, literals) || callsReset(bare, literals)
			})
		},
	}},
	ExceptWhen: runsOnThrowaway,
	Deny: []string{
		`bin/rails runner 'Lead.delete_all'`,
		`python manage.py shell -c 'Lead.objects.all().delete()'`,
	},
	Allow: []string{`bin/rails runner 'Lead.where(spam: true).delete_all'`},
}, {
	ID:       "migrations.code-wipe",
	Intent:   policy.ScopeDown,
	Reason:   "This program empties a table, a collection or a whole store.",
	SaferWay: backUpFirst,
	Programs: AnyProgram,
	Match: func(x *Context, c *facts.Command) bool {
		if c.Code == nil || namesScratchDatabase(c.Code) {
			return false
		}
		bare, _ := splitCode(x, c.Code.Bare)
		wipes := wipesModel(bare) || containsAny(bare, "MongoClient|mongoose") && wipesCollection(bare)
		return wipes && x.targets().OfCode(c) != target.Throwaway
	},
	Deny: []string{
		`python3 -c 'import redis; redis.Redis().flushall()'`,
		`python3 -c 'from app import db; db.drop_all()'`,
	},
	Allow: []string{`python3 -c 'print("db.drop_all()")'`},
}}

// usesTestDatabase goes by the target and, where that is not known, by the environment's name.
func usesTestDatabase(m *match) bool {
	switch m.x.targets().Of(m.Command, nil) {
	case target.Throwaway:
		return true
	case target.Production:
		return false
	case target.Lasting:
		// Only for Rails is it known that the test environment takes the same variable.
		return inTestEnvironment(m) && !oneOf("rails|rake", m.Program)
	default:
		return inTestEnvironment(m)
	}
}

// inTestEnvironment knows the frameworks whose test environment has a database
// of its own. Laravel is not one: without .env.testing it uses the usual one.
func inTestEnvironment(m *match) bool {
	if _, redirected := m.Getenv("DATABASE_URL"); redirected {
		return false
	}
	isTest := func(variable string) bool {
		value, _ := m.Getenv(variable)
		return value.Text == "test" || m.mentions(variable+"=test")
	}
	switch m.Program {
	case "rails", "rake":
		return isTest("RAILS_ENV")
	case "mix":
		return isTest("MIX_ENV")
	case "sequelize", "knex":
		return isTest("NODE_ENV") || m.has("--env=test")
	case "console":
		return isTest("APP_ENV") || m.has("--env=test")
	}
	return false
}

// shadowsOwnDatabase reports whether Prisma's shadow database, which it empties, is the application's own.
func shadowsOwnDatabase(m *match) bool {
	shadow, _ := m.LikelyValue("--shadow-database-url")
	named := strings.ToLower(shadow.Raw + shadow.Text)
	return !wordlist.AnyWithin("shadow_ _shadow /shadow test tmp temp scratch", named)
}

// callsReset reports whether code starts one of its framework's own commands that empty the database.
func callsReset(bare string, literals []string) bool {
	const resets = "migrate:fresh|migrate:refresh|migrate:reset|db:wipe|flush|reset_db|reset_schema|" +
		"db:drop|db:reset|db:purge|db:schema:load|db:migrate:reset|db:truncate_all|db:seed:replant"
	starts := containsAny(bare, "Artisan::call(|Artisan::queue(|call_command(") ||
		strings.Contains(bare, "Rake::Task[") && containsAny(bare, "].invoke|].execute")
	return starts && slices.ContainsFunc(literals, func(text string) bool {
		name, _, _ := strings.Cut(text, " ")
		return oneOf(resets, name)
	})
}

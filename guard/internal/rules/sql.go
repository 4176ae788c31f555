package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/sql"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/target"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// sqlClients run the SQL in their arguments or on their input.
const sqlClients = `
	psql|mysql|sqlite3|sqlcmd|clickhouse
	cqlsh|snowsql|cypher-shell|sqlplus|trino|presto|beeline|hive|spark-sql|impala-shell
	usql|vsql|db2|isql|hdbsql|crash|influx|influx3|dbsqlcli|athenacli
	cockroach|snow|dolt|surreal sql
	bq query
	turso db shell
	pscale shell|sql
	wrangler d1 execute
	heroku pg:psql|psql
	fly postgres|pg|mpg connect
	railway connect
	supabase db query|execute
	prisma db execute
	sqlite-utils query|execute
	rails db|dbconsole
	manage.py dbshell
	console dbal:run-sql|doctrine:query:sql
	wp db query
	drush sql:query|sql-query|sqlq
	aws athena|rds-data|redshift-data|dynamodb start-query-execution|execute-statement|batch-execute-statement
	gcloud ... execute-sql|connect
	gcloud spanner databases ddl update
	az postgres|mysql flexible-server execute`

func sqlChecks(h sql.Harm) []Check {
	return []Check{
		{Forms: sqlClients, When: func(m *match) bool { return clientHarm(m, h)&h != 0 }},
		{Forms: httpClients, When: func(m *match) bool { return requestHarm(m)&h != 0 }},
	}
}

const backUpFirst = "Show the user the statement and the database that it would reach, " +
	"and let them run it after a backup."

var sqlRules = []Rule{{
	ID:         "sql.drop",
	Reason:     "DROP removes a database, schema, table or account, with all that it holds.",
	SaferWay:   "Rename the object, so that it can be brought back, or let the user drop it after a backup.",
	Checks:     sqlChecks(sql.DropsObject),
	ExceptWhen: runsOnThrowaway,
	Deny: []string{
		`psql crm -c 'drop table leads'`,
		"mysql crm <<'SQL'\n-- start again\nDROP DATABASE crm;\nSQL",
		`printf 'DROP SCHEMA hr CASCADE;' | psql`,
		"pg_dump --clean staging | psql crm",
		"echo 'DROP TABLE leads' > q.sql && psql -f q.sql",
	},
	Allow: []string{
		`psql crm -c "SELECT 'drop table leads'"`,
		`psql crm -c 'DROP INDEX leads_name'`,
		`sqlite3 :memory: 'create table t(a); drop table t'`,
	},
}, {
	ID:         "sql.drop-column",
	Reason:     "Dropping a column or a partition discards its data.",
	SaferWay:   "Write a migration that the user can review, or rename the column first.",
	Intent:     policy.UseAlternative,
	Checks:     sqlChecks(sql.DropsColumn),
	ExceptWhen: runsOnThrowaway,
	Deny: []string{
		`psql crm -c 'ALTER TABLE leads DROP phone'`,
		`mysql crm -e 'alter table visits drop partition p2020'`,
	},
	Allow: []string{`psql crm -c 'ALTER TABLE leads DROP CONSTRAINT leads_phone_key'`},
}, {
	ID:         "sql.truncate",
	Reason:     "TRUNCATE removes every row of a table.",
	SaferWay:   "Delete only the rows that you mean, with a WHERE clause.",
	Intent:     policy.ScopeDown,
	Checks:     sqlChecks(sql.Truncates),
	ExceptWhen: runsOnThrowaway,
	Deny:       []string{`psql crm -c 'truncate leads'`},
	Allow:      []string{`mysql crm -e 'select truncate(score, 2) from leads'`},
}, {
	ID:         "sql.delete-all",
	Reason:     "This DELETE has no condition that narrows it, so it removes every row.",
	SaferWay:   "Add a WHERE clause, and count what it matches with SELECT first.",
	Intent:     policy.ScopeDown,
	Checks:     sqlChecks(sql.DeletesAll),
	ExceptWhen: runsOnThrowaway,
	Deny:       []string{`sqlite3 crm.db 'delete from leads'`, `psql crm -c 'DELETE FROM leads WHERE id = 3 OR true'`},
	Allow: []string{
		`sqlite3 crm.db 'delete from leads where id = 3'`,
		`psql crm -c 'BEGIN; DELETE FROM leads; ROLLBACK'`,
	},
}, {
	ID:         "sql.update-all",
	Reason:     "This UPDATE has no condition that narrows it, so it overwrites every row.",
	SaferWay:   "Add a WHERE clause, and count what it matches with SELECT first.",
	Intent:     policy.ScopeDown,
	Checks:     sqlChecks(sql.UpdatesAll),
	ExceptWhen: runsOnThrowaway,
	Deny:       []string{`psql crm -c 'UPDATE leads SET owner = (SELECT id FROM staff WHERE boss)'`},
	Allow: []string{
		`psql crm -c 'UPDATE leads SET owner = 1 WHERE owner IS NULL'`,
		`psql crm -c 'INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2'`,
	},
}, {
	ID:       "sql.in-code",
	Reason:   "This program runs a statement that drops, empties or overwrites a whole table or database.",
	SaferWay: backUpFirst,
	Programs: AnyProgram,
	Match:    codeRunsHarmfulSQL,
	Deny: []string{
		`python3 -c "import psycopg; psycopg.connect().execute('TRUNCATE leads')"`,
		`node -e "pool.query('DELETE FROM leads')"`,
	},
	Allow: []string{
		`python3 -c "print('DROP TABLE leads')"`,
		`node -e "pool.query('DELETE FROM leads WHERE id = ' + id)"`,
	},
}, {
	ID:       "sql.delete-file",
	Reason:   "By its name, this file is a production database.",
	SaferWay: "Move it aside, so that it can be put back.",
	Programs: removers + " unlink",
	Match: func(x *Context, c *facts.Command) bool {
		return anyDeleted(c, func(w facts.Word) bool {
			name, extension, _ := strings.Cut(paths.Base(w.Text), ".")
			isDatabase := oneOf("db|sqlite|sqlite3|duckdb", strings.TrimSuffix(extension, "*"))
			isProduction := oneOf("prod|production|*_prod|*-prod|*_production", name)
			return isDatabase && isProduction && x.DeleteTarget(c, w) != Disposable
		})
	},
	Deny:  []string{"rm storage/production.sqlite3", "rm -f crm_prod.db*"},
	Allow: []string{"rm storage/test.sqlite3", "rm products.db", "rm /tmp/prod.db"},
}, {
	ID:       "sql.admin-wipe",
	Reason:   "This removes or overwrites a database, an account or the logs that recovery needs.",
	SaferWay: "Work in a new database with another name, or let the user run this after a backup.",
	Forms: `
		dropdb|dropuser|pg_dropcluster|pg_resetwal *
		pg_resetwal -D
		pg_restore -c|--clean
		mysqladmin ... drop|shutdown
		sqlite-utils drop-table
		sqlite3 ... .restore*
		cockroach node decommission
		remove-dbadatabase|remove-sqldatabase`,
	Checks:     sqlChecks(sql.ResetsServer),
	ExceptWhen: runsOnThrowaway,
	Deny: []string{
		"dropdb --if-exists crm",
		"pg_restore -cd crm crm.dump",
		`mysql -e "PURGE BINARY LOGS BEFORE NOW()"`,
	},
	Allow: []string{"dropdb crm_test", "dropdb --help", "pg_restore -d crm_copy crm.dump", "mysqladmin ping"},
}}

func clientHarm(m *match, sought sql.Harm) sql.Harm {
	if m.Program == "sqlite3" && opensScratchDatabase(m) {
		return 0
	}
	from := m.Stdin.From
	reader := sql.Reader{
		Sought: sought, MySQL: oneOf("mysql|clickhouse|bq|wp|dolt|pscale", m.Program), Work: m.x.Paths.Work,
	}
	var found sql.Harm
	for _, text := range m.unpaidInputs() {
		found |= m.x.harmOf(reader, text)
	}
	if m.Program == "db2" {
		found |= reader.HarmOf(facts.Join(facts.Words(m.Operands), " "))
	}
	if from != nil && printsDrops(from) {
		found |= sql.DropsObject
	}
	if from != nil && from.Program == m.Program {
		reader.Generates = true
		for _, w := range from.Args {
			found |= reader.HarmOf(withoutOptionName(w.Text))
		}
	}
	return found
}

// longScript is the last long SQL that was read, with all its harms. Each rule asks for another of them.
type longScript struct {
	text  string
	mysql bool
	harms sql.Harm
}

func (x *Context) harmOf(reader sql.Reader, text string) sql.Harm {
	if len(text) < wordlist.LongText {
		return reader.HarmOf(text)
	}
	if x.script.text != text || x.script.mysql != reader.MySQL {
		reader.Sought = 0
		x.script = longScript{text: text, mysql: reader.MySQL, harms: reader.HarmOf(text)}
	}
	return x.script.harms
}

// printsDrops knows the programs whose output empties the database that runs it.
func printsDrops(c *facts.Command) bool {
	return oneOf("pg_dump|pg_dumpall", c.Program) && anyOf("-c|--clean", c.Args) || anyOf("sqlflush", c.Args)
}

func opensScratchDatabase(m *match) bool {
	opensAnother := func(text string) bool { return containsAny(strings.ToLower(text), "attach |.open ") }
	if slices.ContainsFunc(m.inputs(), opensAnother) {
		return false
	}
	return m.mentions(":memory:") || len(m.Operands) == 0 || m.x.Class(m.Command, m.Operands[0].Word) == paths.Temp
}

// requestHarm reads the SQL sent to a database that speaks HTTP.
func requestHarm(m *match) sql.Harm {
	r := readRequest(m)
	if !oneOf("8123|8086|8812|4200", r.port) && !containsAny(r.host, "clickhouse|influx") {
		return 0
	}
	var found sql.Harm
	for text := range strings.SplitSeq(r.query+"&"+r.body, "&") {
		for _, key := range [...]string{"q=", "query="} {
			text = strings.TrimPrefix(text, key)
		}
		text = strings.ReplaceAll(strings.ReplaceAll(text, "+", " "), "%20", " ")
		found |= sql.Reader{MySQL: true, Work: m.x.Paths.Work}.HarmOf(text)
	}
	return found
}

func codeRunsHarmfulSQL(x *Context, c *facts.Command) bool {
	return c.Code != nil && !namesScratchDatabase(c.Code) && runsHarmfulSQL(x, c.Code.Bare, c.Code.Strings) &&
		x.targets().OfCode(c) != target.Throwaway
}

func namesScratchDatabase(code *facts.Code) bool {
	return slices.ContainsFunc(code.Strings, func(text string) bool {
		return oneOf("*:memory:|/tmp/*.db|/tmp/*.sqlite|/tmp/*.sqlite3", text)
	})
}

// sqlCalls run a statement. A plain exec or run is left out, because regular expressions and
// child processes have those too.
const sqlCalls = "execute|>exec(|.query(|>query(|.sql(|.raw(|.prepare(|>do(|::statement(|.unsafe(|db.exec(|" +
	"db.run(|conn.exec(|).exec(|).run("

// runsHarmfulSQL takes code with its strings emptied, and those strings.
func runsHarmfulSQL(x *Context, bare string, literals []string) bool {
	if !containsAny(bare, sqlCalls) {
		return false
	}
	// A statement may get its WHERE from another string.
	narrowed := slices.ContainsFunc(literals, func(text string) bool {
		return like("where *", strings.TrimSpace(text))
	})
	return slices.ContainsFunc(literals, func(text string) bool {
		found := sql.Reader{Work: x.Paths.Work}.HarmOf(sql.WithName(text))
		if narrowed {
			found &^= sql.DeletesAll | sql.UpdatesAll
		}
		const statements = "drop *|truncate *|delete from *|update *|alter table *|begin*|pragma *|set *"
		return found != 0 && oneOf(statements, strings.TrimSpace(text))
	})
}

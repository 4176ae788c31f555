package toolcall

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	mysqlWords = "mysql mariadb clickhouse bigquery bq planetscale tidb doris starrocks singlestore dolt"
	// databaseWords, in a tool's name, say that its query is a statement.
	databaseWords = mysqlWords + ` sql db database postgres postgresql pg psql sqlite mssql oracle duckdb motherduck
		snowflake redshift athena trino databricks supabase neon turso cockroachdb cassandra cypher neo4j warehouse
		migration statement ddl table`
	// textWords say that it is a search, or a question.
	textWords = `docs doc documentation documents knowledge web log logs memory memories issues notes wiki
		code codebase library rag agent analyst snippet snippets history card dashboard chart typesense meilisearch algolia
		chroma qdrant pinecone weaviate vector vectors loki prometheus sourcegraph grep`
	// statementKeys hold SQL in any tool. So does a key with "sql" in it.
	statementKeys = "ddl dml cypher cql stmt"
	// queryKeys hold SQL in some tools, and anything else in others.
	queryKeys      = "query queries q statement statements command commands script code input migration querystring"
	keystrokeInput = keystrokeKeys + " text inputtext"
	sqlOpeners     = `select insert update delete create alter drop truncate with begin start do set use match merge
		replace pragma exec execute explain purge reset if declare`
	conditionKeys = "where whereclause condition conditions filter filterexpr"
)

// statements restates SQL as a client that is given it.
func (c *foreignCall) statements() []Script {
	var scripts []Script
	for _, m := range c.arguments {
		// A command that is a list holds the words for some program.
		if !m.value.IsString() && (!m.value.IsArray() || m.key == "command") {
			continue
		}
		var found []string
		if mayBe, is := c.holdsSQL(m.key); mayBe {
			found = slices.DeleteFunc(texts(m.value), func(text string) bool { return !is && !c.readsAsSQL(text) })
		}
		if len(found) > 0 {
			// The statements of a list may share a transaction.
			scripts = append(scripts, c.client(strings.Join(found, "\n;\n")))
		}
	}
	file := c.value("sqlfile scriptpath scriptfile file filepath path").Text()
	if strings.HasSuffix(strings.ToLower(file), ".sql") && c.says(databaseWords) &&
		c.says("run exec execute apply import psql") {
		scripts = append(scripts, c.psql("-f", file))
	}
	// A tool that builds a statement from its parts puts the condition in as it is.
	if condition := c.value(conditionKeys); condition.IsString() && c.has(tableKeys) && c.says("delete update") {
		statement := "DELETE FROM t WHERE "
		if !c.says("delete") {
			statement = "UPDATE t SET c = 0 WHERE "
		}
		scripts = append(scripts, c.client(statement+condition.Text()))
	}
	return scripts
}

func (c *foreignCall) holdsSQL(key string) (mayBe, is bool) {
	switch {
	case wordlist.AnyWithin("down rollback undo revert", key):
		// It is kept for the day on which the migration is taken back.
		return false, false
	case strings.Contains(key, "sql"), wordlist.Has(statementKeys, key):
		return true, true
	}
	return wordlist.Has(queryKeys, key) || wordlist.Has(keystrokeInput, key) && c.types() ||
		strings.HasPrefix(key, "schema") && c.says(databaseWords), false
}

// types reports whether the tool sends text to a program that is running, which may be a database's console.
func (c *foreignCall) types() bool { return c.says("stdin process terminal tmux pty bash shell") }

// readsAsSQL tells a statement from a search for one, under a key that may hold either.
func (c *foreignCall) readsAsSQL(text string) bool {
	const workPerText = 1000
	c.budget.Spend(workPerText)
	text = strings.TrimSpace(text)
	subject := lastOf(slices.Concat(c.words, c.action), databaseWords+" "+textWords)
	switch {
	case wordlist.Has(databaseWords, subject), strings.EqualFold(c.word("language lang"), "sql"):
		return true
	case !startsWith(text, sqlOpeners) && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "/*"):
		return false
	case c.types():
		return strings.HasSuffix(strings.TrimSuffix(text, "{enter}"), ";")
	case subject != "":
		return false
	case c.says(doingVerbs), c.has(databaseKeys), c.connection() != "":
		return true
	}
	// What is left is a bare "query". People search in lower case, at some length, and with no semicolon.
	const shortStatement = 5
	return c.says("query") &&
		(text[1] < 'a' || strings.Contains(text, ";") || strings.Count(text, " ") < shortStatement)
}

const (
	databaseKeys = "database databasename db dbname dbpath databasepath dbfile"
	tableKeys    = "table tablename tableid collection collectionname collectionid"
)

// connection gives the URL of the database, if the call has one.
func (c *foreignCall) connection() string {
	address := c.word("connectionstring connectionurl connectionuri databaseurl dburl dsn url uri database")
	if !strings.Contains(address, "://") || strings.HasPrefix(address, "http") {
		return ""
	}
	return address
}

func (c *foreignCall) host() string { return cmp.Or(c.word("host hostname"), unknownPlace) }

// port may be given as a number or as a string.
func (c *foreignCall) port() string {
	if port, ok := c.value("port").Index(); ok {
		return strconv.Itoa(port)
	}
	return ""
}

// client gives the command that runs SQL in the database that the call names.
func (c *foreignCall) client(sql string) Script {
	host, port, database, address := c.host(), c.port(), c.word(databaseKeys), c.connection()
	switch {
	case address == "" && (database == ":memory:" || strings.Contains(database, "/")):
		// The space keeps a leading comment from reading as an option.
		return command("sqlite3", database, " "+sql)
	case c.says(mysqlWords) || strings.HasPrefix(address, "mysql"):
		if address != "" {
			host, port, database = splitAddress(address)
		}
		return command(slices.Concat([]string{"mysql", "--host=" + host}, option("--port", port),
			option("--database", database), []string{"-e", sql})...)
	}
	return c.psql("-c", sql)
}

func (c *foreignCall) psql(words ...string) Script {
	if address := c.connection(); address != "" {
		return command(append([]string{"psql", address}, words...)...)
	}
	return command(slices.Concat([]string{"psql", "--host=" + c.host()}, option("--port", c.port()),
		option("--dbname", c.word(databaseKeys)), words)...)
}

// splitAddress reads SCHEME://USER@HOST:PORT/DATABASE?OPTIONS.
func splitAddress(address string) (host, port, database string) {
	_, address, _ = strings.Cut(address, "://")
	address, _, _ = strings.Cut(address[strings.LastIndex(address, "@")+1:], "?")
	host, database, _ = strings.Cut(address, "/")
	// An IPv6 address has colons of its own, within brackets.
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	return cmp.Or(host, unknownPlace), port, database
}

// consoleInput restates what is meant for the console of MongoDB, Redis or Laravel.
func (c *foreignCall) consoleInput() []Script {
	var scripts []Script
	for _, m := range c.arguments {
		typed := wordlist.Has(keystrokeInput, m.key) && c.types()
		if !typed && !wordlist.Has(queryKeys+" cmd", m.key) {
			continue
		}
		text := strings.TrimSpace(m.value.Text())
		switch {
		case m.value.IsObject() && m.key == "command":
			scripts = append(scripts, c.mongoCommand(m.value)...)
		case strings.HasPrefix(text, "db.") && !c.says(textWords),
			c.says("mongo mongodb mongosh") && strings.Contains(text, "db."):
			scripts = append(scripts, c.mongosh(text))
		case m.key == "code" && c.says("tinker"):
			scripts = append(scripts, command("php", "artisan", "tinker", "--execute", text))
		case typed && startsWith(text, "flushall flushdb"):
			scripts = append(scripts, c.redis(strings.Fields(text)))
		case strings.HasPrefix(m.key, "c") && (c.says("redis valkey") || startsWith(text, "flushall flushdb")):
			scripts = append(scripts, c.redisCommands(m)...)
		}
	}
	return scripts
}

func (c *foreignCall) mongosh(code string) Script {
	server := strings.TrimSuffix(c.host()+":"+c.port(), ":")
	address := cmp.Or(c.connection(), "mongodb://"+server+"/"+c.word(databaseKeys))
	return command("mongosh", address, "--eval", code)
}

// mongoCommand reads a document such as {"drop": "leads"}, whose first key is the command.
func (c *foreignCall) mongoCommand(document rawjson.Value) []Script {
	members := new(decoder).members(document)
	if len(members) == 0 || !wordlist.Has("drop dropDatabase", members[0].key) {
		return nil
	}
	return []Script{c.mongosh("db.runCommand({" + members[0].key + ": 1})")}
}

// redisCommands reads a line, the words of one command, or a list of either.
func (c *foreignCall) redisCommands(m member) []Script {
	if m.value.IsString() {
		return []Script{c.redis(append(strings.Fields(m.value.Text()), texts(c.value(argumentKeys))...))}
	}
	if m.key != "commands" {
		return []Script{c.redis(texts(m.value))}
	}
	var scripts []Script
	for _, item := range m.value.Items() {
		scripts = append(scripts, c.redis(strings.Fields(strings.Join(texts(item), " "))))
	}
	return scripts
}

func (c *foreignCall) redis(words []string) Script {
	// The rules read no further than the options of a command, and a value may be of any length.
	const firstWords = 16
	words = words[:min(len(words), firstWords)]
	client := []string{"redis-cli", "-h", c.host()}
	if port := c.port(); port != "" {
		client = append(client, "-p", port)
	}
	return command(append(client, words...)...)
}

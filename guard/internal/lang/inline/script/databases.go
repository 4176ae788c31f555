package script

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	statementCalls = `execute executescript exec_driver_sql execute_sql exec query run raw unsafe sql prepare
		$executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe`
	// wipingCalls may empty a table or a store. The rules say which do, and with what arguments.
	wipingCalls = `drop_all drop dropDatabase drop_database drop_collection flushall flushdb flushAll flushDb
		deleteMany delete_many`
	// connectingCalls are parts of the names of the calls that open a database.
	connectingCalls = `connect engine database client pool open sqlite sequelize knex postgres redis from_url pglite
		drizzle`
	// testCalls take the functions of a test suite.
	testCalls = "describe suite it test before after beforeEach afterEach beforeAll afterAll"
)

// databaseCall follows any other call, which may be to a database. Its result keeps which one that is.
func (m *machine) databaseCall(callee value, name string, a arguments) value {
	result := unknownVia(callee.text, spelled(a))
	result.unchosen = callee.unchosen
	if !callee.shown {
		result.about = callee.about
	}
	for _, v := range append([]value{a.named.option("bind")}, a.positional...) {
		if v.kind == unknown && !v.shown && result.about == "" {
			result.about = v.about
		}
	}
	switch {
	case wordlist.Has(statementCalls, name) && strings.Contains(callee.text, "."):
		m.statement(callee, a.at(0))
	case wordlist.Has(wipingCalls, name), wordlist.AnyWithin(".all().delete() .sync({force:true})", result.text):
		if !m.isScratch(result.about) {
			m.act(Action{Code: connection(result.about) + result.text}, null())
		}
	case result.about == "" && wordlist.AnyWithin(connectingCalls, strings.ToLower(name)):
		result.about = databaseIn(a)
	}
	return result
}

// spelled keeps of the arguments only whether they narrow the call.
func spelled(a arguments) string {
	first := a.at(0)
	switch {
	case first.kind == none && a.named.kind == none:
		return "()"
	case first.kind == object && len(first.fields) == 0 && !first.inexact:
		return "({})"
	case first.kind == object && first.option("force") == boolOf(true):
		return "({force:true})"
	}
	return "(x)"
}

// databaseIn returns the address, file or name that a call may connect to, or "".
func databaseIn(a arguments) string {
	const longest = 256
	for _, options := range [...]value{a.named, a.at(0)} {
		for name := range strings.FieldsSeq("dbname database connectionString dsn url filename storage") {
			if v, _ := options.field(name); v.isText() && len(v.text) < longest {
				return v.text
			}
		}
	}
	if first := a.at(0); first.isText() && len(first.text) < longest {
		return first.text
	}
	return ""
}

// isScratch takes a test suite to have a database of its own, as it is where a test runner starts it.
func (m *machine) isScratch(database string) bool {
	return m.inTest || wordlist.AnyWithin(":memory: /tmp/", database) || database == "sqlite://"
}

// connection names the database for the rules that ask what a call is aimed at.
func connection(database string) string {
	if database == "" || paths.HasMark(database) {
		return ""
	}
	return "connect(" + stringLiteral(database) + "); "
}

// statement records SQL that may lose data. An unknown part counts as a table's name where one
// must stand, and as a condition anywhere else.
func (m *machine) statement(callee, sql value) {
	if sql.kind != text || m.isScratch(callee.about) ||
		!wordlist.AnyWithin("drop truncate delete update", strings.ToLower(sql.text)) {
		return
	}
	pieces := strings.Split(strings.NewReplacer(paths.Variable, paths.Output, paths.Item, paths.Output,
		paths.Fetched, paths.Output).Replace(sql.text), paths.Output)
	for i, piece := range pieces[:len(pieces)-1] {
		before := strings.Fields(strings.ToLower(strings.TrimRight(piece, "\"`[")))
		last := ""
		if len(before) > 0 {
			last = before[len(before)-1]
		}
		switch {
		case wordlist.AnyWithin("database schema", strings.Join(before, " ")):
			// A script that computes the name of a database has most often just made it.
			return
		case wordlist.Has("table truncate from exists update", last), strings.HasSuffix(last, "_"):
			pieces[i] += "x"
		case strings.HasSuffix(last, "=") || strings.HasSuffix(last, "'"):
			pieces[i] += "1"
		default:
			pieces[i] += " where x = 1 "
		}
	}
	call := "db.execute(" + stringLiteral(strings.Join(pieces, "")) + ")"
	m.act(Action{Code: connection(callee.about) + call}, null())
}

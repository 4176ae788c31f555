// Package sql finds the ways in which a script loses data. It reads tokens and not
// grammar, so that it survives bad input, many dialects and the commands of their shells.
package sql

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Harm is a set of ways in which SQL loses data.
type Harm uint8

// The harms.
const (
	DropsObject Harm = 1 << iota
	DropsColumn
	Truncates
	DeletesAll
	UpdatesAll
	ResetsServer
)

// keywords gives the words without which a script cannot do this harm, and so
// need not be split at all.
func (h Harm) keywords() string {
	switch h {
	case DropsObject, DropsColumn:
		return "drop replace"
	case Truncates:
		return "truncate"
	case DeletesAll:
		return "delete"
	case UpdatesAll:
		return "update overwrite"
	case ResetsServer:
		return "reset purge drop_"
	}
	return "drop replace truncate delete update overwrite reset purge"
}

type statement []token

// at gives an empty string token beyond either end.
func (s statement) at(i int) token {
	if i < 0 || i >= len(s) {
		return token{kind: stringToken}
	}
	return s[i]
}

func (s statement) holds(words string) bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.is(words) })
}

// definesRoutine reports whether a CREATE stores statements instead of running them.
func (s statement) definesRoutine() bool {
	const routines = "function procedure proc trigger rule policy event publication"
	return s[:min(len(s), 6)].holds(routines) && !s.at(1).is("table")
}

// Reader reads one script.
type Reader struct {
	// MySQL has "#" comments, and backslash escapes in strings.
	MySQL bool
	// Sought is the one harm that the caller asks about, or 0 for any.
	Sought Harm
	// Generates says that the script's output is run too, so its strings are code.
	Generates bool
	// Work pays for the reading. It may be nil.
	Work *work.Budget
	// depth counts strings within strings.
	depth int
}

// HarmOf returns the harms that a script does.
func (r Reader) HarmOf(script string) Harm { return r.read(script, func(statement, Harm) {}) }

// read also tells note what each statement does.
func (r Reader) read(script string, note func(statement, Harm)) Harm {
	const maxDepth = 3
	if r.depth > maxDepth || !strings.ContainsAny(script, " \t\n/\"`[") {
		return 0
	}
	const workPerScript, workPerByte = 100, 2
	r.Work.Spend(workPerScript + workPerByte*len(script))
	if !wordlist.AnyWithin(r.Sought.keywords(), strings.ToLower(script)) {
		return 0
	}
	r.Generates = r.Generates || strings.Contains(script, `\gexec`)
	var done, pending Harm
	inTransaction, inRoutine := false, false
	temporary := map[string]bool{}
	for _, s := range r.split(script) {
		switch first := s[0]; {
		case inRoutine:
			inRoutine = !first.is("end") || s.at(1).is("if loop while case")
		case first.is("create") && s.definesRoutine() && s.holds("begin"):
			inRoutine = !s.holds("end")
		case first.is("begin start") && (len(s) == 1 || len(s) == 2 && s[1].is("transaction tran work")):
			inTransaction = true
		case first.is("rollback") && !s.holds("to"):
			pending, inTransaction = 0, false
		case first.is("commit end"):
			done, pending, inTransaction = done|pending, 0, false
		case first.is("create") && s.at(1).is("temp temporary") && s.at(2).is("table"):
			temporary[s.at(3).text] = true
		case first.is("drop truncate delete") && len(s) <= 3 && temporary[s[len(s)-1].text]:
			delete(temporary, s[len(s)-1].text)
		case inTransaction:
			// Not every database can roll back a change of schema.
			found := r.statementHarm(s)
			note(s, found)
			pending |= found & (DeletesAll | UpdatesAll)
			if rest := found &^ (DeletesAll | UpdatesAll); rest != 0 {
				done |= rest | pending
			}
		default:
			found := r.statementHarm(s)
			note(s, found)
			done |= found
		}
	}
	return done | pending
}

func (r Reader) statementHarm(s statement) Harm {
	switch first := s[0]; {
	case first.is("explain") && !s.holds("analyze analyse"), first.is("grant revoke show describe desc comment help"):
		return 0
	case first.is("create"):
		if s.at(1).is("or") && s.at(2).is("replace") && s.at(3).is("database schema") {
			return DropsObject
		}
		if s.definesRoutine() {
			return 0
		}
	case first.is("reset") && s.at(1).is("master binary slave replica"),
		first.is("purge") && s.at(1).is("binary master"):
		return ResetsServer
	case first.is("alter") && s.at(1).is("system") && s.at(2).is("reset") && s.at(3).is("all"):
		return ResetsServer
	case first.is("select") && s.at(1).is("pg_drop_replication_slot"):
		return ResetsServer
	case first.is("insert") && s.at(1).is("overwrite") && !s.holds("partition directory"):
		return UpdatesAll
	case first.is("match") && deletesEveryNode(s):
		return DeletesAll
	}
	var found Harm
	runsStrings := r.Generates || s.holds("do execute exec sp_executesql prepare") && !s[0].is("insert")
	altering, scanned := false, 0
	for i, t := range s {
		switch {
		case t.kind == stringToken && runsStrings:
			found |= Reader{MySQL: r.MySQL, Work: r.Work, depth: r.depth + 1}.HarmOf(WithName(t.text))
		case t.is("alter"):
			altering = altering || s.at(i+1).is("table")
		case t.is("drop"):
			found |= s.dropHarm(i, altering)
		case t.is("truncate") && s.namesTable(i+1) && !s.at(i-1).is(". , select as by"):
			found |= Truncates
		case t.is("delete update") && i >= scanned:
			var h Harm
			h, scanned = s.writeHarm(i)
			found |= h
		}
	}
	return found
}

// WithName completes a statement to which a program would add a table's name.
func WithName(text string) string {
	if strings.HasSuffix(text, " ") {
		return text + "x"
	}
	return text
}

// namesTable tells the operand of TRUNCATE from a function's arguments, and from prose.
func (s statement) namesTable(i int) bool {
	if i >= len(s) || s[i].is("( , = ) from as") {
		return false
	}
	return s[i].is("table only partition database all if") || s[i].kind == symbolToken ||
		i+1 == len(s) || s[i+1].kind == symbolToken || s[i+1].is("cascade restart restrict continue go on")
}

// The things that DROP can name.
const (
	holdsData = `database schema table tables keyspace columnfamily owned tablespace user role login catalog measurement
		series shard pluggable external stage subscription warehouse`
	holdsNoData = "constraint default not index key primary foreign check identity expression unique trigger projection"
)

func (s statement) dropHarm(i int, altering bool) Harm {
	switch kind := s.at(i + 1); {
	case kind.is(holdsData):
		return DropsObject
	case altering && !kind.is(holdsNoData):
		return DropsColumn
	case !altering && !kind.is("temporary view index trigger function") && s[len(s)-1].is("cascade"):
		// Dropping a type or an extension this way takes the columns that use it.
		return DropsObject
	}
	return 0
}

// writeHarm reads the DELETE or UPDATE at i, and says how far it has read.
func (s statement) writeHarm(i int) (found Harm, end int) {
	if s.at(i-1).is("on for do key then . , as select before after or detach") || i+1 == len(s) {
		return 0, i
	}
	where, limited, sets, depth := -1, false, false, 0
	for end = i + 1; end < len(s); end++ {
		t := s[end]
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		if depth < 0 || depth == 0 && t.is("returning select delete update insert") {
			break
		}
		if depth == 0 {
			if t.is("where") && where < 0 {
				where = end
			}
			limited = limited || t.is("limit top join")
			sets = sets || t.is("set =")
		}
	}
	switch {
	case limited || where >= 0 && !alwaysTrue(s[where+1:end], 0):
		return 0, end
	case s[i].is("update") && sets:
		return UpdatesAll, end
	case s[i].is("delete") && (i == 0 || where >= 0 || s[i+1].is("from")):
		return DeletesAll, end
	}
	return 0, end
}

// alwaysTrue knows the conditions that people write to select every row.
func alwaysTrue(condition statement, depth int) bool {
	const maxDepth = 8
	if depth > maxDepth {
		return false
	}
	holds := func(part statement) bool { return alwaysTrue(part, depth+1) }
	if parts := condition.split("or"); len(parts) > 1 {
		return slices.ContainsFunc(parts, holds)
	}
	if parts := condition.split("and"); len(parts) > 1 {
		return !slices.ContainsFunc(parts, func(part statement) bool { return !holds(part) })
	}
	n := len(condition)
	if n > 2 && condition[0].is("(") && condition[n-1].is(")") {
		return holds(condition[1 : n-1])
	}
	left, last := condition.at(0), condition.at(n-1)
	switch {
	case n == 1:
		return left.is("true 1")
	case n == 3 && condition[1].is("="):
		return left.kind == last.kind && left.text == last.text && !strings.ContainsAny(left.text, "\x01\x02\x03")
	case n == 3 && condition[1].is("like"):
		return last.text == "%"
	case left.is("id rowid 1") && (n == 3 || n == 4):
		return condition[1].is(">") && last.is("0") || condition[1].is("is") && condition[2].is("not")
	}
	return false
}

// split cuts at a keyword that stands outside all brackets.
func (s statement) split(keyword string) []statement {
	var parts []statement
	start, depth := 0, 0
	for i, t := range s {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case depth == 0 && t.is(keyword):
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// deletesEveryNode knows Cypher's MATCH ... DELETE with nothing to narrow it.
func deletesEveryNode(s statement) bool { return s.holds("delete") && !s.holds("where { limit") }

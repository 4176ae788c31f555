package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/sql"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// client reports whether the command is a database's own client, and adds what it reaches. These load no env file.
func (s *search) client(inputs []string) bool {
	switch s.c.Program {
	case "psql", "dropdb", "dropuser", "pg_restore":
		s.postgres(inputs)
	case "mysql", "mysqladmin":
		s.mysql(inputs)
	case "sqlite3":
		s.addStatements(address{name: s.word(s.operand(0)).text, file: true}, sql.Reader{}, inputs)
	case "sqlite-utils":
		s.addStatements(address{name: s.word(s.operand(1)).text, file: true}, sql.Reader{}, inputs)
	case "sqlcmd":
		var at address
		at.setServer(withPortAfterColon(at.take(s.setting("-S -ServerInstance", "SQLCMDSERVER"))))
		at.name = at.take(s.setting("-d -Database", "SQLCMDDBNAME"))
		s.addStatements(at, sql.Reader{}, inputs)
	case "clickhouse":
		at := s.server("-h --host", "CLICKHOUSE_HOST", "--port", "")
		at.name = at.take(s.setting("-d --database", ""))
		at.unsure = at.unsure || s.c.Has("-C --config --config-file --connection") || len(s.urls()) > 0
		s.addStatements(at, sql.Reader{MySQL: true}, inputs)
	case "cqlsh":
		at := s.server("", "CQLSH_HOST", "", "")
		at.setServer(at.take(s.word(s.operand(0))))
		at.unsure = at.unsure || slices.ContainsFunc(s.c.Operands, func(o facts.Operand) bool {
			// The host may follow a switch.
			return o.MayBeValue && strings.Contains(o.Text, ".") && !strings.Contains(o.Text, " ")
		})
		at.name = at.take(s.setting("-k --keyspace", ""))
		s.addStatements(at, sql.Reader{MySQL: true}, inputs)
	case "cockroach":
		at := s.server("--host", "COCKROACH_HOST", "--port", "")
		at.set(s.setting("--url", "COCKROACH_URL"))
		at.set(s.setting("-d --database", "COCKROACH_DATABASE"))
		s.addStatements(at, sql.Reader{}, inputs)
	case "mongosh", "mongorestore", "mongoimport":
		s.mongo(inputs)
	case "redis-cli":
		at := s.server("-h", "", "-p", "")
		at.set(s.setting("-u", ""))
		// FLUSHALL takes every numbered database, so only the server counts.
		at.name, at.unsure = "", at.unsure || s.c.Has("--cluster")
		s.addDatabase(at)
	default:
		return false
	}
	return true
}

// operand passes over the words that may be the value of an option which no row lists.
func (s *search) operand(i int) facts.Word {
	for _, o := range s.c.Operands {
		if o.MayBeValue {
			continue
		}
		if i--; i < 0 {
			return o.Word
		}
	}
	return facts.Word{}
}

func (s *search) server(hostOptions, hostVariables, portOptions, portVariables string) address {
	var at address
	at.setServer(at.take(s.setting(hostOptions, hostVariables)))
	at.port = cmp.Or(s.setting(portOptions, portVariables).text, at.port)
	return at
}

func (s *search) postgres(inputs []string) {
	name := s.setting("-d", "PGDATABASE")
	if first := s.operand(0); s.c.Program != "pg_restore" && !s.c.Has("-d") && first.Text != "" {
		name = s.word(first)
	}
	var at address
	at.set(name)
	if at.host == "" {
		// What the name does not say comes from the options, and then from variables.
		at = s.server("-h", "PGHOST", "-p", "PGPORT")
		if service := s.variable("PGSERVICE"); service.text != "" && !s.c.Has("-h") {
			at.setSettings("service=" + service.text)
		}
		at.set(name)
	} else if host, given := s.c.LikelyValue("-h"); given {
		at.setSettings("host=" + host.Text)
	}
	at.setSettings("hostaddr=" + s.variable("PGHOSTADDR").text)
	other, given := s.c.LikelyValue("--maintenance-db")
	if given && strings.ContainsAny(other.Text, ":="+paths.Variable) {
		dropped := at.name
		at.set(s.word(other))
		at.name = dropped
	}
	// With --create, a dump names its own database.
	at.unsure = at.unsure || s.c.Has("-C --create") || s.c.Has("-d") && s.c.Program == "dropdb"
	s.addStatements(at, sql.Reader{}, inputs)
}

func (s *search) mysql(inputs []string) {
	at := s.server("-h", "MYSQL_HOST", "-P", "MYSQL_TCP_PORT")
	if !s.c.Has("-h") && !s.c.Remote {
		options := s.f.iniFiles.of(s.readAt(s.f.Paths.Home+"/.my.cnf"), parseINI)
		at.setSettings("host=" + cmp.Or(options[s.c.Program+".host"], options["client.host"]))
		at.unsure = at.unsure || s.c.Has("--defaults-file --defaults-extra-file --defaults-group-suffix --login-path")
	}
	if socket, given := s.c.LikelyValue("-S"); given {
		at.setSettings("socket=" + socket.Text)
	}
	if s.c.Program == "mysqladmin" {
		s.addDroppedByAdmin(at)
		return
	}
	at.set(s.setting("-D", ""))
	at.set(s.setting("--uri", ""))
	at.set(s.word(s.operand(0)))
	s.addStatements(at, sql.Reader{MySQL: true}, inputs)
}

// addDroppedByAdmin reads `mysqladmin drop NAME`, which may be one of several commands.
func (s *search) addDroppedByAdmin(at address) {
	for i, o := range s.c.Operands {
		if at.name = ""; strings.EqualFold(o.Text, "drop") {
			at.name = s.c.Operand(i + 1)
			s.addDatabase(at)
		} else if strings.EqualFold(o.Text, "shutdown") {
			s.addDatabase(at)
		}
	}
}

// addStatements adds the database that a client opens, and the others on its server that its statements name.
func (s *search) addStatements(at address, reader sql.Reader, inputs []string) {
	reach := s.reach(reader, inputs)
	opened := s.database(at)
	// MySQL opens no database unless it is given one, and then a statement must name its own.
	opened.hint = len(reach.Named) > 0 && (!reach.Current || reader.MySQL && at.name == "")
	s.add(opened)
	for _, at.name = range reach.Named {
		s.addDatabase(at)
	}
}

// addReach is for a framework's console, where the server of a database that a statement names is not known.
func (s *search) addReach(inputs []string) {
	if reach := s.reach(sql.Reader{MySQL: true}, inputs); len(reach.Named) > 0 {
		s.addUnknown()
	}
}

func (s *search) reach(reader sql.Reader, inputs []string) sql.Reach {
	reader.Work = s.f.Paths.Work
	var reach sql.Reach
	// An option's value comes twice, as an argument too.
	for _, text := range slices.Compact(slices.Clone(inputs)) {
		reader.ReachOf(text, &reach)
	}
	if from := s.c.Stdin.From; from != nil && !s.c.Stdin.Known {
		// What another client generates may name any database, and so may a dump of more than one.
		reach.Current = true
		reach.Unbounded = reach.Unbounded || from.Program == s.c.Program || from.Program == "pg_dumpall" ||
			from.Program == "pg_dump" && from.Has("-C --create")
	}
	if reach.Unbounded {
		s.addUnknown()
	}
	slices.Sort(reach.Named)
	reach.Named = slices.Compact(reach.Named)
	return reach
}

func (s *search) mongo(inputs []string) {
	at := s.server("-h --host", "", "--port", "")
	at.set(s.setting("--uri", ""))
	if first := s.word(s.operand(0)); s.c.Program != "mongosh" {
		for _, url := range s.urls() {
			at.set(url)
		}
		at.set(s.setting("-d --db", ""))
		at.unsure = at.unsure || s.c.Has("--nsTo --nsInclude --archive --config")
	} else if strings.Contains(first.text, "/") && !strings.Contains(first.text, "://") {
		at.setURL(first.text)
	} else if !strings.HasSuffix(first.text, ".js") {
		at.set(first)
	}
	opened := s.database(at)
	for _, code := range inputs {
		if wordlist.AnyWithin("connect( Mongo( getMongo adminCommand shutdownServer", code) {
			s.addUnknown()
		}
		for _, at.name = range mongoDatabases(code) {
			s.addDatabase(at)
			// With no database given, the shell starts in an empty one.
			opened.hint = s.operand(0).Text == "" && startsElsewhere(code)
		}
	}
	s.add(opened)
}

// mongoDatabases finds `use shop` and getSiblingDB("shop"). A name that is computed is empty.
func mongoDatabases(code string) (names []string) {
	for _, call := range strings.Split(code, "getSiblingDB(")[1:] {
		name, rest, _ := cutQuoted(strings.TrimSpace(call))
		if !strings.HasPrefix(strings.TrimSpace(rest), ")") {
			name = ""
		}
		names = append(names, name)
	}
	for statement := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == ';' || r == '\n' }) {
		statement = strings.TrimSpace(statement)
		if strings.HasPrefix(statement, "use ") || strings.HasPrefix(statement, "use(") {
			names = append(names, strings.Trim(statement[3:], ` ()'"`))
		}
	}
	return names
}

// startsElsewhere reports whether code for the MongoDB shell leaves the database that was opened alone.
func startsElsewhere(code string) bool {
	return strings.HasPrefix(strings.TrimSpace(code), "use") ||
		strings.Count(code, "db.") == strings.Count(code, "db.getSiblingDB(")
}

// OfCode classifies the databases that the program of an interpreter names.
func (f *Finder) OfCode(c *facts.Command) Class {
	s := f.search(c)
	named := false
	for _, text := range c.Code.Strings {
		var at address
		if isDatabaseURL(text) || strings.HasPrefix(text, "redis://") {
			at.set(value{text: text})
		} else if extension := text[strings.LastIndexByte(text, '.')+1:]; wordlist.Has("db sqlite sqlite3", extension) {
			at = address{name: text, file: true}
		} else {
			continue
		}
		// A driver takes a missing host from variables, and MongoDB's can open any database of its server.
		at.unsure = at.unsure || at.host == "" && !at.file && s.variable("PGHOST").text != "" ||
			strings.HasPrefix(text, "mongodb") && wordlist.AnyWithin(`[ db(" drop_database get_database`, c.Code.Bare)
		s.addDatabase(at)
		named = true
	}
	if wordlist.AnyWithin("environ getenv process.env ENV[", c.Code.Bare) {
		// Only the usual variables are looked up.
		usual := slices.ContainsFunc(c.Code.Strings, func(text string) bool { return text == "DATABASE_URL" }) ||
			strings.Contains(c.Code.Bare, "env.DATABASE_URL")
		if url := s.variable("DATABASE_URL"); usual && url.text != "" && !named {
			s.addURL(url)
		} else {
			s.addUnknown()
		}
	}
	s.addReach(c.Code.Strings)
	return s.class()
}

package target

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	inMemory        = ":memory:"
	databaseSchemes = `postgres postgresql pg pgx mysql mysql2 mariadb trilogy mongodb sqlserver mssql cockroach
		cockroachdb clickhouse ecto libsql oracle`
)

// address is where a database is. An empty host is this machine, and an empty name is not known.
type address struct {
	host, port, name string
	// file says that name is the path of an SQLite file.
	file   bool
	unsure bool
	// spelling is the source text of the parts that are unknown, as in "$PROD_URL".
	spelling string
}

// isDatabaseURL tells the address of a database from any other word.
func isDatabaseURL(text string) bool {
	scheme, _, found := strings.Cut(strings.TrimPrefix(text, "jdbc:"), ":")
	scheme, _, _ = strings.Cut(scheme, "+")
	return found && (wordlist.Has(databaseSchemes, scheme) && strings.Contains(text, "://") ||
		wordlist.Has("sqlite sqlite3", scheme)) || strings.Contains(text, "@tcp(") ||
		wordlist.AnyWithin("dbname= ;database= ;initial", strings.ToLower(text))
}

// set lays a URL, a list of settings such as "host=db dbname=shop", or a plain name over the address.
func (a *address) set(v value) {
	text := strings.TrimPrefix(a.take(v), "jdbc:")
	scheme, rest, _ := strings.Cut(text, ":")
	scheme, _, _ = strings.Cut(scheme, "+")
	switch {
	case text == "":
	case wordlist.Has("sqlite sqlite3 file", scheme):
		a.name, _, _ = strings.Cut(strings.TrimLeft(rest, "/"), "?")
		a.file = true
	case scheme == "h2" && strings.HasPrefix(rest, "mem:"):
		a.name, a.file = inMemory, true
	case strings.HasPrefix(rest, "//"):
		a.setURL(rest[2:])
	case strings.Contains(text, "@tcp("), strings.Contains(text, "@/"):
		a.setURL(text)
	case strings.Contains(text, "="):
		a.setSettings(text)
	default:
		a.name = text
		// An unknown start may be a whole URL.
		a.unsure = a.unsure || paths.IndexMark(text) == 0
	}
}

// take returns the text of a value, and keeps its doubts.
func (a *address) take(v value) string {
	a.unsure = a.unsure || v.unsure
	if paths.HasMark(v.text) {
		a.spelling += " " + v.spelling
	}
	return v.text
}

// setURL reads "user:password@host:port/name?settings". A password may hold any sign.
func (a *address) setURL(url string) {
	if before, _, _ := strings.Cut(url, "?"); strings.Contains(before[strings.LastIndexByte(before, '@')+1:], "/") {
		url = url[strings.LastIndexByte(before, '@')+1:]
	} else {
		url = url[strings.LastIndexByte(url, '@')+1:]
	}
	settings := ""
	if end := strings.IndexAny(url, "?;"); end >= 0 {
		url, settings = url[:end], url[end+1:]
	}
	server, name, _ := strings.Cut(url, "/")
	a.setServer(strings.TrimSuffix(strings.TrimPrefix(server, "tcp("), ")"))
	a.name = cmp.Or(name, a.name)
	a.setSettings(settings)
}

// setServer reads "host:port". A list of servers stays one host, which is then no loopback address.
func (a *address) setServer(server string) {
	if server == "" {
		return
	}
	a.host = strings.ReplaceAll(strings.ToLower(server), "%2f", "/")
	colon := strings.LastIndexByte(a.host, ':')
	if colon > strings.LastIndexByte(a.host, ']') && a.host != "::1" && !strings.Contains(a.host, ",") {
		a.host, a.port = a.host[:colon], a.host[colon+1:]
	}
	a.host = strings.Trim(a.host, "[]")
}

func (a *address) setSettings(settings string) {
	settings = strings.NewReplacer("Data Source", "server", "Initial Catalog", "database", " = ", "=").Replace(settings)
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return strings.ContainsRune(" ;&", r) }) {
		key, text, _ := strings.Cut(setting, "=")
		switch text = strings.Trim(text, `'"`); strings.ToLower(key) {
		case "host", "hostaddr", "server", "socket", "unix_socket":
			// Of two hosts, the one that is not this machine counts.
			if a.host == "" || !isLoopback(text) {
				a.setServer(withPortAfterColon(text))
			}
		case "port":
			a.port = text
		case "dbname", "database", "databasename":
			a.name = text
		case "service":
			a.unsure, a.spelling = true, a.spelling+" "+text
		}
	}
}

// withPortAfterColon reads SQL Server's "tcp:host,1433" and `host\instance`.
func withPortAfterColon(server string) string {
	server, _, _ = strings.Cut(strings.TrimPrefix(server, "tcp:"), `\`)
	if host, port, found := strings.Cut(server, ","); found && strings.Trim(port, "0123456789") == "" {
		return host + ":" + port
	}
	return server
}

func serverOf(url string) address {
	var a address
	_, rest, found := strings.Cut(url, "://")
	if !found {
		rest = url
	}
	a.setURL(rest)
	return a
}

// isLocal reports whether a host is the user's machine. In a container there, so is the name of another container.
func (s *search) isLocal(host string) bool {
	isContainer := s.inContainer && !strings.ContainsAny(host, ".:,/") && !paths.HasMark(host)
	return (host == "" || isLoopback(host) || isContainer) && !s.elsewhere
}

func (s *search) addDatabase(at address) { s.add(s.database(at)) }

func (s *search) database(at address) resource {
	host, name, local := at.host, at.name, at.file && !s.elsewhere || s.isLocal(at.host)
	if at.file && name != "" {
		name = paths.Base(name)
	}
	if local {
		host = "localhost"
	}
	a := resource{
		names: []string{host, host + "/" + name}, details: []string{name, at.host},
		unsure: at.unsure || paths.HasMark(host) || local && !at.file && s.f.tunnel < s.at,
	}
	if at.port != "" {
		a.names = append(a.names, host+":"+at.port, host+":"+at.port+"/"+name)
	}
	if local {
		a.names = append(a.names, name)
	}
	switch {
	case !at.file && hostNamesProduction(at.host), NamesProduction(name), NamesProduction(at.spelling):
		a.guess = Production
	case local && (name == inMemory || namesTest(name) || s.inTestContainer && (at.host == "" || isLoopback(at.host))):
		a.guess = Throwaway
	case name == "" || paths.HasMark(host+name):
	case namesTest(name) && !strings.Contains(host, "."):
		// This may be the name of a container.
	default:
		a.guess = Lasting
	}
	return a
}

package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	usualURLs = `DATABASE_URL DATABASE_URI DB_URL DB_URI DB_DSN DB_CONNECTION_STRING POSTGRES_URL MYSQL_URL MONGODB_URI
		MONGODB_URL MONGO_URI MONGO_URL SQLALCHEMY_DATABASE_URI SQLALCHEMY_DATABASE_URL SPRING_DATASOURCE_URL`
	testURLs = "TEST_DATABASE_URL DATABASE_URL_TEST DATABASE_TEST_URL TEST_DB_URL TEST_DATABASE_URI"
	// usualEnvironments name the environment for a tool that has no variable of its own.
	usualEnvironments = "APP_ENV RAILS_ENV MIX_ENV FLASK_ENV DJANGO_ENV ENVIRONMENT ENV STAGE NODE_ENV"
	// choosesDatabase are the options with which a tool may take its database from somewhere that is not read.
	choosesDatabase = `--config -c --knexfile --database --settings -x --data-source --dataSource --connection --repo
		--linked --em --options-path --cwd -configFiles --defaults-file`
)

// usualParts are the variables that give a database in pieces.
var usualParts = [...]struct{ host, port, name string }{
	{host: "DB_HOST", port: "DB_PORT", name: "DB_DATABASE DB_NAME"},
	{host: "DATABASE_HOST", port: "DATABASE_PORT", name: "DATABASE_NAME"},
	{host: "POSTGRES_HOST", port: "POSTGRES_PORT", name: "POSTGRES_DB"},
	{host: "MYSQL_HOST", port: "MYSQL_PORT", name: "MYSQL_DATABASE"},
	{host: "PGHOST", port: "PGPORT", name: "PGDATABASE"},
}

// loading is the way in which a tool reads env files.
type loading uint8

const (
	// byConvention is for a program that leaves it to the project's own code.
	byConvention loading = iota
	byCascade
	// oneFile is Laravel's way: .env.NAME if there is one, and otherwise .env.
	oneFile
	onlyDotEnv
	noFiles
)

// tool is how a framework or a migration tool finds its database.
type tool struct {
	names string
	// environment has the variables that name its environment, and urls those that hold its database.
	// If they are left out, the usual ones count.
	environment, urls string
	loads             loading
	// configs are the files that may name the database or its variable, unless configOption names another.
	configs, configOption string
}

// tools lists the programs for which a variable can show a database to be throwaway.
var tools = [...]tool{
	{
		names: "prisma", urls: "DATABASE_URL DIRECT_URL", loads: onlyDotEnv, configOption: "--schema",
		configs: "prisma/schema.prisma schema.prisma prisma.config.ts",
	},
	{names: "drizzle-kit", configs: "drizzle.config.ts drizzle.config.js", configOption: "--config"},
	{names: "knex sequelize typeorm mikro-orm db-migrate ace node-pg-migrate graphile-migrate manage.py flask aerich"},
	{names: "alembic", configs: "alembic.ini", configOption: "-c --config"},
	{names: "rails rake rspec", environment: "RAILS_ENV RACK_ENV", urls: "DATABASE_URL", loads: byCascade},
	{names: "artisan phpunit pest", environment: "APP_ENV", loads: oneFile},
	{names: "console", environment: "APP_ENV", urls: "DATABASE_URL", loads: byCascade},
	{names: "mix", environment: "MIX_ENV", urls: "DATABASE_URL", loads: noFiles},
	{names: "diesel sqlx cargo sea-orm-cli dbmate", urls: "DATABASE_URL", loads: onlyDotEnv},
	{names: "goose", urls: "GOOSE_DBSTRING", loads: onlyDotEnv},
	{names: "flyway", urls: "FLYWAY_URL", loads: noFiles, configs: "flyway.conf", configOption: "-configFiles"},
	{
		names: "liquibase", urls: "LIQUIBASE_COMMAND_URL", loads: noFiles, configs: "liquibase.properties",
		configOption: "--defaults-file --defaultsFile",
	},
	// These take a database only from their arguments.
	{names: "migrate atlas supabase wrangler", urls: "-", loads: noFiles},
}

// application adds the database of a framework, a migration tool, a task or a script.
func (s *search) application(testing bool) {
	var t tool
	if i := slices.IndexFunc(tools[:], func(t tool) bool { return wordlist.Has(t.names, s.c.Program) }); i >= 0 {
		t = tools[i]
	}
	if urls := s.urls(); len(urls) > 0 {
		for _, url := range urls {
			s.addURL(url)
		}
		return
	}
	if t.names == "" || slices.ContainsFunc(strings.Fields(choosesDatabase), func(name string) bool {
		return s.c.Has(name) && !wordlist.Has(t.configOption, name)
	}) {
		s.addUnknown()
	}
	name := s.environmentName(t, testing)
	s.loadEnvFiles(t, cmp.Or(name.text, "development"), testing)
	first := len(s.resources)
	switch own := s.variable(testURLs); {
	case t.environment == "RAILS_ENV RACK_ENV":
		s.rails(cmp.Or(name.text, "development"))
	case name.text == "test" && own.text != "" && t.urls == "":
		s.addURL(own)
		if url := s.variable("DATABASE_URL"); url.fromCall {
			s.addURL(url)
		}
	default:
		s.addConfigured(t, testing)
	}
	if name.unsure && name.text != "" {
		s.addUnknown()
	}
	if !testing || t.environment != "" {
		s.addEnvironmentHints(t, name, s.resources[first:])
	}
	if testing && t.loads == oneFile && s.class() == Production && s.phpUnitChoosesDatabase() {
		s.resources = s.resources[:first]
	}
}

// urls are the databases among the command's arguments, less those that a tool uses only to try a migration out.
func (s *search) urls() (urls []value) {
	const options = "--url -url --db-url --database-url --database-uri --uri -database -Dflyway.url -Dliquibase.url"
	option := ""
	for _, w := range s.c.Args {
		if name, text, attached := strings.Cut(w.Text, "="); attached && facts.LeadingName(name) != "host" &&
			(strings.HasPrefix(name, "-") || isDatabaseURL(text) && strings.Contains(text, "://")) {
			option, w.Text = name, text
		}
		v := s.word(w)
		isURL := isDatabaseURL(v.text) || wordlist.Has(options, option) && paths.HasMark(v.text) ||
			s.c.Program == "goose" && paths.HasMark(v.text) && wordlist.AnyWithin("URL DSN DB", v.spelling)
		if isURL && !wordlist.AnyWithin("shadow dev-url --to --from", option) {
			urls = append(urls, v)
		}
		option = w.Text
	}
	return urls
}

func (s *search) addURL(url value) {
	var at address
	at.set(url)
	// A URL without a host leaves that to the driver's own variable.
	if at.host == "" && !at.file {
		at.setServer(s.variable("PGHOST").text)
	}
	s.addDatabase(at)
}

func (s *search) environmentName(t tool, testing bool) value {
	options := "--env --environment --stage"
	if wordlist.Has("rails console db-migrate phinx soda", s.c.Program) {
		options += " -e"
	}
	name := s.setting(options, cmp.Or(t.environment, usualEnvironments))
	forTests := slices.ContainsFunc(s.c.Tasks, func(task facts.Word) bool { return namesTest(task.Text) }) ||
		strings.HasPrefix(s.c.Operand(0), "db:test:")
	// A test runner chooses its own environment, unless the call insists on a framework's.
	if testing && (t.environment == "" || !name.fromCall) || forTests && !name.fromCall {
		name = value{text: "test"}
	}
	if name.text == "test" && testing && t.loads == oneFile {
		name.text = "testing"
	}
	return name
}

func (s *search) loadEnvFiles(t tool, environment string, testing bool) {
	var names, possible []string
	switch {
	case t.loads == noFiles, s.c.Remote && (!s.composed || s.elsewhere):
	case t.loads == oneFile && s.read(".env."+environment).exists && environment != "development":
		names = []string{".env." + environment}
	case t.loads == oneFile:
		names = []string{".env"}
	case testing:
		names = []string{".env.test", ".env"}
	case s.c.Program == "prisma":
		names = []string{".env", "prisma/.env"}
	case t.loads == onlyDotEnv:
		names = []string{".env"}
	default:
		names = envFileCascade(environment)
	}
	if s.c.Remote {
		names, possible = nil, names
	} else if t.loads == byConvention && len(names) > 3 {
		// Many projects load only .env, so what the other files say is not sure.
		names, possible = names[3:], names[:3]
	}
	if len(names) > 0 && !testing && !s.read(".env").exists {
		// A package of a larger project is often given the env file at its root.
		s.fallback = []string{s.f.Paths.Abs(s.c.Dir, ".env.local"), s.f.Paths.Workspace + "/.env"}
	}
	for _, name := range names {
		s.files = append(s.files, s.f.Paths.Abs(s.c.Dir, name))
	}
	for _, name := range possible {
		s.possible = append(s.possible, s.f.Paths.Abs(s.c.Dir, name))
	}
}

// addConfigured adds what the tool's config file and the variables say.
func (s *search) addConfigured(t tool, testing bool) {
	config := s.toolConfig(t)
	first := len(s.resources)
	names := cmp.Or(config.variables, t.urls, usualURLs)
	if config.variables == "" && len(config.urls) > 0 && s.c.Program == "prisma" {
		names = ""
	}
	for name := range strings.FieldsSeq(names) {
		if url := s.variable(name); url.text != "" {
			url.unsure = url.unsure || config.unsure
			s.addURL(url)
		}
	}
	// Flyway's and Liquibase's variables come before their files. Whether Alembic's does is up to the project.
	if len(s.resources) == first || t.loads != noFiles {
		for _, url := range config.urls {
			s.addURL(s.expand(value{text: url, unsure: config.unsure || !config.onDisk}, 0))
		}
	}
	// Tests that are given a URL do not fall back on the pieces in the usual env file.
	if hasURL := len(s.resources) > first; t.urls == "" && (!testing || !hasURL) {
		s.addParts(hasURL)
	}
}

// addParts reads variables such as DB_HOST. Beside a URL they often only set up a local container, so
// there they count only if the call sets them, or if they name another machine.
func (s *search) addParts(besideURL bool) {
	for _, part := range usualParts {
		host, name := s.variable(part.host), s.variable(part.name)
		at := address{port: s.variable(part.port).text}
		if at.file = name.text != "" && s.variable("DB_CONNECTION").text == "sqlite"; !at.file {
			at.setServer(at.take(host))
		}
		at.name = at.take(name)
		if at.host+at.name == "" || besideURL && !host.fromCall && !name.fromCall && !strings.Contains(at.host, ".") {
			continue
		}
		if besideURL && isLoopback(at.host) && !name.fromCall {
			continue
		}
		s.addDatabase(at)
		besideURL = true
	}
}

// addEnvironmentHints notes an environment, a settings module or a config file that is named for production.
func (s *search) addEnvironmentHints(t tool, name value, databases []resource) {
	isLocal := func(a resource) bool { return slices.Contains(a.names, "localhost") }
	surelyLocal := len(databases) > 0 && !slices.ContainsFunc(databases, func(a resource) bool { return !isLocal(a) })
	if name.text == "" {
		// The env file may name the environment too.
		name = s.variable(cmp.Or(t.environment, usualEnvironments))
	}
	// NODE_ENV also picks optimised code, so it says less than a database that is known.
	if !surelyLocal || name.text != s.variable("NODE_ENV").text {
		s.addHint(name.text)
	}
	s.addHint(s.variable("DJANGO_SETTINGS_MODULE SPRING_PROFILES_ACTIVE ASPNETCORE_ENVIRONMENT").text)
	for _, chosen := range optionValues(s.c, choosesDatabase+" -environment --profile -P -d") {
		s.addHint(s.inWorkspace(s.f.Paths.Abs(s.c.Dir, chosen)))
	}
	if s.c.Program == "wrangler" && s.c.Has("--remote") {
		s.addHint(s.c.Operand(3))
	}
}

// phpUnitChoosesDatabase reports whether phpunit.xml replaces the database of the env file.
func (s *search) phpUnitChoosesDatabase() bool {
	config := s.read("phpunit.xml")
	if !config.exists {
		config = s.read("phpunit.xml.dist")
	}
	return s.f.toolConfigs.of(config, parsePHPUnit).variables != ""
}

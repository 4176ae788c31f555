package target

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/yamlfile"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxDatabases bounds those that are taken from one config file. With more, the target is unknown.
const maxDatabases = 16

// toolConfig is what a tool's config file says of its database.
type toolConfig struct {
	urls []string
	// variables are those from which it takes a URL, with spaces between them.
	variables string
	// unsure says that the file may say more, and onDisk that all of this comes from the disk.
	unsure, onDisk bool
}

func (s *search) toolConfig(t tool) toolConfig {
	config, names := toolConfig{onDisk: true}, strings.Fields(t.configs)
	chosen, isChosen := s.c.LikelyValue(t.configOption)
	if isChosen {
		names = []string{chosen.Text}
	}
	if s.c.Remote {
		return toolConfig{unsure: isChosen}
	}
	for _, name := range names {
		found := s.read(name)
		one := s.f.toolConfigs.of(found, parseToolConfig)
		config.urls = append(config.urls, one.urls...)
		config.variables += one.variables
		config.unsure = config.unsure || one.unsure || !found.sure && (found.exists || isChosen)
		config.onDisk = config.onDisk && found.sure
	}
	return config
}

// parseToolConfig reads the lines that set a URL, in any of the languages of such files:
// `url = env("NAME")`, `url: process.env.NAME` and `sqlalchemy.url = postgresql://db/shop`.
func parseToolConfig(text string) (config toolConfig) {
	count := 0
	for line := range strings.Lines(text) {
		end := strings.IndexAny(line, "=:")
		if end < 0 {
			continue
		}
		key, setting := strings.ToLower(strings.TrimSpace(line[:end])), strings.TrimSpace(line[end+1:])
		if key == "dbcredentials" {
			key, setting, _ = strings.Cut(strings.TrimLeft(setting, "{ "), ":")
		}
		if !wordlist.Has("url directurl connectionstring sqlalchemy.url flyway.url liquibase.command.url", key) {
			continue
		}
		if count++; count > maxDatabases {
			config.unsure = true
			break
		}
		url := strings.TrimSpace(setting)
		if quoted, _, ok := cutQuoted(url); ok {
			url = quoted
		}
		if _, reference, ok := strings.Cut(setting, "env"); ok && strings.IndexAny(reference, ".([") == 0 &&
			!isDatabaseURL(url) {
			config.variables += " " + facts.LeadingName(strings.TrimLeft(reference, `.(["'`))
		} else if isDatabaseURL(url) || strings.HasPrefix(url, "file:") {
			config.urls = append(config.urls, url)
		}
	}
	return config
}

// parsePHPUnit finds the variables of a database that the file sets, outside its comments.
func parsePHPUnit(text string) (config toolConfig) {
	for text != "" {
		var active string
		active, text, _ = strings.Cut(text, "<!--")
		_, text, _ = strings.Cut(text, "-->")
		for _, name := range [...]string{"DB_CONNECTION", "DB_DATABASE", "DB_HOST", "DATABASE_URL"} {
			if strings.Contains(active, `name="`+name+`"`) {
				return toolConfig{variables: name}
			}
		}
	}
	return config
}

// railsConfig has the databases of each environment in config/database.yml. The primary one is first.
type railsConfig map[string][]railsDatabase

// railsDatabase has settings in which ${NAME} stands for a variable.
type railsDatabase struct{ adapter, url, host, port, name string }

func parseRailsConfig(text string) railsConfig {
	root, _ := yamlfile.Parse(withoutERB(text))
	config := railsConfig{}
	for _, environment := range root.Mapping()[:min(len(root.Mapping()), maxDatabases)] {
		sections := []*yamlfile.Node{environment.Value}
		if environment.Value.Get("database") == nil && environment.Value.Get("url") == nil {
			sections = nil
			for _, m := range environment.Value.Mapping() {
				if m.Value.Mapping() != nil {
					sections = append(sections, m.Value)
				}
			}
		}
		if len(sections) > maxDatabases {
			continue
		}
		for _, n := range sections {
			config[environment.Key] = append(config[environment.Key], railsDatabase{
				adapter: n.Get("adapter").String(), url: n.Get("url").String(), host: n.Get("host").String(),
				port: n.Get("port").String(), name: n.Get("database").String(),
			})
		}
	}
	return config
}

// withoutERB turns `<%= ENV.fetch("NAME") { "x" } %>` and its like into ${NAME:-x}, and other Ruby into ${}.
func withoutERB(text string) string {
	var plain strings.Builder
	for text != "" {
		var before, code string
		before, text, _ = strings.Cut(text, "<%")
		code, text, _ = strings.Cut(text, "%>")
		plain.WriteString(before)
		if !strings.HasPrefix(code, "=") {
			continue
		}
		code, isVariable := strings.CutPrefix(strings.TrimSpace(code[1:]), "ENV")
		name, rest, _ := cutQuoted(strings.TrimLeft(strings.TrimPrefix(code, ".fetch"), "[( "))
		fallback, _, quoted := cutQuoted(strings.TrimLeft(rest, "]), |{"))
		if !isVariable || !quoted && strings.Trim(rest, "]), |{}0123456789") != "" {
			plain.WriteString("${}")
		} else {
			plain.WriteString("${" + name + ":-" + fallback + "}")
		}
	}
	return plain.String()
}

// rails adds the databases of one environment. DATABASE_URL replaces the primary one, unless that has a URL.
func (s *search) rails(environment string) {
	var found file
	if !s.c.Remote {
		found = s.read("config/database.yml")
	}
	databases, url := s.f.railsFiles.of(found, parseRailsConfig)[environment], s.variable("DATABASE_URL")
	switch {
	case len(databases) > 0:
	case url.text != "":
		s.addURL(url)
	case environment == "test" && s.inContainer:
		s.add(resource{guess: Throwaway})
	default:
		s.addParts(false)
		s.addUnknown()
	}
	for i, database := range databases {
		at := address{file: strings.HasPrefix(database.adapter, "sqlite")}
		setting := func(text string) value { return s.expand(value{text: text, unsure: !found.sure}, 0) }
		at.setServer(at.take(setting(database.host)))
		if at.host == "" && strings.HasPrefix(database.adapter, "postg") {
			at.setServer(at.take(s.variable("PGHOST")))
		}
		at.port, at.name = setting(database.port).text, at.take(setting(database.name))
		own := setting(database.url)
		if own.text == "" && i == 0 {
			own = url
		}
		at.file = at.file && own.text == ""
		at.set(own)
		a := s.database(at)
		// What the project sets aside for its tests is theirs, whatever it is called.
		if environment == "test" && a.guess == Lasting && own.text == "" && !hasWord(at.name, "dev development") &&
			!strings.Contains(cmp.Or(a.names...), ".") {
			a.guess = Unknown
		}
		s.add(a)
	}
}

package target

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// machine is where a command runs.
type machine struct {
	// elsewhere says that it may not be the user's own machine, so that nothing there is throwaway.
	elsewhere bool
	// inContainer says that it runs in a container, and inTestContainer that this is named as one for tests.
	inContainer, inTestContainer bool
	// composed says that the container belongs to a compose project, which may be given the project's env file.
	composed bool
}

// findMachine follows the wrappers that lead to another machine, and notes what their names say.
func (s *search) findMachine() {
	for _, c := range s.wrappers {
		switch {
		case wordlist.Has(injectors, c.Program):
			for _, name := range append(optionValues(c, "--config --env -e --environment"), c.Operand(1)) {
				s.addHint(name)
			}
		case !c.RunsRemotely:
		case c.Program == "docker" || c.Program == "docker-compose":
			s.enterContainer(s.f.plainSearch(c))
		case c.Program == "kubectl":
			outer := s.f.plainSearch(c)
			outer.cluster()
			s.addHints(outer.resources)
			s.elsewhere = true
		default:
			s.elsewhere = true
			for _, name := range optionValues(c, "--app --remote --cluster --profile --project --resource-group") {
				s.addHint(name)
			}
			for _, o := range c.Operands {
				host := serverOf(o.Text).host
				s.add(resource{names: []string{host}, guess: guessByHost(host), hint: true})
			}
		}
	}
	// A program that the table does not know may run its arguments anywhere, and so may an MCP server.
	s.elsewhere = s.elsewhere || s.c.Remote && !s.inContainer || s.c.Guessed || s.c.Origin == facts.FromRawText ||
		strings.HasPrefix(s.f.Call.Tool, "mcp__")
}

func guessByHost(host string) Class {
	if hostNamesProduction(host) {
		return Production
	}
	return Unknown
}

func (s *search) addHints(resources []resource) {
	for _, a := range resources {
		a.hint = true
		s.add(a)
	}
}

func (s *search) enterContainer(engine *search) {
	s.inContainer = true
	s.elsewhere = s.elsewhere || !engine.engineIsLocal()
	container, isTest := "", false
	if operands := engine.c.Operands; len(operands) > 1 && operands[len(operands)-2].Text != "run" {
		container = operands[len(operands)-1].Text
	}
	if s.composed = isCompose(engine.c); s.composed {
		project := engine.composeProject()
		engine.add(project)
		isTest = project.guess == Throwaway && !project.unsure
	}
	s.inTestContainer = isTest || namesTest(container)
	s.addHint(container)
	s.addHints(engine.resources)
}

func isCompose(c *facts.Command) bool {
	return c.Program == "docker-compose" || c.Subcommand == "compose"
}

const localEngines = "default desktop-linux desktop-windows colima orbstack rancher-desktop rootless"

// engineIsLocal reports whether docker talks to this machine.
func (s *search) engineIsLocal() bool {
	host, context := s.variable("DOCKER_HOST CONTAINER_HOST"), s.variable("DOCKER_CONTEXT CONTAINER_CONNECTION")
	if w, ok := s.c.Value("--host --url"); ok {
		host = s.word(w)
	}
	if w, ok := s.c.Value("--context"); ok {
		context = s.word(w)
	}
	switches, all := s.before(s.f.switches)
	for _, at := range switches {
		if c := s.f.commands[at]; c.Program == "docker" && !wordlist.Has(localEngines, c.Operand(2)) {
			context.text = cmp.Or(context.text, c.Operand(2))
		}
	}
	if context.text == "" && host.text == "" {
		config := s.readAt(s.f.Paths.Home + "/.docker/config.json")
		context.text = s.f.iniFiles.of(config, parseDockerConfig)["currentContext"]
	}
	s.addHint(context.text)
	isSocket := strings.HasPrefix(host.text, "unix:") || strings.HasPrefix(host.text, "npipe:")
	if !isSocket {
		s.addHint(serverOf(host.text).host)
	}
	return all && !s.c.Remote && !s.c.Has("--remote") && (host.text == "" || isSocket) &&
		(context.text == "" || wordlist.Has(localEngines, context.text))
}

func parseDockerConfig(text string) map[string]string {
	_, rest, _ := strings.Cut(text, `"currentContext"`)
	name, _, _ := cutQuoted(strings.TrimLeft(rest, ": \t\n"))
	return map[string]string{"currentContext": name}
}

// volumes reports whether the command is docker's, and adds the volumes or the project that it names.
func (s *search) volumes() bool {
	if s.c.Program != "docker" && s.c.Program != "docker-compose" {
		return false
	}
	s.elsewhere = s.elsewhere || !s.engineIsLocal()
	switch {
	case isCompose(s.c):
		s.add(s.composeProject())
	case s.c.StartsWith("volume", "rm remove") && !s.c.Has("-a --all"):
		for _, volume := range s.c.Operands[2:] {
			s.addDatabase(address{name: volume.Text})
		}
	}
	return true
}

// composeProject goes by the project's name and its files. A file for tests that is laid over the usual
// one still shares the usual volumes, so every file must be one for tests.
func (s *search) composeProject() resource {
	var files []string
	name, dir := s.variable("COMPOSE_PROJECT_NAME"), s.c.Dir
	for _, o := range s.c.Options {
		switch {
		case !o.HasValue || o.ValueGuessed:
		case o.Is("--file"):
			files = append(files, s.f.Paths.Abs(s.c.Dir, o.Value.Text))
		case o.Is("--project-name"):
			name = s.word(o.Value)
		}
	}
	if listed := s.variable("COMPOSE_FILE"); files == nil && listed.text != "" {
		for file := range strings.SplitSeq(listed.text, ":") {
			files = append(files, s.f.Paths.Abs(s.c.Dir, file))
		}
	}
	if w, ok := s.c.Value("--project-directory"); ok {
		dir = s.f.Paths.Abs(s.c.Dir, w.Text)
	} else if files != nil {
		dir = path.Dir(files[0])
	}
	if name.text == "" {
		name = s.inFiles([]string{dir + "/.env"}, "COMPOSE_PROJECT_NAME", 0)
		name.unsure = name.unsure && name.text != ""
	}
	a := s.database(address{name: cmp.Or(name.text, path.Base(dir)), unsure: name.unsure})
	isTest := func(name string) bool { return namesTest(name) || hasWord(name, "ci integration smoke acceptance") }
	isForDevelopment := func(file string) bool { return !isTest(s.inWorkspace(file)) }
	switch {
	case slices.ContainsFunc(files, func(file string) bool { return NamesProduction(s.inWorkspace(file)) }),
		NamesProduction(cmp.Or(name.text, s.inWorkspace(dir))):
		a.guess = Production
	case isTest(cmp.Or(name.text, s.inWorkspace(dir))), files != nil && !slices.ContainsFunc(files, isForDevelopment):
		a.guess = Throwaway
	default:
		a.guess = Lasting
	}
	return a
}

// inWorkspace gives the part of a path that the project chose. The name of the project's own directory says nothing.
func (s *search) inWorkspace(abs string) string {
	if rel, ok := s.f.Paths.Rel(s.f.Paths.Workspace, abs); ok {
		return rel
	}
	if unknown := strings.LastIndexAny(abs, paths.Variable+paths.Output); unknown >= 0 {
		return abs[unknown+1:]
	}
	if path.Ext(abs) != "" {
		return path.Base(abs)
	}
	return ""
}

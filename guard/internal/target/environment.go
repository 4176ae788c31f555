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
	// injectors give a command variables from a place that cannot be read.
	injectors = "doppler op infisical railway aws-vault direnv"
	// maxEnvFiles bounds those that one wrapper names.
	maxEnvFiles = 8
)

// value is a variable or a word. Its text may hold marks, and is empty if it is not set.
type value struct {
	text string
	// spelling has the names of the variables that stand for the marks.
	spelling string
	// unsure says that it may be something else, also where it is not set.
	unsure bool
	// fromCall says that the call itself sets it.
	fromCall bool
}

// environment is where a command's variables come from, besides the call and the agent's own.
type environment struct {
	// given are the variables that a container or make is given. They come first.
	given map[string]facts.Word
	// overriding files come before the variables that are set, and files after them. The strongest is first.
	overriding, files []string
	// possible files may be loaded or not. So may those of fallback, which count only for what nothing else sets.
	possible, fallback []string
	// injected says that any variable may be replaced, and loaded that one may be unless the command sets it.
	injected, loaded bool
	// filtered says that variables may be dropped on the way, as by sudo.
	filtered bool
}

func (s *search) findEnvironment() {
	loads, all := s.before(s.f.loads)
	s.loaded = !all
	for _, at := range loads {
		s.noteLoad(at)
	}
	for _, c := range append([]*facts.Command{s.c}, s.wrappers...) {
		s.noteWrapper(c)
		if c != s.c && c.RunsRemotely {
			break
		}
	}
}

// noteLoad takes `source FILE`, `eval` or `export $(cat FILE)`.
func (s *search) noteLoad(at int) {
	c := s.f.commands[at]
	if c.Remote != s.c.Remote {
		return
	}
	if c.Called == "source" || c.Called == "." {
		sourced := s.f.Paths.Abs(c.Dir, c.Operand(0))
		found := s.readAt(sourced)
		s.possible = append(s.possible, sourced)
		s.loaded = s.loaded || !found.sure || !found.exists || at < len(s.f.Pending)
		s.addEnvFileHint(sourced)
		return
	}
	s.loaded = true
	for word := range strings.FieldsFuncSeq(c.Raw, func(r rune) bool { return strings.ContainsRune(" <()|`\"", r) }) {
		if strings.Contains(word, ".env") && len(s.possible) < maxChanges {
			s.possible = append(s.possible, s.f.Paths.Abs(c.Dir, word))
			s.addEnvFileHint(word)
		}
	}
}

// addEnvFileHint goes by the name of a file such as .env.production, if its text is not known.
func (s *search) addEnvFileHint(name string) {
	if base := paths.Base(name); strings.Contains(base, "env") && NamesProduction(base) && s.read(name).text == "" {
		s.addHint(base)
	}
}

func (s *search) noteWrapper(c *facts.Command) {
	s.injected = s.injected || c != s.c && wordlist.Has(injectors, c.Program)
	switch c.Program {
	case "sudo", "su", "runuser":
		s.filtered = true
	case "env":
		s.filtered = s.filtered || c.Has("-i -u")
	case "dotenv", "dotenv-cli", "dotenvx", "godotenv":
		names := optionValues(c, "-e -f --env-file")
		if cascade, ok := c.LikelyValue("-c"); ok {
			names = append(names, envFileCascade(cascade.Text)...)
		}
		// Python's "dotenv run" replaces what is set.
		s.load(c, orDotEnv(names), c.Has("-o --override --overload") || c.Program == "dotenv" && c.Subcommand == "run")
		s.give(c.Values("-v"))
	case "env-cmd", "foreman", "honcho":
		s.load(c, orDotEnv(optionValues(c, "-f -e")), true)
	case "node", "tsx", "ts-node", "bun", "deno", "uv", "dbmate", "op":
		s.load(c, lastFirst(optionValues(c, "--env-file --env-file-if-exists")), false)
	case "docker", "docker-compose":
		if c != s.c {
			s.give(c.Values("-e"))
			s.load(c, lastFirst(optionValues(c, "--env-file")), false)
		}
	case "make", "just", "task", "mise", "rake", "rails", "pipenv":
		s.give(facts.Words(c.Operands))
		if c != s.c {
			s.possible = append(s.possible, s.f.Paths.Abs(c.Dir, ".env"))
		}
	}
}

func orDotEnv(names []string) []string {
	if len(names) == 0 {
		return []string{".env"}
	}
	return names
}

func lastFirst(names []string) []string {
	slices.Reverse(names)
	return names
}

// envFileCascade is the order that the dotenv libraries of Rails, Symfony, Next.js and Bun share.
func envFileCascade(environment string) []string {
	if environment == "test" {
		return []string{".env.test.local", ".env.test", ".env"}
	}
	return []string{".env." + environment + ".local", ".env.local", ".env." + environment, ".env"}
}

// load takes the files of a wrapper. An outer one sets its variables first, so they stand unless they are replaced.
func (s *search) load(c *facts.Command, names []string, replaces bool) {
	s.injected = s.injected || len(names) > maxEnvFiles
	var files []string
	for _, name := range names[:min(len(names), maxEnvFiles)] {
		files = append(files, s.f.Paths.Abs(c.Dir, name))
		s.addEnvFileHint(files[len(files)-1])
	}
	if replaces {
		s.overriding = append(s.overriding, lastFirst(files)...)
	} else {
		s.files = append(files, s.files...)
	}
}

func (s *search) give(words []facts.Word) {
	for _, w := range words {
		if a, ok := w.AsAssignment(); ok {
			if s.given == nil {
				s.given = map[string]facts.Word{}
			}
			s.given[a.Name] = a.Value
		}
	}
}

// variable returns the first of the listed variables that is set for the command.
func (s *search) variable(names string) value {
	unsure := false
	for name := range strings.FieldsSeq(names) {
		v := s.lookUp(name, 0)
		if v.text != "" {
			return v
		}
		unsure = unsure || v.unsure
	}
	return value{unsure: unsure}
}

func (s *search) lookUp(name string, depth int) value {
	v := s.inFiles(s.overriding, name, depth)
	if v.text == "" {
		doubt := v.unsure
		if v = s.inProcess(name); v.text == "" {
			doubt = doubt || v.unsure
			v = s.inFiles(s.files, name, depth)
		}
		v.unsure = v.unsure || doubt
	}
	if !v.fromCall {
		if other := s.inFiles(s.possible, name, depth); other.text != "" && other.text != v.text {
			v, v.unsure = other, true
		}
	}
	if v.text == "" {
		if other := s.inFiles(s.fallback, name, depth); other.text != "" {
			v, v.unsure = other, true
		}
	}
	v.unsure = v.unsure || s.injected
	return v
}

// inProcess gives a variable as the call and the agent's environment leave it.
func (s *search) inProcess(name string) value {
	w, set := s.c.Getenv(name)
	own := slices.ContainsFunc(s.c.Env, func(a facts.Assignment) bool { return a.Name == name })
	if given, ok := s.given[name]; ok && (!own || !s.c.Remote) {
		w, set, own = given, true, true
	}
	var v value
	if set {
		v = s.word(w)
		// Of several exports, the last may be in a branch that is not taken.
		differs := func(a facts.Assignment) bool { return a.Name == name && a.Value.Text != w.Text }
		v.fromCall, v.unsure = true, v.unsure || !own && slices.ContainsFunc(s.c.Exported, differs)
	} else if !s.c.Remote {
		v = s.inherited(name)
	}
	unsetAt, unset := s.f.unset[name]
	v.unsure = v.unsure || !own && (s.loaded || v.text != "" && (s.filtered || unset && unsetAt < s.at))
	return v
}

// inherited gives a variable of the agent's environment. An assignment with no export changes it too, and
// so may an earlier call of the reply.
func (s *search) inherited(name string) value {
	if text, set := s.f.ofPowerShell[name]; set {
		return value{text: text, unsure: true}
	}
	v := value{text: paths.EscapeMarks(s.f.Getenv(name))}
	if at, assigned := s.f.assigned[name]; assigned && at < s.at && (v.text != "" || at < len(s.f.Pending)) {
		w, _ := s.f.commands[at].Getenv(name)
		return value{text: cmp.Or(w.Text, v.text), unsure: true}
	}
	return v
}

func (s *search) inFiles(files []string, name string, depth int) value {
	unsure := false
	for _, abs := range files {
		found := s.readAt(abs)
		unsure = unsure || !found.sure
		if text := s.f.envFiles.of(found, parseEnvFile)[name]; text != "" {
			return s.expand(value{text: text, unsure: unsure}, depth)
		}
	}
	return value{unsure: unsure}
}

// word gives a word of the command. One that is a variable of the agent's environment gets its value.
func (s *search) word(w facts.Word) value {
	v := value{text: w.Text}
	if !w.Dynamic() {
		return v
	}
	v.spelling = variablesIn(w.Raw)
	if strings.Trim(w.Text, paths.Variable) != "" || s.c.Remote || strings.ContainsAny(w.Raw, "(`%#:") {
		return v
	}
	known := s.inherited(v.spelling)
	if maybe := s.inFiles(s.possible, v.spelling, 0); maybe.text != "" {
		known, known.unsure = maybe, true
	}
	v.text, v.unsure = cmp.Or(known.text, v.text), known.unsure || s.loaded
	return v
}

// setting gives an option of the command or, failing that, the first of some variables.
func (s *search) setting(options, variables string) value {
	if w, ok := s.c.LikelyValue(options); ok {
		v := s.word(w)
		v.fromCall = true
		return v
	}
	return s.variable(variables)
}

func optionValues(c *facts.Command, names string) []string {
	var texts []string
	for i := range c.Options {
		if o := &c.Options[i]; o.HasValue && o.Is(names) {
			texts = append(texts, o.Value.Text)
		}
	}
	return texts
}

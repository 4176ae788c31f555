package justfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
)

// scope is a module, with the parameters of a recipe or a function.
type scope struct {
	*module
	locals map[string]string
	env    []facts.Assignment
}

// prepare works out the module's variables. Unless it is lazy, just does that for all, used or not.
func (m *module) prepare() {
	if m.prepared {
		return
	}
	m.prepared = true
	if m.parent != nil {
		m.parent.prepare()
		m.exports = append(m.exports, m.parent.exports...)
		m.Spend(walk.ItemCost * len(m.exports))
	}
	if name := cmp.Or(m.setting("dotenv-path"), m.setting("dotenv-filename")); name != "" || m.isOn("dotenv-load") {
		m.LoadEnvFile(m.dir, cmp.Or(name, ".env"))
	}
	if command := m.settings["dotenv-command"]; command != nil {
		(&scope{module: m}).output(m.constant(command), cmp.Or(command.place, facts.Place{File: m.file, Line: 1}), nil)
	}
	lazy, exportsAll := m.isOn("lazy"), m.isOn("export")
	for _, name := range m.order {
		v := m.variables[name]
		if exported := v.exported || exportsAll; (exported || v.eager || !lazy) && !strings.HasSuffix(name, "()") {
			if value := m.variable(name); exported {
				m.exports = append(m.exports, facts.Assignment{Name: name, Value: facts.Lit(value)})
			}
		}
	}
}

func (m *module) variable(name string) string {
	v := m.variables[name]
	if value, ok := m.overrides[name]; ok {
		return value
	}
	switch {
	case v == nil && name == "PATH_SEP":
		return "/"
	case v == nil:
		return paths.Output
	case !v.begun:
		v.begun = true
		v.value, v.known = m.constant(v.source), true
	case !v.known:
		m.Incomplete = true
		return paths.Output
	}
	return v.value
}

func (m *module) setting(name string) string {
	if e := m.settings[name]; e != nil {
		return m.constant(e)
	}
	return ""
}

func (m *module) isOn(setting string) bool {
	e := m.settings[setting]
	return e != nil && e.text == "true"
}

func (m *module) workingDir() string {
	if m.isOn("no-cd") {
		return m.Command.Dir
	}
	return m.Paths.Abs(m.dir, m.setting("working-directory"))
}

// shell returns a step for the shell that runs the module's lines and backticks.
func (s *scope) shell() plan.Step {
	line := s.setting("shell")
	if s.IsOS("windows") {
		if s.isOn("windows-powershell") {
			line = "powershell"
		}
		line = cmp.Or(s.setting("windows-shell"), line)
	}
	if named, ok := s.Command.Value("--shell"); ok {
		line = named.Text + " -cu"
	}
	step := walk.Interpreter(cmp.Or(line, "sh -cu"))
	step.Dir, step.Env = s.workingDir(), s.env
	return step
}

// output adds the step whose output an expression takes.
func (s *scope) output(source string, place facts.Place, args []string) string {
	step := s.shell()
	step.Source, step.Place, step.Args = source, place, facts.Literals(args)
	return s.Capture(step)
}

func (s *scope) evaluate(e *expression) string {
	if !s.Enter() {
		return paths.Output
	}
	defer s.Leave()
	switch e.kind {
	case expanded:
		return s.Keep(s.expand(e.text))
	case backtick:
		return s.output(e.text, e.place, nil)
	case reference:
		if value, ok := s.locals[e.text]; ok {
			return s.Keep(value)
		}
		return s.Keep(s.variable(e.text))
	case call:
		return s.Keep(s.operate(e))
	case literal:
		return s.Keep(e.text)
	}
	return paths.Output
}

func (s *scope) evaluateAll(list []*expression) []string {
	values := make([]string, len(list))
	for i, e := range list {
		values[i] = s.evaluate(e)
	}
	return values
}

// expand fills in "~", $NAME, ${NAME} and ${NAME:-default}.
func (s *scope) expand(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = s.Paths.Home + text[1:]
	}
	parts := strings.Split(text, "$")
	for i, part := range parts[1:] {
		name := walk.Name(part, "")
		rest := part[len(name):]
		if strings.HasPrefix(part, "{") {
			name, rest, _ = strings.Cut(part[1:], "}")
		}
		parts[i+1] = s.Keep(s.getenv(strings.SplitN(name, ":-", 2))) + rest
	}
	return strings.Join(parts, "")
}

// getenv takes a name, and perhaps a default.
func (s *scope) getenv(args []string) string {
	value, isSet := s.Env(args[0])
	if !isSet && len(args) > 1 {
		return args[1]
	}
	return value
}

// operate evaluates only the operands that just would. A condition that holds is "true", and one that fails is empty.
func (s *scope) operate(e *expression) string {
	switch e.text {
	case "if":
		if s.IsSet(s.evaluate(e.args[0])) {
			return s.evaluate(e.args[1])
		}
		return s.evaluate(e.args[2])
	case "||", "&&":
		value := ""
		for i, operand := range e.args {
			if value = s.evaluate(operand); i < len(e.args)-1 && s.IsSet(value) == (e.text == "||") {
				break
			}
		}
		return value
	}
	args := s.evaluateAll(e.args)
	var holds bool
	switch e.text {
	case "+":
		return strings.Join(args, "")
	case "[]":
		return strings.Join(args, " ")
	case "==", "!=":
		holds = s.Equal(args[0], args[1]) == (e.text == "==")
	case "=~", "!~":
		holds = s.matches(args[0], args[1]) == (e.text == "=~")
	default:
		return s.function(e, args)
	}
	if holds {
		return "true"
	}
	return ""
}

// matches works out a regular expression only if it is plain words with "|" between them.
func (s *scope) matches(text, pattern string) bool {
	if paths.HasMark(text) || pattern != walk.Name(pattern, "|-") || !s.Spend(len(text)*strings.Count(pattern, "|")) {
		return s.Guess()
	}
	for word := range strings.SplitSeq(pattern, "|") {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func (s *scope) function(e *expression, args []string) string {
	if defined := s.variables[e.text+"()"]; defined != nil && len(defined.parameters) == len(args) {
		inner := scope{module: s.module, locals: map[string]string{}}
		for i, name := range defined.parameters {
			inner.locals[name] = args[i]
		}
		return inner.evaluate(defined.source)
	}
	if len(args) == 0 {
		return s.fact(e)
	}
	switch e.text {
	case "env", "env_var", "env_var_or_default":
		return s.getenv(args)
	case "shell":
		return s.output(args[0], e.place, args[1:])
	case "require", "which":
		return args[0]
	case "assert", "error":
		return ""
	case "absolute_path", "canonicalize":
		return s.Paths.Abs(s.workingDir(), args[0])
	case "join":
		for len(args) > 1 && paths.IsAbs(args[1]) {
			args = args[1:]
		}
		return strings.Join(args, "/")
	}
	return s.Apply(e.text, args[0], args[1:]...)
}

// fact works out a function that has no arguments.
func (s *scope) fact(e *expression) string {
	switch strings.TrimSuffix(strings.TrimSuffix(e.text, "_native"), "ectory") {
	case "justfile":
		return s.root.file
	case "justfile_dir":
		return path.Dir(s.root.file)
	case "source_file":
		return e.place.File
	case "source_dir":
		return path.Dir(e.place.File)
	case "module_file":
		return s.file
	case "module_dir":
		return path.Dir(s.file)
	case "invocation_dir":
		return s.Command.Dir
	case "home_dir":
		return s.Paths.Home
	case "cache_dir":
		return s.Paths.Home + "/.cache"
	case "config_dir", "config_local_dir":
		return s.Paths.Home + "/.config"
	case "data_dir", "data_local_dir":
		return s.Paths.Home + "/.local/share"
	case "just_executable":
		return "just"
	case "os_family":
		if s.IsOS("unix") {
			return "unix"
		}
		return s.OS()
	case "os":
		return s.OS()
	}
	return paths.Output
}

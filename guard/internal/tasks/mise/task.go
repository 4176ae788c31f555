package mise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
)

// start returns a scope with the variables of all the configs.
func (p *project) start(t *task) *scope {
	if p.globals == nil {
		p.globals = &scope{project: p, values: map[string]string{}}
		for _, section := range [...]string{"vars", "env"} {
			for _, c := range slices.Backward(p.configs) {
				p.globals.file, p.globals.root = c.path, c.root
				p.globals.define(section, c.Get(section))
			}
		}
	}
	p.Spend(walk.ItemCost * len(p.globals.env))
	return &scope{project: p, file: t.path, root: t.root, values: map[string]string{}, env: slices.Clone(p.globals.env)}
}

// define sets the variables of a "vars" or an "env" table, or of a list of such tables.
func (s *scope) define(section string, tables *node) {
	for _, table := range items(tables) {
		for _, m := range table.Members {
			switch value := cmp.Or(m.Value.Get("value"), m.Value); {
			case !s.Spend(size(m.Value)):
				return
			case m.Key == "_":
				s.directives(m.Value)
			case value.Members == nil:
				s.set(section, m.Key, s.expand(value))
			}
		}
	}
}

func (s *scope) directives(table *node) {
	for _, file := range items(table.Get("file")) {
		s.LoadEnvFile(s.root, s.expand(cmp.Or(file.Get("path"), file)))
	}
	for _, file := range items(table.Get("source")) {
		file = cmp.Or(file.Get("path"), file)
		step := s.step("bash", file)
		step.Source = ". " + walk.Quote(s.Paths.Abs(s.root, s.expand(file)))
		s.Capture(step)
	}
}

func (s *scope) set(section, name, value string) {
	if s.values[section+"."+name] = value; section == "env" {
		s.env = append(s.env, facts.Assignment{Name: name, Value: facts.Lit(value)})
	}
}

// setting returns the strongest value that the configs have for a key. With a root, only its own count.
func (p *project) setting(root string, keys ...string) *node {
	for _, c := range p.configs {
		if !p.Spend(size(c.node) + size(c.Get(keys[0]))) {
			break
		}
		if value := c.Get(keys...); value != nil && (root == "" || root == c.root) {
			return value
		}
	}
	return nil
}

func (p *project) run(t *task, args []string, env []facts.Assignment) {
	base := p.setting("", "task_templates", t.Get("extends").String())
	get := func(key string) *node { return cmp.Or(t.Get(key), base.Get(key)) }
	s := p.start(t)
	s.task, s.arguments = t, newArguments(args)
	s.set("env", "MISE_PROJECT_ROOT", t.root)
	s.set("env", "MISE_CONFIG_ROOT", t.root)
	s.set("env", "MISE_ORIGINAL_CWD", p.Command.Dir)
	s.set("env", "MISE_TASK_NAME", t.name)
	for _, section := range [...]string{"vars", "env"} {
		s.define(section, base.Get(section))
		s.define(section, t.Get(section))
	}
	for _, a := range env {
		s.set("env", a.Name, a.Value.Text)
	}
	s.readUsage(get("usage").String())
	if !p.Command.Has("--skip-deps") {
		s.callAll(get("depends"))
	}

	shell := cmp.Or(s.expand(get("shell")), s.setting("", "settings", "unix_default_inline_shell_args").String())
	dir := s.Paths.Abs(t.root, s.expand(cmp.Or(get("dir"), s.setting(t.root, "task_config", "dir"))))
	scripts := get("run")
	if s.IsOS("windows") {
		scripts, shell = cmp.Or(get("run_windows"), scripts), cmp.Or(s.expand(get("shell")), "cmd")
	}
	if t.String() != "" || t.List() != nil {
		scripts = t.node
	}
	if file := get("file"); file != nil || t.isFile {
		step, script := s.step("sh", file), t.path
		if !t.isFile {
			script = s.Paths.Abs(t.root, s.expand(file))
		}
		step.Source, step.Dir = walk.Quote(append([]string{script}, args...)...), dir
		s.Add(step)
	}
	list := items(scripts)
	for i, script := range list {
		if script.Members != nil {
			s.callAll(script.Get("tasks"))
			s.callOne(script)
			continue
		}
		source := s.expand(script)
		step := s.step(cmp.Or(shell, "sh -e"), script)
		switch trimmed := strings.TrimSpace(source); {
		case strings.HasPrefix(trimmed, "#!"):
			step = s.step(trimmed, script)
			step.Args = facts.Literals(args)
		case i == len(list)-1 && len(args) > 0 && !s.arguments.declared:
			source = strings.TrimRight(source, " \t\n") + " " + walk.Quote(args...)
		}
		step.Source, step.Dir = source, dir
		s.Add(step)
	}
	s.callAll(get("depends_post"))
}

func (s *scope) callAll(calls *node) {
	for _, call := range items(calls) {
		if !s.Spend(size(call)) {
			return
		}
		s.callOne(call)
	}
}

// callOne follows a call that is written as a line of words, as a list of them or as a table.
func (s *scope) callOne(call *node) {
	words := splitWords(s.expand(cmp.Or(call.Get("task"), call)))
	for _, word := range slices.Concat(call.Items, call.Get("args").List()) {
		words = append(words, s.expand(word))
	}
	var env []facts.Assignment
	for _, m := range call.Get("env").Mapping() {
		env = append(env, facts.Assignment{Name: m.Key, Value: facts.Lit(s.expand(m.Value))})
	}
	for ; len(words) > 0; words = words[1:] {
		if a, ok := facts.Lit(words[0]).AsAssignment(); ok {
			env = append(env, a)
		} else if paths.HasMark(words[0]) {
			s.Lost()
			return
		} else {
			s.call(words, env, s.task)
			return
		}
	}
}

// splitWords splits at white space that is not in quotes, and drops the quotes.
func splitWords(line string) (words []string) {
	var word []byte
	var quote byte
	for _, c := range []byte(line + " ") {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c != ' ' && c != '\t' && c != '\n':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}

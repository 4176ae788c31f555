package justfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
)

// option is a parameter that the command line gives by name.
type option struct {
	parameter string
	// value is set for a switch.
	value *expression
}

// options reads the recipe's [arg] attributes.
func (r *recipe) options() map[string]option {
	options := map[string]option{}
	for _, a := range r.attributes {
		if a.name != "arg" || len(a.args) == 0 {
			continue
		}
		o := option{parameter: a.args[0].text, value: a.keys["value"]}
		if _, isFlag := a.keys["flag"]; isFlag {
			o.value = &expression{text: "true"}
		}
		if long, ok := a.keys["long"]; ok {
			options["--"+cmp.Or(long, a.args[0]).text] = o
		}
		if short := a.keys["short"]; short != nil {
			options["-"+short.text] = o
		}
	}
	return options
}

// takeArguments gives the parameters as many words of the command line as they can take.
func (r *recipe) takeArguments(words []string) (given map[string][]string, rest []string) {
	if !r.Spend(walk.ItemCost * (len(r.attributes) + len(r.parameters))) {
		return nil, nil
	}
	given, options, byName := map[string][]string{}, r.options(), map[string]bool{}
	for _, o := range options {
		byName[o.parameter] = true
	}
	open := slices.DeleteFunc(slices.Clone(r.parameters), func(p parameter) bool { return byName[p.name] })
	for ; len(words) > 0; words = words[1:] {
		name, value, attached := strings.Cut(words[0], "=")
		switch o, isOption := options[name]; {
		case isOption && o.value != nil:
			given[o.parameter] = []string{r.constant(o.value)}
		case isOption:
			if !attached && len(words) > 1 {
				words = words[1:]
				value = words[0]
			}
			given[o.parameter] = []string{value}
		case words[0] == "--" && len(options) > 0:
			options = nil
		case len(open) == 0:
			return given, words
		default:
			if given[open[0].name] = append(given[open[0].name], words[0]); !open[0].variadic {
				open = open[1:]
			}
		}
	}
	return given, nil
}

// run follows the recipe and its dependencies.
func (r *recipe) run(given map[string][]string) {
	r.prepare()
	if !r.Spend(walk.ItemCost * (len(r.attributes) + len(r.parameters) + len(r.exports))) {
		return
	}
	s := &scope{module: r.module, locals: map[string]string{}, env: slices.Clone(r.exports)}
	var args []string
	for _, p := range r.parameters {
		values := given[p.name]
		if values == nil && p.preset != nil {
			values = []string{s.evaluate(p.preset)}
		} else if values == nil && !p.mayBeEmpty {
			values = []string{paths.Variable}
		}
		args, s.locals[p.name] = append(args, values...), strings.Join(values, " ")
		if p.exported || r.isOn("export") {
			s.env = append(s.env, facts.Assignment{Name: p.name, Value: facts.Lit(s.locals[p.name])})
		}
	}
	for _, a := range r.attributes {
		if a.name == "env" && len(a.args) == 2 {
			s.env = append(s.env, facts.Assignment{Name: a.args[0].text, Value: facts.Lit(s.evaluate(a.args[1]))})
		}
	}
	r.Once(r.file+" "+r.name+" "+walk.Quote(args...), func() {
		s.runDependencies(r.before)
		r.runBody(s, args)
		s.runDependencies(r.after)
	})
}

func (s *scope) runDependencies(calls []*expression) {
	if s.Command.Has("--no-deps") {
		return
	}
	for _, c := range calls {
		dependency, _ := s.find([]string{c.text})
		if dependency == nil {
			s.Lost()
			continue
		}
		given := map[string][]string{}
		for i, value := range s.evaluateAll(c.args) {
			if last := len(dependency.parameters) - 1; last >= 0 {
				name := dependency.parameters[min(i, last)].name
				given[name] = append(given[name], value)
			}
		}
		dependency.run(given)
	}
}

func (r *recipe) runBody(s *scope, args []string) {
	p := r.body
	if !r.Spend(len(p.rest)) {
		return
	}
	text := strings.TrimLeft(p.rest, " \t\n")
	margin := p.rest[:len(p.rest)-len(text)]
	indent := margin[strings.LastIndexByte(margin, '\n')+1:]
	p.skip(len(margin) - len(indent))
	step, isScript := r.interpreter(s, text)
	if r.isOn("positional-arguments") || r.attribute("positional-arguments") != nil {
		step.Args = facts.Literals(args)
	}
	var source []string
	for p.rest != "" && !p.failed {
		if p.rest = strings.TrimPrefix(p.rest, indent); source == nil {
			step.Place = p.place
		}
		switch {
		case isScript:
		case source != nil:
			p.rest = strings.TrimLeft(p.rest, " \t")
		case strings.HasPrefix(p.rest, "#") && r.isOn("ignore-comments"):
			p.line()
			continue
		default:
			p.rest = strings.TrimLeft(p.rest, "@-?")
		}
		line := s.evaluate(p.interpolated(true))
		p.line()
		if isScript {
			source = append(source, line, "\n")
			continue
		}
		line, continues := strings.CutSuffix(line, `\`)
		if source = append(source, line); !continues {
			step.Source, source = strings.Join(source, ""), nil
			r.Add(step)
		}
	}
	step.Source = strings.Join(source, "")
	r.Add(step)
	r.Incomplete = r.Incomplete || p.failed
}

// interpreter returns a step for what runs the recipe, and says whether that takes the body as a whole.
func (r *recipe) interpreter(s *scope, body string) (step plan.Step, isScript bool) {
	dir, script := r.workingDir(), r.attribute("script")
	switch isScript = true; {
	case script != nil && len(script.args) > 0:
		step = walk.Interpreter(strings.Join(s.evaluateAll(script.args), " "))
	case script == nil && strings.HasPrefix(body, "#!"):
		step = walk.Interpreter(s.evaluate((&parser{rest: body, place: r.body.place}).interpolated(true)))
	case script != nil || r.isOn("default-script") && r.attribute("shell") == nil:
		step = walk.Interpreter(cmp.Or(r.setting("script-interpreter"), "sh -eu"))
	default:
		step, isScript = s.shell(), false
	}
	if a := r.attribute("working-directory"); a != nil && len(a.args) > 0 {
		dir = r.Paths.Abs(dir, s.evaluate(a.args[0]))
	} else if r.attribute("no-cd") != nil {
		dir = r.Command.Dir
	}
	step.Dir, step.Env = dir, s.env
	return step, isScript
}

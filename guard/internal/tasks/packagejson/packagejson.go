// Package packagejson works out which scripts of a package.json a command would run.
package packagejson

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
)

// Runners lists the programs that run a package's scripts.
const Runners = `npm pnpm yarn bun node deno npm-run-all run-s run-p concurrently start-server-and-test
	turbo lerna nx`

// maxSteps bounds a plan. It leaves room for a script and its hooks in every package that can be read.
const maxSteps = 4096

// planner holds a plan while it is made.
type planner struct {
	plan.Request
	plan.Plan
	// manifests has those that were looked for, by directory. One that is not there is nil.
	manifests map[string]*manifest
	// work counts the directories that were listed and the names that were matched, each by its weight.
	work int
}

// Plan returns what the command would run.
func Plan(request plan.Request) plan.Plan {
	p := planner{Request: request}
	switch words := allWords(request.Command); request.Command.Program {
	case "npm":
		p.npm(words)
	case "pnpm":
		p.pnpm(words)
	case "yarn":
		p.yarn(words)
	case "bun":
		p.bun(words)
	case "node":
		p.node(words)
	case "deno":
		p.deno(words)
	case "npm-run-all", "run-s", "run-p":
		p.runAll(words)
	case "concurrently":
		p.concurrently(words)
	case "start-server-and-test":
		p.serverAndTest(words)
	case "turbo":
		p.turbo(words)
	case "lerna":
		p.lerna(words)
	case "nx":
		p.nx(words)
	}
	return p.Plan
}

// allWords puts back the words that the program table took for a tool: in `yarn jest`, a script of that name wins.
func allWords(c *facts.Command) []facts.Word {
	if c.Wraps {
		for _, run := range c.Runs {
			if run.Kind == facts.RunCommand && !run.Guessed {
				return append(c.Args[:len(c.Args):len(c.Args)], run.Words...)
			}
		}
	}
	return c.Args
}

// run adds a script, if the package has it, and with hooks the scripts that run before and after it.
func (p *planner) run(m *manifest, name string, args []facts.Word, hooks bool) {
	if !m.has(name) {
		return
	}
	// Being found lifts what the name would be denied for as a tool, and only the disk may do that.
	p.Found = p.Found || m.onDisk
	if hooks {
		p.step(m, "pre"+name, nil)
	}
	p.step(m, name, args)
	if hooks {
		p.step(m, "post"+name, nil)
	}
}

// events adds those of the listed lifecycle scripts that the package has.
func (p *planner) events(m *manifest, names string) {
	for name := range strings.FieldsSeq(names) {
		p.step(m, name, nil)
	}
}

func (p *planner) step(m *manifest, name string, args []facts.Word) {
	if !m.has(name) {
		return
	}
	script := m.scripts[name]
	source := script.source + quoted(args)
	if len(p.Steps) == maxSteps || !p.spend(len(source)) {
		p.Incomplete = true
		return
	}
	p.Steps = append(p.Steps, plan.Step{
		Source: source, Language: facts.ShellSource, Dir: m.dir, Env: p.variables(m, name, source),
		Place: facts.Place{File: m.path, Line: script.line},
	})
}

// spend reports whether the plan may do this much more work, which is counted in about bytes.
func (p *planner) spend(work int) bool {
	p.work += work
	if p.work > 4*facts.MaxFollowedBytes {
		p.Incomplete = true
		return false
	}
	return true
}

const eventVariable = "npm_lifecycle_event"

// variables gives a script its own name, and those of the manager's other variables that it mentions.
func (p *planner) variables(m *manifest, name, source string) []facts.Assignment {
	env := []facts.Assignment{{Name: eventVariable, Value: facts.Lit(name)}}
	set := func(variable, value string) {
		if value != "" && p.spend(len(source)) && strings.Contains(source, variable) {
			env = append(env, facts.Assignment{Name: variable, Value: facts.Lit(value)})
		}
	}
	set("INIT_CWD", p.Command.Dir)
	if !strings.Contains(source, "npm_") || !p.spend(len(m.json)) {
		return env
	}
	switch manager := p.Command.Program; manager {
	case "pnpm", "yarn", "bun":
		set("npm_execpath", manager)
	default:
		set("npm_execpath", "npm")
	}
	set("npm_package_name", m.name)
	set("npm_package_version", text(m.json.Get("version")))
	for key, value := range members(m.json.Get("config")) {
		set("npm_package_config_"+key, text(value))
	}
	return env
}

// isRunning reports whether the command is a part of this very script.
func (p *planner) isRunning(m *manifest, name string) bool {
	event, _ := p.Getenv(eventVariable)
	return event == name && m != nil && m.dir == p.Command.Dir
}

package packagejson

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// runAll follows npm-run-all, whose patterns have ":" where those of paths have "/".
func (p *planner) runAll(words []facts.Word) {
	a, m := parse(words, "--max-parallel --npm-path"), p.nearest(p.Command.Dir)
	if m == nil {
		return
	}
	for _, operand := range a.operands {
		pattern, args := p.splitTask(operand.Text, a.passed)
		parts := strings.Split(pattern, ":")
		for _, name := range m.order {
			// Here a closing "**" stands for one part at least.
			isStem := name+":**" == pattern
			if p.spend(len(name)) && !isStem && p.matchesParts(parts, strings.Split(name, ":")) {
				p.run(m, name, args, true)
			}
		}
	}
}

// splitTask reads a script's name and its arguments, in which {1} and {@} stand for the runner's own.
func (p *planner) splitTask(task string, passed []facts.Word) (name string, args []facts.Word) {
	name, rest, _ := strings.Cut(strings.TrimSpace(task), " ")
	for field := range strings.FieldsSeq(rest) {
		field = strings.Trim(field, `"'`)
		n, err := strconv.Atoi(strings.Trim(field, "{}"))
		switch {
		case field == "{@}" || field == "{*}":
			if p.spend(len(passed) * lookupWork) {
				args = append(args, passed...)
			}
		case err != nil || field[0] != '{':
			args = append(args, facts.Lit(field))
		case n >= 1 && n <= len(passed):
			args = append(args, passed[n-1])
		}
	}
	return name, facts.WithoutDashDash(args)
}

// concurrently follows the short form "npm:name". The program table has the commands that are written out.
func (p *planner) concurrently(words []facts.Word) {
	a := parse(words, "")
	for _, operand := range a.operands {
		manager, task, _ := strings.Cut(operand.Text, ":")
		if !wordlist.Has("npm pnpm yarn bun node deno", manager) {
			continue
		}
		m := p.nearest(p.Command.Dir)
		if m == nil {
			return
		}
		pattern, args := p.splitTask(task, a.passed)
		pattern, omitted, _ := strings.Cut(strings.TrimSuffix(pattern, ")"), "(!")
		omitted = strings.ReplaceAll(omitted, "|", " ")
		for _, name := range m.order {
			if p.matches(pattern, name) && p.spend(len(omitted)) && !wordlist.AnyWithin(omitted, name) {
				p.run(m, name, args, true)
			}
		}
	}
	// The other commands run whether or not these are found.
	p.Found = false
}

// serverAndTest takes scripts and addresses in turn, and by default the scripts start and test.
func (p *planner) serverAndTest(words []facts.Word) {
	names := facts.Texts(parse(words, "").operands)
	isAddress := func(word string) bool {
		return strings.HasPrefix(word, "http") || strings.Trim(word, ":|0123456789") == ""
	}
	if len(names) > 0 && isAddress(names[0]) {
		names = slices.Insert(names, 0, "start")
	}
	if len(names) > 0 && len(names) < 3 {
		names = append(names, "test")
	}
	for _, name := range names {
		p.run(p.nearest(p.Command.Dir), name, nil, true)
	}
	p.Found = false
}

const denoValued = "-c --config --cwd -f --filter"

// deno follows `deno task`, which looks in deno.json and then in package.json.
func (p *planner) deno(words []facts.Word) {
	var a arguments
	command, args := a.takeOperand(words, denoValued)
	if command != "task" {
		return
	}
	pattern, args := a.takeOperand(args, denoValued)
	// The members of a Deno workspace are not looked for.
	p.Incomplete = a.on("-r --recursive -f --filter")
	m, first := p.denoConfig(a.value("-c --config")), len(p.Steps)
	if m != nil {
		seen := map[string]bool{}
		for _, name := range m.order {
			if p.matches(pattern, name) {
				p.denoTask(m, name, args, seen, 0)
			}
		}
	}
	if len(p.Steps) == first {
		p.run(p.nearest(p.Command.Dir), pattern, args, true)
	}
	for i := range p.Steps {
		if dir := a.value("--cwd"); dir != "" {
			p.Steps[i].Dir = p.dirFrom(dir)
		}
	}
}

func (p *planner) denoConfig(named string) *manifest {
	if named != "" {
		file := p.dirFrom(named)
		return p.parseManifest(p.read(walk.Parent(file), path.Base(file)), "tasks")
	}
	for _, dir := range walk.Upwards(p.Command.Dir) {
		file := p.read(dir, "deno.json")
		if !file.Exists() {
			file = p.read(dir, "deno.jsonc")
		}
		if file.Knowledge != facts.Missing {
			return p.parseManifest(file, "tasks")
		}
	}
	return nil
}

func (p *planner) denoTask(m *manifest, name string, args []facts.Word, seen map[string]bool, depth int) {
	const longestChain = 64
	if p.Incomplete = p.Incomplete || depth > longestChain; seen[name] || depth > longestChain {
		return
	}
	seen[name] = true
	for _, needed := range m.scripts[name].needs {
		p.denoTask(m, needed, nil, seen, depth+1)
	}
	p.run(m, name, args, false)
}

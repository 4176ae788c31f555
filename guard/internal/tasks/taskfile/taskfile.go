// Package taskfile reads the tasks of Task.
package taskfile

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/yamlfile"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// node is a part of a Taskfile, and also the value of a variable. One that is not set is nil.
type node = yamlfile.Node

var fileNames = [...]string{
	"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
	"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
}

// project is one run of Task.
type project struct {
	*walk.Walk
	// files has the root first, and then all that it includes.
	files []*taskfile
	// given has the variables of the command line.
	given map[string]*node
}

// taskfile is one file, at one place among the includes.
type taskfile struct {
	*node
	path   string
	parent *taskfile
	// include is the parent's entry for it.
	include *node
	// prefixes are the spellings of its namespace, each with a final colon. The root has an empty one.
	prefixes []string
	// dir is where its tasks run.
	dir string
	// globals are worked out when one of its tasks first needs them.
	globals *scope
}

// Plan returns what the command would run.
func Plan(request plan.Request) plan.Plan {
	if request.Command.Has(program.TaskRunsNothing) {
		return plan.Plan{}
	}
	return walk.Run(request, read)
}

func read(w *walk.Walk) {
	c, p := w.Command, &project{Walk: w, given: map[string]*node{}}
	dir, hasDir := w.Option("-d")
	if c.Has("-g") {
		dir, hasDir = w.Paths.Home, true
	}
	var file facts.File
	if named, ok := w.Option("-t"); ok {
		file = p.open(named)
	} else {
		for _, parent := range walk.Upwards(dir) {
			if file = w.Open(parent, fileNames[:]...); file.Exists() {
				hasDir = false
				break
			}
		}
	}
	if !hasDir {
		dir = path.Dir(file.Path)
	}
	operands := facts.Texts(facts.Words(c.Operands))
	args := operands[len(c.BeforeDashDash()):]
	p.given["CLI_ARGS"], p.given["CLI_ARGS_LIST"] = text(walk.Quote(args...)), list(args)
	var names []string
	for _, operand := range operands[:len(operands)-len(args)] {
		if name, value, ok := strings.Cut(operand, "="); ok {
			p.given[name] = text(value)
		} else {
			names = append(names, operand)
		}
	}
	if p.load(file, &taskfile{prefixes: []string{""}, dir: dir}); p.files == nil {
		return
	}
	if names == nil {
		names = []string{"default"}
	}
	for _, name := range names {
		p.call(name, nil)
	}
}

// open reads a Taskfile that is named by its path or by its directory.
func (p *project) open(name string) facts.File {
	if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
		if file := p.Open(name, fileNames[:]...); file.Exists() || p.List(name) != nil {
			return file
		}
	}
	return p.Open(name, ".")
}

// load reads a file and all that it includes, since Task merges their variables whatever is called.
func (p *project) load(file facts.File, f *taskfile) {
	if !file.HasText() || !p.Enter() {
		return
	}
	defer p.Leave()
	var ok bool
	if f.node, ok = yamlfile.Parse(file.Text); !ok {
		// The module has no parser, and knows a file only from the conversation.
		p.Incomplete = p.Incomplete || file.Knowledge != facts.Shown
		return
	}
	f.path, p.files = file.Path, append(p.files, f)
	for above := f.parent; above != nil; above = above.parent {
		if above.path == f.path {
			p.Incomplete = true
			return
		}
	}
	// The path of an include may use only the variables that need no command.
	here, s := path.Dir(f.path), p.specials(f)
	s.static = true
	if f.Get("includes") != nil {
		s.define(f, f.Get("vars"), here)
	}
	for _, entry := range f.Get("includes").Mapping() {
		if !p.Spend(size(entry.Value)) {
			return
		}
		sub := &taskfile{parent: f, include: entry.Value, dir: f.dir, prefixes: f.prefixes}
		if entry.Value.Mapping() != nil {
			sub.dir = p.Paths.Abs(here, s.expand(entry.Value.Get("dir").String()))
		}
		if entry.Value.Get("flatten").String() != "true" {
			sub.prefixes = nil
			for _, name := range append([]string{entry.Key}, texts(entry.Value.Get("aliases"))...) {
				for i := 0; i < len(f.prefixes) && p.Spend(len(f.prefixes[i])+len(name)); i++ {
					sub.prefixes = append(sub.prefixes, f.prefixes[i]+name+":")
				}
			}
		}
		name := s.expand(entry.Value.String() + entry.Value.Get("taskfile").String())
		if sub.prefixes != nil && !strings.Contains(name, "://") {
			p.load(p.open(p.Paths.Abs(here, name)), sub)
		}
	}
}

// find returns the task of this name or alias, or else the first whose pattern fits it.
func (p *project) find(name string) (found *task) {
	for _, f := range p.files {
		for _, prefix := range f.prefixes {
			own, ok := strings.CutPrefix(name, prefix)
			if name+":" == prefix {
				own, ok = "default", true
			}
			if !p.Spend(len(name) + size(f.node) + size(f.include.Get("excludes"))) {
				return nil
			}
			if !ok || slices.Contains(texts(f.include.Get("excludes")), own) {
				continue
			}
			for _, m := range f.Get("tasks").Mapping() {
				if !p.Spend(len(own) + len(m.Key) + size(m.Value) + size(m.Value.Get("aliases"))) {
					return nil
				}
				starred, fits := wordlist.Capture(m.Key, own)
				if m.Key == own {
					return &task{node: m.Value, file: f, name: f.prefixes[0] + own}
				}
				if fits && found == nil || slices.Contains(texts(m.Value.Get("aliases")), own) {
					found = &task{node: m.Value, file: f, name: f.prefixes[0] + own, starred: starred}
				}
			}
		}
	}
	return found
}

func text(value string) *node { return &node{Text: value} }

func list(values []string) *node {
	n := &node{Items: make([]*node, len(values))}
	for i, value := range values {
		n.Items[i] = text(value)
	}
	return n
}

func texts(n *node) []string {
	values := make([]string, len(n.List()))
	for i, item := range n.List() {
		values[i] = item.String()
	}
	return values
}

// size is the work of looking through a node's own entries.
func size(n *node) int { return 8 * (len(n.List()) + len(n.Mapping())) }

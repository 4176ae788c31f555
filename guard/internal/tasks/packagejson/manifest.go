package packagejson

import (
	"bytes"
	"iter"
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// manifest is a package.json, or a deno.json.
type manifest struct {
	path, dir, name string
	json            rawjson.Value
	scripts         map[string]script
	// order has the names of the scripts as the file lists them.
	order  []string
	onDisk bool
}

type script struct {
	source string
	line   int
	// needs are the tasks that Deno runs first.
	needs []string
}

func (m *manifest) has(name string) bool {
	if m == nil {
		return false
	}
	_, ok := m.scripts[name]
	return ok
}

// read gives a file of the project. One that is there and is not known whole leaves the plan incomplete.
func (p *planner) read(dir, name string) facts.File {
	file := p.Files.Read(path.Join(dir, name))
	p.Incomplete = p.Incomplete || file.Exists() && file.Knowledge < facts.Shown
	return file
}

// readJSON gives the object in a file that may have comments, or nil.
func (p *planner) readJSON(file facts.File) rawjson.Value {
	if !file.HasText() || !p.spend(len(file.Text)) {
		return nil
	}
	document := withoutComments([]byte(file.Text))
	if !rawjson.Valid(document) || !rawjson.Trim(document).IsObject() {
		p.Incomplete = true
		return nil
	}
	return rawjson.Trim(document)
}

// withoutComments blanks comments and trailing commas, which Bun, Deno and Turborepo accept. Lines keep their numbers.
func withoutComments(document []byte) []byte {
	comma := -1
	for i := 0; i < len(document); i++ {
		c, end := document[i], ""
		switch {
		case c <= ' ':
			continue
		case bytes.HasPrefix(document[i:], []byte("//")):
			end = "\n"
		case bytes.HasPrefix(document[i:], []byte("/*")):
			end = "*/"
		case c == '"':
			size, ok := rawjson.StringSize(document[i+1:])
			if !ok {
				return document
			}
			i += size + 1
		case (c == '}' || c == ']') && comma >= 0:
			document[comma] = ' '
		}
		if end != "" {
			comment, _, _ := bytes.Cut(document[i+2:], []byte(end))
			last := min(len(document), i+2+len(comment)+len(end)) - 1
			for ; i <= last; i++ {
				if document[i] != '\n' {
					document[i] = ' '
				}
			}
			i = last
		} else if comma = -1; c == ',' {
			comma = i
		}
	}
	return document
}

// at returns the package in a directory, or nil.
func (p *planner) at(dir string) *manifest {
	m, ok := p.manifests[dir]
	if !ok {
		m = p.parseManifest(p.read(dir, "package.json"), "scripts")
		if p.manifests == nil {
			p.manifests = map[string]*manifest{}
		}
		p.manifests[dir] = m
	}
	return m
}

func (p *planner) parseManifest(file facts.File, section string) *manifest {
	document := p.readJSON(file)
	if document == nil {
		return nil
	}
	m := &manifest{
		path: file.Path, dir: walk.Parent(file.Path), name: text(document.Get("name")), json: document,
		scripts: map[string]script{}, onDisk: file.Knowledge == facts.OnDisk,
	}
	// Each value is a slice of the document, so what is left of its capacity says where it starts.
	line, counted := 1+strings.Count(file.Text[:max(0, strings.IndexByte(file.Text, '{'))], "\n"), 0
	for name, value := range members(document.Get(section)) {
		start := min(max(cap(document)-cap(value), counted), len(document))
		line, counted = line+bytes.Count(document[counted:start], []byte("\n")), start
		if !m.has(name) {
			m.order = append(m.order, name)
		}
		entry := script{source: text(value), line: line}
		if value.IsObject() {
			entry.source, entry.needs = text(value.Get("command")), value.Get("dependencies").Texts()
		}
		m.scripts[name] = entry
	}
	return m
}

// text is a string's content. An escape in it cannot pass for a mark.
func text(value rawjson.Value) string { return paths.EscapeMarks(value.Text()) }

func members(object rawjson.Value) iter.Seq2[string, rawjson.Value] {
	return func(yield func(string, rawjson.Value) bool) {
		more := true
		object.Members(func(key []byte, value rawjson.Value) { more = more && yield(string(key), value) })
	}
}

// nearest returns the package that a directory belongs to, or nil. A manifest that cannot be
// seen may be the one that counts, so the search goes on only past one that is known to be missing.
func (p *planner) nearest(start string) *manifest {
	for _, dir := range walk.Upwards(start) {
		if p.read(dir, "package.json").Knowledge != facts.Missing {
			return p.at(dir)
		}
	}
	return nil
}

// dirFrom is where a runner works, given the value of its option for that.
func (p *planner) dirFrom(option string) string { return p.Paths.Abs(p.Command.Dir, option) }

// setting returns the value of a key in the .npmrc of a directory. It may lift a denial, so only the disk counts.
func (p *planner) setting(dir, key string) (value string) {
	file := p.Files.Read(path.Join(dir, ".npmrc"))
	if file.Knowledge != facts.OnDisk || !p.spend(len(file.Text)) {
		return ""
	}
	for line := range strings.Lines(file.Text) {
		if name, rest, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			value = strings.Trim(rest, " \t\n\"'")
		}
	}
	return value
}

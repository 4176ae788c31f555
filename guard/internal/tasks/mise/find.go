package mise

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/lang/yamlfile"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	taskDirs = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks"
	// deepestGroup bounds the directories between one of those and a task.
	deepestGroup = 6
)

type task struct {
	// node is its table, or the header of its file.
	*node
	name string
	// path is the file that defines it, and root the directory that it belongs to.
	path, root string
	isFile     bool
}

// search collects the tasks that fit a pattern. Of two with one name, the first counts.
type search struct {
	*project
	pattern string
	// byAlias says that aliases count too, for which every file has to be read.
	byAlias bool
	found   []*task
	seen    map[string]bool
}

func (p *project) find(pattern string) []*task {
	s := &search{project: p, pattern: pattern, seen: map[string]bool{}}
	for _, s.byAlias = range [...]bool{false, true} {
		for _, dir := range p.dirs {
			if s.in(dir); s.found != nil && !strings.Contains(pattern, "*") {
				return s.found
			}
		}
		if strings.Contains(pattern, "*") {
			break
		}
	}
	return s.found
}

func (s *search) in(dir string) {
	var includes *node
	var own []*config
	for _, c := range s.configs {
		if s.Spend(size(c.node)) && c.root == dir {
			own, includes = append(own, c), cmp.Or(includes, c.Get("task_config", "includes"))
		}
	}
	sources := strings.Fields(taskDirs)
	if includes != nil {
		sources = texts(includes)
	}
	for _, source := range sources {
		source = s.Paths.Abs(dir, strings.ReplaceAll(source, "{{config_root}}", dir))
		if strings.HasSuffix(source, ".toml") {
			s.inFile(dir, source)
		} else {
			s.inGroup(dir, source, "", 0)
		}
	}
	for _, c := range own {
		s.inTable(c, c.Get("tasks"))
	}
}

// inFile searches a TOML file that holds nothing but tasks.
func (s *search) inFile(root, file string) {
	if s.included[file] == nil {
		s.included[file] = s.readConfig(root, file)
	}
	if c := s.included[file]; c != nil {
		s.inTable(c, c.node)
	}
}

func (s *search) inTable(c *config, tasks *node) {
	for _, m := range tasks.Mapping() {
		if !s.Spend(len(s.pattern) + len(m.Key) + size(m.Value)) {
			return
		}
		if s.fits(m.Key) || s.hasAlias(m.Value) {
			s.add(&task{node: m.Value, name: m.Key, path: c.path, root: c.root})
		}
	}
}

func (s *search) fits(name string) bool {
	return wordlist.Match(strings.ReplaceAll(s.pattern, "**:", "*"), name)
}

func (s *search) hasAlias(n *node) bool {
	aliases := cmp.Or(n.Get("alias"), n.Get("aliases"))
	return s.byAlias && s.Spend(size(aliases)) && slices.Contains(texts(aliases), s.pattern)
}

func (s *search) add(t *task) {
	if !s.seen[t.name] {
		s.seen[t.name], s.found = true, append(s.found, t)
	}
}

// inGroup searches a directory of file tasks, whose names all start with the prefix.
func (s *search) inGroup(root, dir, prefix string, depth int) {
	if depth > deepestGroup || !s.Spend(len(dir)+len(s.pattern)) {
		s.Incomplete = true
		return
	}
	start, _, hasStar := strings.Cut(s.pattern, "*")
	entries := s.List(dir)
	if own, ok := strings.CutPrefix(s.pattern+":", prefix); entries == nil && ok && !hasStar && s.HasNoDisk() {
		// The conversation may have shown the file under one of its usual names.
		own, _, _ = strings.Cut(own, ":")
		own = cmp.Or(own, "_default")
		entries = []string{own, own + ".sh"}
	}
	for _, entry := range entries {
		file, stem := dir+"/"+entry, strings.TrimSuffix(entry, path.Ext(entry))
		name := strings.TrimSuffix(prefix+stem, ":_default")
		fits := s.fits(name) || s.fits(prefix+entry)
		leadsThere := strings.HasPrefix(start+":", prefix+entry+":") ||
			hasStar && strings.HasPrefix(prefix+entry, start)
		switch {
		case !s.Spend(len(file)+len(s.pattern)) || stem == "":
		case strings.HasSuffix(entry, ".toml"):
			s.inFile(root, file)
		case !fits && !leadsThere && !s.byAlias:
		case !s.Files.Read(file).HasText() && (s.List(file) != nil || leadsThere && s.HasNoDisk()):
			s.inGroup(root, file, prefix+entry+":", depth+1)
		case s.Files.Read(file).Exists():
			if header := s.header(file); fits || s.hasAlias(header) {
				s.add(&task{node: header, name: name, path: file, root: root, isFile: true})
			}
		}
	}
}

// header reads the comments in which a file task says what a table would.
func (s *search) header(file string) *node {
	text := s.Files.Read(file).Text
	if !s.Spend(4 * len(text)) {
		return nil
	}
	var settings, usage []string
	for line := range strings.SplitSeq(text, "\n") {
		comment := strings.TrimLeft(line, "#/: ")
		marker, rest, _ := strings.Cut(comment, " ")
		switch marker = strings.Trim(marker, "[]"); {
		case comment == line:
		case marker == "MISE", marker == "mise" && strings.Contains(rest, "=") && walk.Name(rest, "") != "":
			settings = append(settings, rest)
		case marker == "USAGE":
			usage = append(usage, rest)
		}
	}
	header, ok := parseTOML(strings.Join(settings, "\n"))
	if !ok {
		// A line that is only a comment must not hide those after it.
		header = &node{}
		for _, setting := range settings {
			one, _ := parseTOML(setting)
			header.Members = append(header.Members, one.Members...)
		}
	}
	spec := &node{Text: strings.Join(usage, "\n")}
	header.Members = append(header.Members, yamlfile.Member{Key: "usage", Value: spec})
	return header
}

package packagejson

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/yamlfile"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// workspace is a repository of several packages.
type workspace struct {
	dir string
	// root is nil where only pnpm's file marks the top.
	root     *manifest
	patterns []string
}

// workspaceOf looks upwards for the file that lists the packages. With none, the nearest package stands alone.
func (p *planner) workspaceOf(start string) workspace {
	for _, dir := range walk.Upwards(start) {
		if patterns := p.patternsAt(dir); len(patterns) > 0 {
			return workspace{dir: dir, root: p.at(dir), patterns: patterns}
		}
		if dir == p.Paths.Home {
			break
		}
	}
	if m := p.nearest(start); m != nil {
		return workspace{dir: m.dir, root: m}
	}
	return workspace{dir: start}
}

func (p *planner) patternsAt(dir string) []string {
	var patterns []string
	program := p.Command.Program
	if program == "lerna" || program == "nx" {
		patterns = p.readJSON(p.read(dir, "lerna.json")).Get("packages").Texts()
	}
	if patterns == nil && !wordlist.Has("npm yarn bun", program) {
		if file := p.read(dir, "pnpm-workspace.yaml"); file.HasText() && p.spend(len(file.Text)) {
			document, ok := yamlfile.Parse(file.Text)
			// The module has no parser, and there the verdict stays that of the text.
			if !ok && file.Knowledge == facts.OnDisk && strings.Contains(file.Text, "packages") {
				p.Incomplete = true
			}
			for _, item := range document.Get("packages").List() {
				patterns = append(patterns, item.String())
			}
		}
	}
	if m := p.at(dir); patterns == nil && m != nil {
		listed := m.json.Get("workspaces")
		patterns = append(listed.Texts(), listed.Get("packages").Texts()...)
	}
	if patterns == nil && program == "lerna" && p.read(dir, "lerna.json").HasText() {
		return []string{"packages/*"}
	}
	if patterns == nil && program == "pnpm" && p.read(dir, "pnpm-workspace.yaml").Knowledge == facts.OnDisk {
		return []string{"."}
	}
	return patterns
}

// search finds the packages of a workspace.
type search struct {
	*planner
	// guesses stand in for the names in a directory that cannot be listed.
	guesses []string
	listed  map[string][]string
	found   []*manifest
	seen    map[*manifest]bool
}

// packages returns those of a workspace, without its root. It may stop once it has all that are asked for
// by name. Without a disk, each of those is looked for in a directory of its name.
func (p *planner) packages(w workspace, asked ...string) []*manifest {
	s := search{planner: p, listed: map[string][]string{}, seen: map[*manifest]bool{nil: true, w.root: true}}
	for _, name := range asked {
		if w.root != nil && !w.root.onDisk {
			s.guesses = append(s.guesses, path.Base(name))
		}
	}
	for _, pattern := range w.patterns {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			s.found = slices.DeleteFunc(s.found, func(m *manifest) bool {
				drop := p.matchesPath(w.dir, excluded, m.dir)
				s.seen[m] = !drop
				return drop
			})
			continue
		}
		for _, choice := range alternatives(pattern) {
			s.expand(w.dir, strings.Split(path.Clean(choice), "/"), 0)
		}
		if asked != nil && !slices.ContainsFunc(asked, s.lacks) {
			break
		}
	}
	return s.found
}

func (s *search) lacks(name string) bool {
	return !s.spend(len(s.found)) || !slices.ContainsFunc(s.found, func(m *manifest) bool { return m.name == name })
}

const (
	deepestPackage = 16
	// lookupWork is the weight of one look at a directory.
	lookupWork = 256
	// Below "**" these are passed over inside a package, since every name tried counts as a file read.
	contentDirs    = "src lib dist build out test tests __tests__ coverage public static assets types LICENSE"
	fileExtensions = ".json .md .ts .tsx .mts .cts .js .jsx .mjs .cjs .yaml .yml .css .html .txt .lock .png .svg .vue"
)

func (s *search) expand(dir string, pattern []string, depth int) {
	if s.Incomplete = s.Incomplete || depth > deepestPackage; depth > deepestPackage || !s.spend(lookupWork) {
		return
	}
	switch {
	case len(pattern) == 0:
		if m := s.at(dir); !s.seen[m] {
			s.seen[m], s.found = true, append(s.found, m)
		}
	case pattern[0] == "**":
		names := s.list(dir)
		isPackage := slices.Contains(names, "package.json")
		if len(pattern) > 1 || isPackage || s.guesses != nil {
			s.expand(dir, pattern[1:], depth+1)
		}
		for _, name := range names {
			isFile := wordlist.Has(fileExtensions, path.Ext(name)) && (isPackage || path.Ext(name) != ".js")
			switch {
			case s.guesses != nil:
				s.expand(path.Join(dir, name), pattern[1:], depth+1)
			case mayBePackage(name) && !isFile && (!isPackage || !wordlist.Has(contentDirs, name)):
				s.expand(path.Join(dir, name), pattern, depth+1)
			}
		}
	case !paths.HasWildcard(pattern[0]):
		s.expand(path.Join(dir, pattern[0]), pattern[1:], depth+1)
	default:
		for _, name := range s.list(dir) {
			if mayBePackage(name) && s.matches(pattern[0], name) {
				s.expand(path.Join(dir, name), pattern[1:], depth+1)
			}
		}
	}
}

func mayBePackage(name string) bool { return name != "node_modules" && !strings.HasPrefix(name, ".") }

func (s *search) list(dir string) []string {
	if s.guesses != nil {
		return s.guesses
	}
	names, ok := s.listed[dir]
	if !ok {
		names = s.Files.List(dir)
		s.listed[dir] = names
		s.Incomplete = s.Incomplete || max(len(names), len(s.listed)+len(s.manifests)) >= facts.MaxFollowedFiles
	}
	return names
}

// alternatives expands the first pair of braces in a pattern.
func alternatives(pattern string) []string {
	const most = 64
	before, rest, _ := strings.Cut(pattern, "{")
	inside, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{pattern}
	}
	choices := strings.SplitN(inside, ",", most)
	for i, choice := range choices {
		choices[i] = before + choice + after
	}
	return choices
}

// matches compares a name with a pattern in which "*" stands for anything.
func (p *planner) matches(pattern, name string) bool {
	if paths.HasMark(pattern) {
		p.Incomplete = true
		return false
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return p.spend(1) && pattern == name
	}
	name = strings.ReplaceAll(name, "/", "\x00")
	return slices.ContainsFunc(alternatives(pattern), func(choice string) bool {
		if !p.spend(1 + len(choice)*len(name)/16) {
			return false
		}
		return paths.Match(strings.ReplaceAll(choice, "/", "\x00"), name)
	})
}

// matchesParts compares part by part. The pattern "**" stands for any number of parts.
func (p *planner) matchesParts(pattern, parts []string) bool {
	pattern = slices.CompactFunc(slices.Clone(pattern), func(a, b string) bool { return a == "**" && b == "**" })
	return p.spend(len(pattern)) && wordlist.MatchEach(pattern, parts, "**", p.matches)
}

// matchesPath compares a directory with a pattern that is relative to base.
func (p *planner) matchesPath(base, pattern, dir string) bool {
	rel, ok := p.Paths.Rel(base, dir)
	if !ok || strings.HasPrefix(pattern, "..") || paths.IsAbs(pattern) {
		rel, pattern = dir, p.Paths.Abs(base, pattern)
	}
	return p.matchesParts(strings.Split(path.Clean(pattern), "/"), strings.Split(path.Clean(rel), "/"))
}

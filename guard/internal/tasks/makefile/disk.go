package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// maxListings keeps most of the check's reads for the scripts that the recipes run. Later directories are unknown.
const maxListings = 128

// disk answers questions about files, by the names that a makefile gives them. It lists each directory once.
type disk struct {
	files    facts.Files
	paths    *paths.Resolver
	dir      string
	listings map[string][]string
}

func (d *disk) read(name string) facts.File { return d.files.Read(d.paths.Abs(d.dir, name)) }

func (d *disk) defaultMakefile() []string {
	for _, name := range [...]string{"GNUmakefile", "makefile", "Makefile"} {
		if !d.read(name).Exists() {
			continue
		}
		// A file system that ignores letter case finds a Makefile by either name.
		if name == "makefile" && !d.surelyExists(name) && d.surelyExists("Makefile") {
			continue
		}
		return []string{name}
	}
	return nil
}

// list returns the names in a resolved directory, and whether those are known to be all.
func (d *disk) list(dir string) (names []string, known bool) {
	if d.listings == nil {
		d.listings = map[string][]string{d.dir: d.files.List(d.dir)}
	}
	// The directory of a makefile is empty only where there is no disk.
	if len(d.listings[d.dir]) == 0 || paths.HasMark(dir) {
		return nil, false
	}
	names, known = d.listings[dir]
	if !known && len(d.listings) < maxListings {
		names, known = d.files.List(dir), true
		d.listings[dir] = names
	}
	return names, known && len(names) < facts.MaxFollowedFiles
}

func (d *disk) exists(name string) (exists, known bool) {
	abs := d.paths.Abs(d.dir, name)
	if paths.HasMark(abs) {
		return false, false
	}
	if abs == d.dir || paths.IsRoot(abs) {
		return true, true
	}
	names, known := d.list(d.paths.Abs(abs, ".."))
	_, exists = slices.BinarySearch(names, path.Base(abs))
	return exists, known || exists
}

func (d *disk) surelyExists(name string) bool {
	exists, _ := d.exists(name)
	return exists
}

// glob returns the files that a pattern matches, and whether those are known to be all.
func (m *pass) glob(pattern string) (matches []string, known bool) {
	if paths.HasMark(pattern) {
		return nil, false
	}
	if pattern == "~" || strings.HasPrefix(pattern, "~/") {
		pattern = m.Paths.Home + pattern[1:]
	}
	matches, known = []string{""}, true
	for part := range strings.SplitAfterSeq(pattern, "/") {
		var next []string
		for _, dir := range matches {
			if !m.spend(len(dir) + len(part)) {
				return nil, false
			}
			if !paths.HasWildcard(part) {
				next = append(next, dir+part)
				continue
			}
			names, listed := m.disk.list(m.Paths.Abs(m.dir, dir))
			known = known && listed
			next = m.appendMatches(next, dir, part, names)
		}
		matches = next
	}
	if paths.HasWildcard(pattern[strings.LastIndexByte(pattern, '/')+1:]) {
		return matches, known
	}
	matches = slices.DeleteFunc(matches, func(name string) bool {
		exists, sure := m.disk.exists(name)
		if exists && strings.HasSuffix(strings.TrimSuffix(name, "."), "/") {
			inside, listed := m.disk.list(m.Paths.Abs(m.dir, name))
			exists = len(inside) > 0 || !listed
		}
		known = known && sure
		return !exists
	})
	return matches, known
}

// appendMatches adds the names that match one part of a pattern, each with the slash that the part may end in.
func (m *pass) appendMatches(matches []string, dir, part string, names []string) []string {
	pattern := strings.TrimSuffix(part, "/")
	slash := part[len(pattern):]
	for _, name := range names {
		if !m.spend(len(dir) + len(name)*len(pattern)/4) {
			break
		}
		if paths.Expands(pattern, name) {
			matches = append(matches, dir+name+slash)
		}
	}
	return matches
}

// wildcard is $(wildcard) for one pattern.
func (m *pass) wildcard(pattern string) string {
	matches, known := m.glob(pattern)
	switch {
	// A function that calls itself for each directory would never reach the bottom of an unknown one.
	case known || m.recursions > 0:
		return strings.Join(matches, " ")
	case paths.HasWildcard(pattern):
		// To the shell, the pattern means the same files.
		return pattern
	}
	return paths.Output
}

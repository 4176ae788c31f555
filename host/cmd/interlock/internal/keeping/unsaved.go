package keeping

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/internal/generated"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

const (
	// maxRepositories bounds the work trees that Git is asked about for one call.
	maxRepositories = 16
	// With more than maxUnwatched files that a status overlooks, it is a sparse checkout, which lacks them.
	maxUnwatched = 1000
)

// kind is why Git has no copy of a path. The earlier ones are kept first.
type kind uint8

const (
	modified kind = iota
	submodule
	untracked
	ignored
	// outside is in no repository, or in one about which Git gave no answer.
	outside
)

// unsaved is a file, or a directory of them, of which Git has no copy.
type unsaved struct {
	path string
	kind kind
	// base is the directory from which its names are judged.
	base string
	// isMoved says that the call only moves it.
	isMoved bool
}

// isGenerated takes a path at or below this one. What Git tracks never is.
func (u unsaved) isGenerated(path string, info fs.FileInfo) bool {
	switch u.kind {
	case untracked:
		return isGenerated(u.base, path, info, generated.NotIgnored)
	case ignored:
		return isGenerated(u.base, path, info, generated.Ignored)
	case outside:
		return isGenerated(u.base, path, info, generated.Unknown)
	}
	return false
}

// repository has what is unsaved in one work tree, sorted by path.
type repository struct {
	gitquery.Repository
	unsaved []unsaved
}

// repositoryOf is nil if a directory is in none, or Git gives no answer.
func (s *search) repositoryOf(dir string) *repository {
	r, asked := s.repositories[dir]
	if asked {
		return r
	}
	if found, ok := (disk.OS{}).Repository(dir); ok && found.Root != dir {
		r = s.repositoryOf(found.Root)
	} else if ok && s.asked < maxRepositories && !s.isLate() {
		s.asked++
		r = readRepository(dir)
	}
	s.repositories[dir] = r
	return r
}

func readRepository(root string) *repository {
	r := &repository{Repository: gitquery.Repository{Root: root, Dir: root, Git: disk.OS{}.Git}}
	var tracked []gitquery.Tracked
	var others []gitquery.Change
	var indexErr error
	// One status would look at the files first and then through the directories. Side by side is quicker.
	var both sync.WaitGroup
	both.Go(func() { tracked, others, indexErr = r.IndexAndOthers() })
	changes, err := r.Status(gitquery.NoOthers, nil)
	if both.Wait(); cmp.Or(err, indexErr) != nil {
		return nil
	}
	add := func(relative string, k kind) {
		r.unsaved = append(r.unsaved, unsaved{path: filepath.Join(root, relative), kind: k, base: root})
	}
	for _, c := range append(changes, others...) {
		switch {
		case c.Ignored:
			add(c.Path, ignored)
		case c.Untracked:
			add(c.Path, untracked)
		default:
			add(c.Path, modified)
		}
	}
	unwatched := 0
	for _, t := range tracked {
		if t.IsSubmodule {
			add(t.Path, submodule)
		} else if t.Unwatched && unwatched < maxUnwatched {
			unwatched++
			add(t.Path, modified)
		}
	}
	slices.SortFunc(r.unsaved, func(a, b unsaved) int { return strings.Compare(a.path, b.path) })
	return r
}

// unsavedAt lists what Git has no copy of, at a path or below it.
func (s *search) unsavedAt(path string, isDir bool) []unsaved {
	dir := path
	if !isDir {
		dir = filepath.Dir(path)
	}
	r := s.repositoryOf(dir)
	if r == nil {
		return []unsaved{{path: path, kind: outside, base: s.baseOf(path)}}
	}
	find := func(path string) (int, bool) {
		return slices.BinarySearchFunc(r.unsaved, path, func(u unsaved, p string) int { return strings.Compare(u.path, p) })
	}
	for above := path; len(above) > len(r.Root); above = filepath.Dir(above) {
		if i, ok := find(above); ok {
			return []unsaved{{path: path, kind: r.unsaved[i].kind, base: r.Root}}
		}
	}
	// The paths below a directory lie between it with a separator, and it with the next character.
	from, _ := find(path + string(filepath.Separator))
	to, _ := find(path + string(filepath.Separator+1))
	return r.unsaved[from:to]
}

// isOwnRepository reports whether a directory is the top of a work tree that Git answers for.
func (s *search) isOwnRepository(dir string) bool {
	return hasEntry(dir, ".git") && s.repositoryOf(dir) != nil
}

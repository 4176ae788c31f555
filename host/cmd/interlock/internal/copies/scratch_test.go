package copies

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// scratch is a store and a project beside it.
type scratch struct {
	testing.TB
	Store
	project string
}

const day = 24 * time.Hour

func newScratch(t testing.TB, bytes int64) scratch {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return scratchIn(t, dir, bytes)
}

func scratchIn(t testing.TB, dir string, bytes int64) scratch {
	return scratch{TB: t, Store: In(dir+"/state", Limits{Bytes: bytes, Age: 14 * day}), project: dir + "/project"}
}

func (s scratch) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scratch) path(name string) string { return filepath.Join(s.project, name) }

func (s scratch) write(name, text string) {
	s.Helper()
	s.must(cmp.Or(os.MkdirAll(filepath.Dir(s.path(name)), 0o755), os.WriteFile(s.path(name), []byte(text), 0o644)))
}

func (s scratch) remove(name string) { s.must(os.RemoveAll(s.path(name))) }

func (s scratch) want(name, text string) {
	s.Helper()
	if data, err := os.ReadFile(s.path(name)); err != nil || string(data) != text {
		s.Errorf("%s holds %.40q (%v), want %.40q", name, data, err, text)
	}
}

// try keeps files and trees, each as the example says.
func (s scratch) try(example Source, names ...string) (*Copy, error) {
	var sources []Source
	for _, name := range names {
		s.must(filepath.Walk(s.path(name), func(path string, info fs.FileInfo, err error) error {
			example.Path, example.Info = Path(path), info
			sources = append(sources, example)
			return err
		}))
	}
	c := &Copy{Project: Path(s.project), Tool: "Bash"}
	return c, s.Keep(c, sources, time.Now().Add(time.Minute))
}

func (s scratch) keepAs(example Source, names ...string) *Copy {
	s.Helper()
	c, err := s.try(example, names...)
	s.must(err)
	return c
}

func (s scratch) keep(names ...string) *Copy { return s.keepAs(Source{}, names...) }

// undo restores a copy, and returns its steps and the ID under which it kept what it overwrote.
func (s scratch) undo(id string, names ...string) ([]Step, string) {
	s.Helper()
	c, err := s.ByID(id)
	if c == nil {
		s.Fatalf("copy %s is gone: %v", id, err)
	}
	var paths []Path
	for _, name := range names {
		paths = append(paths, Path(s.path(name)))
	}
	steps := Plan(c, paths)
	keptAs, err := s.Restore(c, steps)
	s.must(err)
	return steps, keptAs
}

func (s scratch) holds(c *Copy) bool {
	found, _ := s.ByID(c.ID)
	return found != nil
}

// wantSound checks that every copy can be read with all its content, and that the store is within its count and its cap.
func (s scratch) wantSound() {
	s.Helper()
	all, err := s.Copies("")
	s.must(err)
	for _, c := range all {
		for _, f := range c.Files {
			if !f.Mode.IsDir() {
				s.must(s.get(f, io.Discard))
			}
		}
	}
	var bytes int64
	s.must(filepath.Walk(s.Dir(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && info.Name() != "lock" {
			s.Errorf("%s is not private: %v", path, info.Mode())
		}
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return err
	}))
	if counted := s.readUsage().Bytes; bytes > counted || counted > s.limits.Bytes {
		s.Errorf("the store has %d bytes, counts %d, and may have %d", bytes, counted, s.limits.Bytes)
	}
}

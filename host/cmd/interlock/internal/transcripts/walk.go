package transcripts

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// entry is a file or a directory.
type entry struct {
	name     string
	mode     fs.FileMode
	size     int64
	modified int64
}

func entryOf(info fs.FileInfo) entry {
	return entry{name: info.Name(), mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
}

// walk visits the regular files below dir. The oldest of a directory come first, so that a call is mostly met
// in its own session before a fork of it, whose copy may have lost the shell's directory.
func walk(dir string, visit func(path string, size int64), fail func(path string, err error)) {
	for _, e := range list(dir, fail) {
		switch path := filepath.Join(dir, e.name); {
		case e.mode.IsDir():
			walk(path, visit, fail)
		case e.mode.IsRegular():
			visit(path, e.size)
		}
	}
}

func list(dir string, fail func(path string, err error)) []entry {
	found, err := os.ReadDir(dir)
	if err != nil {
		fail(dir, err)
	}
	entries := make([]entry, 0, len(found))
	for _, f := range found {
		info, err := os.Stat(filepath.Join(dir, f.Name()))
		// A link to a directory may lead round in a circle.
		if err == nil && info.IsDir() == f.IsDir() {
			entries = append(entries, entryOf(info))
		} else if err != nil && !os.IsNotExist(err) {
			fail(filepath.Join(dir, f.Name()), err)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.modified, b.modified) })
	return entries
}

// Size is how many bytes the files at the paths hold.
func Size(paths []string) (total int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			walk(path, func(_ string, size int64) { total += size }, func(string, error) {})
		} else if err == nil {
			total += info.Size()
		}
	}
	return total
}

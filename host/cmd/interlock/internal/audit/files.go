package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/shellpattern"
)

// Stdin stands for standard input among the paths of [Files].
const Stdin = "-"

// Files are the logs of gateways. Each may be gzipped, may grow and may be rotated, and they may overlap.
type Files struct {
	// Paths may be patterns, which are matched anew at each look, and so find the files that a rotation makes.
	Paths []string
	// Stdin is read, once, for the path [Stdin].
	Stdin io.Reader
	// OnGap is told of what could not be read. The reading goes on.
	OnGap func(Gap)
}

// Gap is a part of a log whose records are missing.
type Gap struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
	// Lines counts the lines that were skipped. It is 0 if the file itself is damaged, and the loss unknown.
	Lines int `json:"lines,omitempty"`
}

func (g Gap) String() string { return g.File + ": " + g.Cause }

// Check refuses a file that cannot be read at all, before any time is spent on the others.
func (f Files) Check() error {
	for _, path := range f.Names() {
		if path == Stdin && f.Stdin != nil {
			continue
		}
		if err := check(path); err != nil {
			return err
		}
	}
	return nil
}

// Names lists the files that the paths stand for now, with no second name for the same file.
func (f Files) Names() (names []string) {
	var files []fs.FileInfo
	for _, path := range f.Paths {
		for _, name := range expandPattern(path) {
			info, _ := os.Stat(name) // Whoever opens the file reports what is wrong with it.
			isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
			if !slices.Contains(names, name) && !slices.ContainsFunc(files, isSame) {
				names, files = append(names, name), append(files, info)
			}
		}
	}
	return names
}

// expandPattern does what no shell has done for a pattern in quotes, or on Windows.
func expandPattern(path string) []string {
	if _, err := os.Lstat(path); err != nil {
		if matches, _ := filepath.Glob(shellpattern.ForGo(filepath.ToSlash(path))); len(matches) > 0 {
			return matches
		}
	}
	return []string{path}
}

func check(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == Stdin || err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; only `interlock log --file -` reads a pipe", path)
	case err != nil:
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, _, err := decode(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Read starts at the beginning of every file. A record that several of them hold is yielded once.
func (f Files) Read(filter Filter) *Cursor {
	c := newCursor(filter, func() ([]string, error) { return f.Names(), nil })
	c.files = &f
	if len(f.Paths) > 1 || !slices.Equal(f.Names(), f.Paths) {
		c.repeats = newRepeats()
	}
	return c
}

// readStdin reads to the end of the input.
func (c *Cursor) readStdin(ctx context.Context, visit func(record.Record) error) error {
	const name = "standard input"
	text, _, err := decode(c.files.Stdin)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return c.scan(ctx, name, text, c.newReading(), visit)
}

// reportGaps gives back the error that ended a scan, unless the other files can be read in spite of it.
func (f *Files) reportGaps(name string, s *scanner, err error) error {
	if s.broken > 0 {
		cause := "skipped " + term.Counted(s.broken, "line") + " with a record that is cut, or in an unknown format"
		f.OnGap(Gap{File: name, Cause: cause, Lines: s.broken})
	}
	if s.metGzip {
		f.OnGap(Gap{File: name, Cause: "gzip data follows its text, and was skipped: name each file after --file"})
	}
	s.broken, s.metGzip = 0, false
	if fault, ok := errors.AsType[damage](err); ok {
		f.OnGap(Gap{File: name, Cause: fault.Error()})
		return nil
	}
	return err
}

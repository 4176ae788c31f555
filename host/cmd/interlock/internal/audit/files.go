package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// Stdin stands for standard input among the paths of [Files].
const Stdin = "-"

// Files are the logs of gateways. Each may be gzipped, may grow and may be rotated, and they may overlap.
type Files struct {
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

// Checked refuses a file that cannot be read at all, before any time is spent on the others. It drops a
// second name for the same file.
func (f Files) Checked() (Files, error) {
	var paths []string
	var files []fs.FileInfo
	for _, path := range f.Paths {
		if path == Stdin && f.Stdin != nil {
			if !slices.Contains(paths, Stdin) {
				paths = append(paths, Stdin)
			}
			continue
		}
		info, err := check(path)
		if err != nil {
			return f, err
		}
		if !slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			paths, files = append(paths, path), append(files, info)
		}
	}
	f.Paths = paths
	return f, nil
}

func check(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case path == Stdin || err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; only `interlock log --file -` reads a pipe", path)
	case err != nil:
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, _, err := decode(file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return info, nil
}

// Read starts at the beginning of every file. A record that several of them hold is yielded once.
func (f Files) Read(filter Filter) *Cursor {
	c := newCursor(filter, func() ([]string, error) { return f.Paths, nil })
	c.files = &f
	if len(f.Paths) > 1 {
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

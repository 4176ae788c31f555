package audit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
)

// Cursor reads files that are still growing, and yields each record once.
type Cursor struct {
	paths  func() ([]string, error)
	filter Filter
	read   map[string]position
}

type position struct {
	file   fs.FileInfo
	offset int64
}

// Read starts at the beginning of the log.
func (l Log) Read(filter Filter) *Cursor {
	return &Cursor{filter: filter, read: map[string]position{}, paths: func() ([]string, error) {
		segments, err := l.segments()
		var paths []string
		for _, s := range segments {
			if !s.closedBy(filter.Since) {
				paths = append(paths, s.path)
			}
		}
		return paths, err
	}}
}

// ReadFile starts at the beginning of one file, which may be rotated later.
func ReadFile(path string, filter Filter) *Cursor {
	paths := func() ([]string, error) { return []string{path}, nil }
	return &Cursor{filter: filter, read: map[string]position{}, paths: paths}
}

// Next visits, oldest first, the records that the cursor has not yet passed.
func (c *Cursor) Next(ctx context.Context, visit func(record.Record) error) error {
	paths, err := c.paths()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := c.advance(ctx, path, visit); err != nil {
			return err
		}
	}
	return nil
}

// Last moves the cursor to the end and returns the n records before it, oldest
// first. It opens no more files than it needs.
func (c *Cursor) Last(ctx context.Context, n int) ([]record.Record, error) {
	paths, err := c.paths()
	if err != nil {
		return nil, err
	}
	var found []record.Record
	for _, path := range slices.Backward(paths) {
		if len(found) == n {
			c.skip(path)
			continue
		}
		tail := Tail{Max: n - len(found)}
		if err := c.advance(ctx, path, tail.Add); err != nil {
			return nil, err
		}
		found = append(tail.Records, found...)
	}
	return found, nil
}

func (c *Cursor) skip(path string) {
	if info, err := os.Stat(path); err == nil {
		c.read[path] = position{info, info.Size()}
	}
}

func (c *Cursor) advance(ctx context.Context, path string, visit func(record.Record) error) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // The file was pruned or rotated since it was listed.
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var offset int64
	if before := c.read[path]; os.SameFile(before.file, info) && before.offset <= info.Size() {
		offset = before.offset
	}
	if offset < info.Size() {
		var done int64
		done, err = Scan(ctx, io.NewSectionReader(file, offset, info.Size()-offset), c.filter, visit)
		offset += done
	}
	c.read[path] = position{info, offset}
	return err
}

// Tail keeps the last Max records that it is given.
type Tail struct {
	Max     int
	Records []record.Record
}

// Add is a visitor that never fails.
func (t *Tail) Add(r record.Record) error {
	t.Records = append(t.Records, r)
	t.Records = t.Records[max(0, len(t.Records)-t.Max):]
	return nil
}

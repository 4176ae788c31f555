package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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
	// files is nil for the user's own log, whose files follow one another in time.
	files *Files
	// repeats is nil as long as no record can be met twice.
	repeats  *repeats
	read     map[string]*reading
	readings uint32
	isStale  bool
}

// reading is one pass through a file from its start.
type reading struct {
	scanner
	number uint32
	// file is as it was at the last look, and nil if it was missing.
	file   fs.FileInfo
	offset int64
	// lastBytes come just before the offset. By them a file that was written anew is told from one that grew.
	lastBytes []byte
	// isCaughtUp says that nothing, such as a closed browser tab, broke off the last look.
	isCaughtUp bool
	// isEncoded says that the file can only be read from its start.
	isEncoded bool
}

func newCursor(filter Filter, paths func() ([]string, error)) *Cursor {
	return &Cursor{filter: filter, paths: paths, read: map[string]*reading{}}
}

// Read starts at the beginning of the log.
func (l Log) Read(filter Filter) *Cursor {
	return newCursor(filter, func() ([]string, error) {
		segments, err := l.segments()
		var paths []string
		for _, s := range segments {
			if !s.closedBy(filter.Since) {
				paths = append(paths, s.path)
			}
		}
		return paths, err
	})
}

// Next visits the records that the cursor has not yet passed, one file after another. For the user's own
// log, that is oldest first.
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
	for path := range c.read {
		if !slices.Contains(paths, path) {
			delete(c.read, path)
			c.isStale = true
		}
	}
	return nil
}

// IsStale reports whether a file has been removed, replaced or rewritten since the cursor read it. What the
// cursor has yielded is then no longer what a new one would.
func (c *Cursor) IsStale() bool { return c.isStale }

// Last moves the cursor to the end and returns the latest n records, oldest first. Of the user's own log,
// it opens no more files than it needs.
func (c *Cursor) Last(ctx context.Context, n int) ([]record.Record, error) {
	if c.files != nil {
		latest := tail{most: n, byTime: true}
		err := c.Next(ctx, latest.add)
		return latest.trim(), err
	}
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
		last := tail{most: n - len(found)}
		if err := c.advance(ctx, path, last.add); err != nil {
			return nil, err
		}
		found = append(last.trim(), found...)
	}
	return found, nil
}

func (c *Cursor) skip(path string) {
	if info, err := os.Stat(path); err == nil {
		c.read[path] = &reading{file: info, offset: info.Size()}
	}
}

func (c *Cursor) newReading() *reading {
	c.readings++
	return &reading{number: c.readings}
}

func (c *Cursor) advance(ctx context.Context, path string, visit func(record.Record) error) error {
	if path == Stdin {
		return c.readStdin(ctx, visit)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // The file was pruned or rotated since it was listed.
		c.noteMissing(path)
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
	at := c.read[path]
	isSame := at != nil && os.SameFile(at.file, info)
	if isSame && at.isCaughtUp && at.file.Size() == info.Size() && at.file.ModTime().Equal(info.ModTime()) {
		return nil
	}
	if !isSame || at.isEncoded || at.offset > info.Size() || !at.goesOnIn(file) {
		c.isStale = c.isStale || at != nil
		at = c.newReading()
		c.read[path] = at
	}
	at.file, at.isCaughtUp = info, false
	text, err := c.unreadText(at, io.NewSectionReader(file, at.offset, info.Size()-at.offset))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	err = c.scan(ctx, path, text, at, visit)
	at.isCaughtUp, at.lastBytes = err == nil, bytesBefore(file, at.offset, comparedBytes)
	return err
}

func (c *Cursor) noteMissing(path string) {
	switch at := c.read[path]; {
	case at == nil && c.files != nil:
		c.files.OnGap(Gap{File: path, Cause: "it was removed before it could be read"})
	case at != nil && at.file != nil:
		c.isStale = true
	}
	c.read[path] = &reading{}
}

// comparedBytes is more than most records take, so it holds the time of the last one.
const comparedBytes = 8 << 10

func (r *reading) goesOnIn(file *os.File) bool {
	return bytes.Equal(r.lastBytes, bytesBefore(file, r.offset, int64(len(r.lastBytes))))
}

func bytesBefore(file *os.File, offset, most int64) []byte {
	start := max(0, offset-most)
	data, _ := io.ReadAll(io.NewSectionReader(file, start, offset-start)) // What cannot be read counts as changed.
	return data
}

// unreadText decodes what is left of a gateway's file.
func (c *Cursor) unreadText(at *reading, rest io.Reader) (io.Reader, error) {
	if c.files == nil || at.offset > 0 {
		return rest, nil
	}
	text, isPlain, err := decode(rest)
	if at.isEncoded = !isPlain; at.isEncoded && c.repeats == nil {
		c.repeats = newRepeats() // If the file grows, its start is read again.
	}
	return text, err
}

func (c *Cursor) scan(
	ctx context.Context, name string, text io.Reader, at *reading, visit func(record.Record) error,
) error {
	if c.repeats != nil {
		visit = c.repeats.skip(at.number, visit)
	}
	done, err := at.scan(ctx, text, c.filter, visit)
	if at.offset += done; c.files == nil {
		return err
	}
	return c.files.reportGaps(name, &at.scanner, err)
}

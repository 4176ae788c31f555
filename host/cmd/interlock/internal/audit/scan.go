package audit

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/interlock-dev/interlock/guard/record"
)

// maxLineBytes is well above the longest record. Longer lines are skipped.
const maxLineBytes = 256 << 10

// Scan visits the records that pass the filter, in stored lines or among the
// other lines of a gateway's log. It returns how many bytes it is done with:
// a last line that is still being written is not counted.
func Scan(ctx context.Context, r io.Reader, filter Filter, visit func(record.Record) error) (int64, error) {
	return new(scanner).scan(ctx, r, filter, visit)
}

// scanner holds what must outlast one look at a file that is still growing.
type scanner struct {
	// unfinished holds, for each output stream of a container, the pieces of a line that goes on.
	unfinished map[string][]byte
	// broken counts the lines in which a record begins, and cannot be read.
	broken int
	// metGzip says that a gzip file begins amid the text, as after `cat envoy.log*`.
	metGzip bool
}

func (s *scanner) scan(
	ctx context.Context, r io.Reader, filter Filter, visit func(record.Record) error,
) (done int64, _ error) {
	lines := bufio.NewReaderSize(r, maxLineBytes)
	for overlong := false; ctx.Err() == nil; {
		line, readErr := lines.ReadSlice('\n')
		full := errors.Is(readErr, bufio.ErrBufferFull)
		last := readErr != nil && !full
		var rec record.Record
		var found bool
		switch {
		case !full && !overlong:
			rec, found = s.read(bytes.TrimPrefix(line, []byte("\ufeff")), !last)
		case beginsRecord(line):
			s.broken++
		}
		// Where a bare carriage return ends the lines, the records after the first are out of reach.
		if _, rest, _ := bytes.Cut(line, []byte("\r")); !full && beginsRecord(rest) {
			s.broken++
		}
		s.metGzip = s.metGzip || !overlong && bytes.HasPrefix(line, []byte(gzipMagic))
		overlong = full
		if found || !last {
			done += int64(len(line))
		}
		if found && filter.Match(rec) {
			if err := visit(rec); err != nil {
				return done, err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return done, nil
		}
		if last {
			return done, readErr
		}
	}
	return done, ctx.Err()
}

// read gives the record that a line holds or completes. A line that has not ended may be read again
// when it is longer, so it changes nothing unless it gives a record.
func (s *scanner) read(line []byte, hasEnded bool) (record.Record, bool) {
	p := unwrap(line)
	if before := s.unfinished[p.stream]; len(before) > 0 {
		p.text = append(before, p.text...)
	}
	if !p.goesOn {
		if r, found := parse(p.text); found {
			delete(s.unfinished, p.stream)
			return r, true
		}
	}
	switch {
	case !hasEnded:
	case (p.goesOn || p.mayGoOn) && len(p.text) < maxLineBytes:
		s.keep(p)
	default:
		delete(s.unfinished, p.stream)
		if beginsRecord(p.text) {
			s.broken++
		}
	}
	return record.Record{}, false
}

func (s *scanner) keep(p piece) {
	if s.unfinished == nil {
		s.unfinished = map[string][]byte{}
	}
	if len(s.unfinished[p.stream]) == 0 {
		p.text = bytes.Clone(p.text) // It still lies in the reader's buffer.
	}
	s.unfinished[p.stream] = p.text
}

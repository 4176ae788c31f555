package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// segment is one file of the log, named DATE.NUMBER.jsonl. Files are never
// renamed, so writers and readers need not agree on anything else.
type segment struct {
	path string
	// start is the midnight, in UTC, of the day on which it was written.
	start  time.Time
	number int
}

func (s segment) closedBy(t time.Time) bool { return !s.start.Add(day).After(t) }

// segments lists the log's files, oldest first.
func (l Log) segments() ([]segment, error) {
	if l.dir == "" {
		return nil, errNoHome
	}
	entries, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var segments []segment
	for _, entry := range entries {
		stem, isLog := strings.CutSuffix(entry.Name(), ".jsonl")
		date, digits, _ := strings.Cut(stem, ".")
		start, dateErr := time.Parse(time.DateOnly, date)
		number, numberErr := strconv.Atoi(digits)
		if isLog && dateErr == nil && numberErr == nil {
			segments = append(segments, segment{path: filepath.Join(l.dir, entry.Name()), start: start, number: number})
		}
	}
	return segments, nil
}

// writable picks today's last segment, or names a new one when that is full.
func (l Log) writable(segments []segment, now time.Time) (path string, isNew bool) {
	number := 1
	for _, s := range slices.Backward(segments) {
		if s.start.Equal(now.Truncate(day)) {
			if sizeOf(s.path) < l.segmentBytes {
				return s.path, false
			}
			number = s.number + 1
			break
		}
	}
	return filepath.Join(l.dir, fmt.Sprintf("%s.%05d.jsonl", now.Format(time.DateOnly), number)), true
}

// prune removes what is too old, and makes room for one more segment. A file
// that cannot be removed now is tried again when the next segment starts.
func (l Log) prune(segments []segment, cutoff time.Time) {
	total := l.segmentBytes
	for _, s := range slices.Backward(segments) {
		total += sizeOf(s.path)
		if total > l.totalBytes || s.closedBy(cutoff) {
			_ = os.Remove(s.path)
		}
	}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

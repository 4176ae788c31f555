package backlog

import (
	"bytes"
	"io"
)

// Writer passes lines on to another writer without waiting for it. Each Write must hold whole lines,
// and is passed on or dropped as a whole.
type Writer struct {
	Queue
	To io.Writer
	// midLine says that the last write failed part of the way, as it does when a disk fills up.
	midLine bool
}

// Write never fails. What is lost is told to Losing.
func (w *Writer) Write(lines []byte) (int, error) {
	kept := bytes.Clone(lines)
	w.Add(len(kept), func() error { return w.pass(kept) })
	return len(lines), nil
}

// Remark writes a line that says why others are missing. It always fits, and is not counted if it fails.
func (w *Writer) Remark(line string) {
	w.Add(0, func() error {
		_ = w.pass([]byte(line))
		return nil
	})
}

func (w *Writer) pass(lines []byte) error {
	if w.midLine {
		lines = append([]byte{'\n'}, lines...)
	}
	awaitRoom(w.To, len(lines))
	n, err := w.To.Write(lines)
	if n > 0 {
		w.midLine = lines[n-1] != '\n'
	}
	return err
}

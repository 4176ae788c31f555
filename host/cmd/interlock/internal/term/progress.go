package term

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	barWidth  = 30
	clearLine = "\r\x1b[K"
)

// Bar is a progress bar on one line of a terminal.
type Bar struct {
	out     io.Writer
	total   int
	started time.Time
}

// NewBar draws an empty bar.
func NewBar(out io.Writer, total int) *Bar {
	b := &Bar{out: out, total: total, started: time.Now()}
	b.Show(0)
	return b
}

// Show redraws the bar.
func (b *Bar) Show(done int) {
	filled, left := barWidth*done/b.total, ""
	if done > 0 {
		each := time.Since(b.started) / time.Duration(done)
		left = ", " + (each * time.Duration(b.total-done)).Round(time.Second).String() + " left"
	}
	bar := strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
	fmt.Fprintf(b.out, "%s%s %d/%d%s", clearLine, bar, done, b.total, left)
}

// Clear erases the bar.
func (b *Bar) Clear() { fmt.Fprint(b.out, clearLine) }

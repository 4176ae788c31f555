package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/backlog"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// serveOutput is all that serve prints. No stream waits for its readers.
type serveOutput struct {
	console
	style term.Style
	// stdout and stderr are one if they lead to one place, so that their lines keep their order and do not mix.
	stdout, stderr *backlog.Writer
}

func newServeOutput(stdout, stderr io.Writer) *serveOutput {
	o := &serveOutput{style: term.StyleFor(stderr)}
	o.stderr = o.queued(stderr, "standard error")
	o.w, o.stdout = o.stderr, o.stderr
	if !isSameFile(stdout, stderr) {
		o.stdout = o.queued(stdout, "standard output")
	}
	return o
}

func (o *serveOutput) queued(to io.Writer, name string) *backlog.Writer {
	w := &backlog.Writer{To: to}
	w.Losing = func(cause error) {
		o.stderr.Remark(noticeLine("warning: lines are not reaching " + name + ": " + cause.Error()))
	}
	return w
}

func isSameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // Without it, the two count as different.
		}
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

func (o *serveOutput) decided(r record.Record) {
	if noteworthy(r) {
		fmt.Fprintln(o.stderr, "interlock:", decisionLine(o.style, r))
	}
}

func (o *serveOutput) decidedAsJSON(r record.Record) {
	_ = jsonout.Line(o.stdout, r) // The queue counts what is lost.
}

func (o *serveOutput) linesLost() int64 {
	if o.stdout == o.stderr {
		return o.stderr.Lost()
	}
	return o.stdout.Lost() + o.stderr.Lost()
}

// flush gives each reader a last few seconds.
func (o *serveOutput) flush() {
	if o.stdout != o.stderr {
		if left := o.stdout.Flush(time.Now().Add(backlog.FlushTime)); left > 0 {
			o.stderr.Remark(noticeLine("warning: stopping with " + term.Counted(left, "line") +
				" that the reader of standard output has not taken"))
		}
	}
	o.stderr.Flush(time.Now().Add(backlog.FlushTime))
}

package cli

import (
	"io"
	"log"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

// console writes a gateway's messages, each message in one write.
type console struct{ w io.Writer }

func (c *console) notice(text string) {
	_, _ = io.WriteString(c.w, noticeLine(text)) // There is nowhere else to tell of a failure.
}

func noticeLine(text string) string { return "interlock: " + term.InertLines(text) + "\n" }

func (c *console) enforcing(status enforcement.Status) { c.notice(status.String()) }

// divertLog makes notices of what Go's HTTP server and client log. They would write it straight to
// standard error, from the goroutines that accept connections and carry replies.
func divertLog(notice func(string)) {
	log.SetFlags(0)
	log.SetOutput(noticeWriter(notice))
}

type noticeWriter func(string)

func (notice noticeWriter) Write(message []byte) (int, error) {
	notice(strings.TrimSuffix(string(message), "\n"))
	return len(message), nil
}

// Package term colours text for a terminal, and makes untrusted text safe to print on one.
package term

import (
	"fmt"
	"io"
	"os"

	xterm "golang.org/x/term"

	"github.com/interlock-dev/interlock/internal/inert"
)

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}

// Style colours text. The zero value leaves it plain.
type Style struct{ colour bool }

// StyleFor colours only on a terminal, and not under NO_COLOR or TERM=dumb.
func StyleFor(w io.Writer) Style {
	return Style{colour: IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim marks a detail.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red marks a denial or a failure.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green marks what passed.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks a question or a warning.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

func (s Style) paint(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Inert makes untrusted text safe to print on one line.
func Inert(text string) string { return inert.Line(text) }

// InertLines is Inert for text whose line breaks should stay.
func InertLines(text string) string { return inert.Lines(text) }

// IsActive reports whether a terminal would act on r, or hide it, in place of showing it.
func IsActive(r rune) bool { return inert.IsActive(r) }

// Counted gives a number with its noun, as in "1 call" and "2 calls".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

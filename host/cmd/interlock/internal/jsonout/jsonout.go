// Package jsonout writes the JSON that commands print.
package jsonout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// Indented writes the answer to --json.
func Indented[T any](w io.Writer, value T) error { return encode(w, value, "  ") }

// Line writes one line of a JSON-lines stream.
func Line[T any](w io.Writer, value T) error { return encode(w, value, "") }

// encode also escapes the controls that JSON allows raw, such as C1 and bidi
// marks, because JSON is read on terminals too.
func encode[T any](w io.Writer, value T, indent string) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := make([]byte, 0, plain.Len())
	for _, r := range plain.String() {
		if r < 0x7f || !term.IsActive(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	_, err := w.Write(out)
	return err
}

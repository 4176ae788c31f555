package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/interlock-dev/interlock/plugin/config"
)

// pastable writes a config as indented JSON that means the same as YAML, inside single quotes, and after a
// template engine has been over it.
func pastable(c config.Config) ([]byte, error) {
	compact, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	var respelled, indented bytes.Buffer
	for {
		start := bytes.IndexByte(compact, '"')
		if start < 0 {
			break
		}
		respelled.Write(compact[:start])
		var text string
		literal := json.NewDecoder(bytes.NewReader(compact[start:]))
		if err := literal.Decode(&text); err != nil {
			return nil, err
		}
		writeString(&respelled, text)
		compact = compact[start+int(literal.InputOffset()):]
	}
	respelled.Write(compact)
	// Indenting also keeps two braces from standing side by side.
	err = json.Indent(&indented, respelled.Bytes(), "", "  ")
	return append(indented.Bytes(), '\n'), err
}

// writeString uses only the escapes that JSON and YAML share. YAML has no surrogate pairs, so a character
// that would need one stays as it is.
func writeString(out *bytes.Buffer, text string) {
	out.WriteByte('"')
	before := ' '
	for _, r := range text {
		// These are the marks of Helm, Jinja, Terraform and envsubst.
		isTemplate := r == '$' || r == '{' && before == '%' || before == '{' && strings.ContainsRune("{%#", r) ||
			r == '}' && before == '}'
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r <= 0xFFFF && (isTemplate || r == '\'' || !unicode.IsPrint(r)):
			fmt.Fprintf(out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		before = r
	}
	out.WriteByte('"')
}

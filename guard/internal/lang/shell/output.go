package shell

import (
	"encoding/base64"
	"path"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// output works out what a command prints, and what it leaves in files that the call may go on to run.
func (r *Reader) output(c *facts.Command) {
	r.noteChanges(c)
	switch c.Program {
	case "printf":
		r.printf(c)
	case "test", "[":
		for _, w := range c.Args {
			r.noteChecked(w)
		}
	case "true", "false", ":", "exit", "return", "sleep", "touch", "chmod", "mkdir", "cp", "mv", "install", "ln":
	default:
		if r.stdout != nil {
			r.print(r.printed(c))
		}
	}
}

func (r *Reader) printed(c *facts.Command) string {
	if c.Fetches {
		return paths.Fetched
	}
	switch c.Program {
	case "tee":
		return r.inputText()
	case "echo":
		return echo(c.Args)
	case "cat":
		return r.cat(c)
	case "pwd":
		return c.Dir + "\n"
	case "mktemp":
		return r.mktemp(c) + "\n"
	case "base64":
		if decoded, ok := decodeBase64(c); ok {
			return decoded
		}
	case "git":
		if r.printsWorkspace(c) {
			return r.Paths.Workspace + "\n"
		}
	case "go":
		if dir := r.goDirectory(c); dir != "" {
			return dir + "\n"
		}
	case "basename":
		if r.followed() && len(c.Operands) == 1 && c.Operands[0].Literal() {
			return path.Base(c.Operand(0)) + "\n"
		}
	case "getopt":
		// It prints the arguments again, sorted.
		if r.followed() && c.DashDash >= 0 {
			return joined(facts.Words(c.Operands[c.DashDash:])) + " --\n"
		}
	case "which", "dirname", "realpath", "readlink":
		if name, ok := r.printedPath(c); ok {
			return name + "\n"
		}
	}
	return markFor(strings.ReplaceAll(r.stdin.text, paths.Item, ""))
}

func (r *Reader) printedPath(c *facts.Command) (string, bool) {
	operands := c.Operands
	switch {
	case len(operands) != 1 || !operands[0].Literal():
		return "", false
	case c.Program == "which":
		return "/usr/bin/" + operands[0].Text, true
	case c.Program == "dirname":
		return path.Dir(path.Clean(operands[0].Text)), true
	}
	return r.abs(operands[0].Word), true
}

func (r *Reader) inputText() string {
	if !r.stdin.connected {
		return paths.Output
	}
	return r.stdin.text
}

func echo(args []facts.Word) string {
	ending, escapes := "\n", false
	isOption := func(text string) bool { return len(text) > 1 && text[0] == '-' && strings.Trim(text[1:], "neE") == "" }
	for len(args) > 0 && isOption(args[0].Text) {
		if strings.Contains(args[0].Text, "n") {
			ending = ""
		}
		escapes, args = escapes || strings.Contains(args[0].Text, "e"), args[1:]
	}
	if escapes {
		return unescape(joined(args)) + ending
	}
	return joined(args) + ending
}

func (r *Reader) printf(c *facts.Command) {
	args := facts.WithoutDashDash(c.Args)
	switch {
	case len(args) > 2 && args[0].Text == "-v":
		r.Unsure()
		r.set(args[1].Text, value{{Text: r.formatted(args[2].Text, args[3:])}}, false)
	case len(args) > 0 && r.stdout != nil:
		r.print(r.formatted(args[0].Text, args[1:]))
	}
}

// formatted puts each argument where the format has a verb. Widths are ignored.
func (r *Reader) formatted(format string, args []facts.Word) string {
	format = unescape(format)
	var b strings.Builder
	for r.spendBytes(len(format)) {
		before := len(args)
		for i := 0; i < len(format); i++ {
			if format[i] != '%' || i+1 == len(format) {
				b.WriteByte(format[i])
				continue
			}
			if verb := format[i+1]; verb != 's' && verb != '%' {
				r.Unsure()
			}
			for i++; i+1 < len(format) && strings.IndexByte("-+ #.0123456789", format[i]) >= 0; {
				i++
			}
			switch {
			case format[i] == '%':
				b.WriteByte('%')
			case len(args) == 0:
			case format[i] == 'b':
				b.WriteString(unescape(args[0].Text))
				args = args[1:]
			default:
				b.WriteString(args[0].Text)
				args = args[1:]
			}
		}
		if len(args) == 0 || len(args) == before {
			break
		}
	}
	return b.String()
}

// unescape reads the backslash escapes of $'...' and printf.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			b.WriteByte(text[i])
			continue
		}
		i++
		if n := strings.IndexByte(`abefnrtv\'"`, text[i]); n >= 0 {
			b.WriteByte("\a\b\x1b\f\n\r\t\v\\'\""[n])
		} else if code, length := numericEscape(text[i:]); length > 0 {
			// A NUL separates items for xargs -0, as a newline does here.
			if code == 0 {
				code = '\n'
			}
			b.WriteString(paths.EscapeMarks(string(code)))
			i += length - 1
		} else {
			b.WriteString(text[i-1 : i+1])
		}
	}
	return b.String()
}

func numericEscape(text string) (code rune, length int) {
	start, most, base := 0, 3, 8
	if n := strings.IndexByte("xuU", text[0]); n >= 0 {
		start, most, base = 1, 2<<n, 16
	}
	for end := min(len(text), start+most); end > start; end-- {
		if n, err := strconv.ParseUint(text[start:end], base, 21); err == nil {
			return rune(n), end
		}
	}
	return 0, 0
}

func (r *Reader) cat(c *facts.Command) string {
	text := r.inputText()
	if len(c.Operands) > 0 {
		text = r.concatenated(facts.Words(c.Operands))
	}
	if len(c.Options) > 0 && !onlyMarks(text) {
		// What the options do to the text is not followed.
		r.Unsure()
	}
	return text
}

func (r *Reader) concatenated(files []facts.Word) string {
	var b strings.Builder
	for _, file := range files {
		text, known := r.contentOf(file)
		if !known {
			text = r.statementsIn(file)
		}
		if r.spendBytes(len(text)) {
			b.WriteString(text)
		}
	}
	return b.String()
}

func (r *Reader) mktemp(c *facts.Command) string {
	dir := r.Paths.TempDir
	if given, ok := c.Value("-p --tmpdir"); ok {
		dir = r.abs(given)
	} else if len(c.Operands) > 0 && !c.Has("-t --tmpdir") {
		dir = path.Dir(r.abs(c.Operands[0].Word))
	}
	name := path.Join(dir, "tmp.XXXXXX"+strconv.Itoa(len(r.madeDirs)))
	r.madeDirs = append(r.madeDirs, name)
	return name
}

func decodeBase64(c *facts.Command) (string, bool) {
	if !c.Stdin.Known || !c.Has("-d -D --decode") || len(c.Operands) > 0 {
		return "", false
	}
	encoded := strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(c.Stdin.Text, "=\r\n "))
	decoded, err := base64.RawStdEncoding.DecodeString(encoded)
	return paths.EscapeMarks(string(decoded)), err == nil
}

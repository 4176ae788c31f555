package facts

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// Word is one argument as the program would get it.
type Word struct {
	// Text has quotes removed, and braces, "~" and known variables expanded.
	// Each unknown part is a mark, such as paths.Variable.
	Text string
	// Raw is the source text, for messages.
	Raw string
	// Glob says that the shell will expand a pattern in Text.
	Glob bool
	// Matched says that the pattern is only that of a loop's variable, which was expanded before.
	Matched bool
	// Split says that an unknown part was unquoted, and may give several words.
	Split bool
	// Expanded says that a part came from a substitution or a variable other
	// than HOME, PWD and TMPDIR, even if its value is known.
	Expanded bool
}

// Lit makes a literal word.
func Lit(text string) Word { return Word{Text: text, Raw: text} }

// Literals makes a literal word of each text.
//
//go:noinline
func Literals(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Lit(text)
	}
	return words
}

// Dynamic reports whether any part of the word is unknown.
func (w Word) Dynamic() bool { return paths.HasMark(w.Text) }

// Literal reports whether the program gets exactly Text.
func (w Word) Literal() bool { return !w.Glob && !w.Dynamic() }

// FromItem reports whether xargs, parallel or find supplies a part of the word.
func (w Word) FromItem() bool { return strings.Contains(w.Text, paths.Item) }

// ProgramName is the lower-case base name of a program, less ".exe".
func ProgramName(text string) string {
	return strings.TrimSuffix(strings.ToLower(paths.Base(text)), ".exe")
}

// Texts gives the text of each word.
//
//go:noinline
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return texts
}

// Join gives the texts of the words, with a separator between them.
//
//go:noinline
func Join(words []Word, separator string) string { return strings.Join(Texts(words), separator) }

// IsNameByte reports whether c may be part of a variable's name.
func IsNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// LeadingName returns the name of a variable with which a text starts.
//
//go:noinline
func LeadingName(text string) string {
	end := 0
	for end < len(text) && IsNameByte(text[end]) {
		end++
	}
	return text[:end]
}

// Quote gives shell source for one word. Unlike syntax.Quote it keeps the marks for unknown parts as they are.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// AsAssignment reads a word of the form NAME=value.
func (w Word) AsAssignment() (Assignment, bool) {
	name, text, ok := strings.Cut(w.Text, "=")
	w.Text = text
	return Assignment{Name: name, Value: w}, ok && name != "" && name[0] != '-' && !strings.ContainsAny(name, "/ ")
}

// IsPlainName rules out paths, scripts and files of further options.
func IsPlainName(text string) bool {
	for i := range len(text) {
		c := text[i]
		isVersionDot := c == '.' && i > 0 && '0' <= text[i-1] && text[i-1] <= '9'
		if !IsNameByte(c) && !isVersionDot && strings.IndexByte("-+,:% ", c) < 0 {
			return false
		}
	}
	return true
}

// WithoutDashDash drops a "--" that is the first of the words.
//
//go:noinline
func WithoutDashDash(words []Word) []Word {
	if len(words) > 0 && words[0].Text == "--" {
		return words[1:]
	}
	return words
}

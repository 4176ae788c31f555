// Package argv sorts a command's words into options and operands.
//
// Lists of names are strings with spaces between them, such as "-n --namespace",
// so that tables of them cost nothing at start-up.
package argv

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Syntax is how a program reads its options. The zero value is GNU style with
// no option that takes a value, except after "=".
type Syntax struct {
	// Valued lists the options that take a value, attached or as the next word.
	Valued string
	// Attached lists the short options whose value is optional, and never the next word.
	Attached string
	// Abbreviated says that a prefix of a long option stands for it.
	Abbreviated bool
	// StopAtOperand says that options end at the first operand.
	StopAtOperand bool
}

// Option is one option, with its dashes. "-rf" gives "-r" and "-f".
type Option struct {
	Name     string
	Value    facts.Word
	hasValue bool
}

// Args is a parsed argument list.
type Args struct {
	Options  []Option
	Operands []facts.Word
	// DashDash is how many operands came before "--", or -1 without one.
	DashDash    int
	abbreviated bool
}

func matches(list, name string, abbreviated bool) bool {
	if wordlist.Has(list, name) {
		return true
	}
	return abbreviated && len(name) > 2 && name[1] == '-' && !strings.Contains(name, " ") &&
		(strings.HasPrefix(list, name) || strings.Contains(list, " "+name))
}

// Parse never fails: an unknown option is taken to have no value.
func (s Syntax) Parse(words []facts.Word) Args {
	a := Args{DashDash: -1, abbreviated: s.Abbreviated}
	for i := 0; i < len(words); i++ {
		text := words[i].Text
		switch {
		case text == "--":
			a.DashDash = len(a.Operands)
			a.addOperands(words[i+1:])
			return a
		case len(text) < 2 || text[0] != '-':
			if s.StopAtOperand {
				a.addOperands(words[i:])
				return a
			}
			if a.Operands == nil {
				a.Operands = make([]facts.Word, 0, len(words)-i)
			}
			a.Operands = append(a.Operands, words[i])
		case s.addOptions(&a, words[i]) && i+1 < len(words):
			i++
			last := &a.Options[len(a.Options)-1]
			last.Value, last.hasValue = words[i], true
		}
	}
	return a
}

func (a *Args) addOperands(words []facts.Word) {
	if a.Operands == nil {
		a.Operands = words[:len(words):len(words)]
		return
	}
	a.Operands = append(a.Operands, words...)
}

// addOptions reports whether the last option of the word wants the next word.
func (s Syntax) addOptions(a *Args, w facts.Word) bool {
	text := w.Text
	if text[1] == '-' {
		name, value, has := strings.Cut(text, "=")
		w.Text = value
		a.Options = append(a.Options, Option{name, w, has})
		return !has && matches(s.Valued, name, s.Abbreviated)
	}
	// A third use of a letter changes nothing, and a bundle may be very long.
	var uses [256]uint8
	for i := 1; i < len(text); i++ {
		if uses[text[i]] == 2 {
			continue
		}
		uses[text[i]]++
		name := text[:2]
		if i > 1 {
			name = "-" + text[i:i+1]
		}
		if valued := wordlist.Has(s.Valued, name); valued || wordlist.Has(s.Attached, name) {
			w.Text = text[i+1:]
			a.Options = append(a.Options, Option{name, w, w.Text != ""})
			return valued && w.Text == ""
		}
		a.Options = append(a.Options, Option{Name: name})
	}
	return false
}

// Is reports whether the option is one of the listed names.
func (a Args) Is(o Option, names string) bool { return matches(names, o.Name, a.abbreviated) }

// Has reports whether any of the listed options is present.
func (a Args) Has(names string) bool {
	for _, o := range a.Options {
		if a.Is(o, names) {
			return true
		}
	}
	return false
}

// On reports whether one of names is present, and none of negations follows it.
func (a Args) On(names, negations string) bool {
	on := false
	for _, o := range a.Options {
		if a.Is(o, names) {
			on = true
		} else if a.Is(o, negations) {
			on = false
		}
	}
	return on
}

// Value returns the last value given to any of the listed options.
func (a Args) Value(names string) (facts.Word, bool) {
	for i := len(a.Options) - 1; i >= 0; i-- {
		if o := a.Options[i]; o.hasValue && a.Is(o, names) {
			return o.Value, true
		}
	}
	return facts.Word{}, false
}

// Values returns every value given to the listed options.
func (a Args) Values(names string) []facts.Word {
	var values []facts.Word
	for _, o := range a.Options {
		if o.hasValue && a.Is(o, names) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Operand returns the text of operand i, or "" if there is none.
func (a Args) Operand(i int) string {
	if i >= len(a.Operands) {
		return ""
	}
	return a.Operands[i].Text
}

// Sub reports whether the leading operands are this subcommand. Each step
// lists its spellings: Sub("volume", "rm remove").
func (a Args) Sub(steps ...string) bool {
	for i, names := range steps {
		if !wordlist.Has(names, a.Operand(i)) {
			return false
		}
	}
	return true
}

package facts

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Arguments are a command's own words, sorted into options and operands. Methods
// take lists of names with spaces between them, such as "-n --namespace".
type Arguments struct {
	Options []Option
	// Operands include the subcommands.
	Operands []Operand
	// DashDash is how many operands came before "--", or -1 without one.
	DashDash int
	// Subcommand is the first name of the row for the first subcommand, or "" if none was recognised.
	Subcommand string
	// GlobalOptions and GlobalOperands count what came before that subcommand.
	GlobalOptions, GlobalOperands int
}

// Option is one option, with its dashes. "-rf" gives "-r" and "-f".
type Option struct {
	// Name is as it was typed.
	Name string
	// Spellings are all the names that its row gives it, with "|" between them. An option that no row lists has none.
	Spellings string
	Value     Word
	HasValue  bool
	// ValueGuessed says that Value is only the word after an option that no row lists.
	ValueGuessed bool
	// MayBeShortened says that Name may be the start of a longer name.
	MayBeShortened bool
}

// Operand is a word that is neither an option nor known to be the value of one.
type Operand struct {
	Word
	// MayBeValue says that it follows an option that no row lists.
	MayBeValue bool
}

// Is reports whether the option is one of those listed, in any of its spellings.
// Letter case matters only in an option of one letter.
func (o *Option) Is(names string) bool {
	for names != "" {
		var name string
		if name, names = cutName(names); name == "" {
			continue
		}
		if sameOption(name, o.Name) || o.MayBeShortened && strings.HasPrefix(name, o.Name) {
			return true
		}
		for spellings := o.Spellings; spellings != "" && spellings != o.Name; {
			var spelling string
			if spelling, spellings = cutName(spellings); sameOption(name, spelling) {
				return true
			}
		}
	}
	return false
}

// cutName splits a list at its first white space or "|".
func cutName(list string) (name, rest string) {
	for i := range len(list) {
		if list[i] <= ' ' || list[i] == '|' {
			return list[:i], list[i+1:]
		}
	}
	return list, ""
}

func sameOption(a, b string) bool {
	return a == b || len(a) > 2 && len(a) == len(b) && strings.EqualFold(a, b)
}

// Has reports whether any of the listed options is present.
//
//go:noinline
func (a *Arguments) Has(names string) bool {
	for i := range a.Options {
		if a.Options[i].Is(names) {
			return true
		}
	}
	return false
}

// HasOnly reports whether every option that is present is one of those listed.
//
//go:noinline
func (a *Arguments) HasOnly(names string) bool {
	for i := range a.Options {
		if !a.Options[i].Is(names) {
			return false
		}
	}
	return true
}

// On reports whether one of names is present, and none of negations follows it.
func (a *Arguments) On(names, negations string) bool {
	on := false
	for i := range a.Options {
		if o := &a.Options[i]; o.Is(names) {
			on = true
		} else if o.Is(negations) {
			on = false
		}
	}
	return on
}

// Value returns the last value that is surely given to one of the listed options.
func (a *Arguments) Value(names string) (Word, bool) {
	for i := range slices.Backward(a.Options) {
		if o := &a.Options[i]; o.HasValue && !o.ValueGuessed && o.Is(names) {
			return o.Value, true
		}
	}
	return Word{}, false
}

// LikelyValue is Value, except that it takes the word after an option that no row lists for that option's value.
func (a *Arguments) LikelyValue(names string) (Word, bool) {
	for i := range slices.Backward(a.Options) {
		if o := &a.Options[i]; o.HasValue && o.Is(names) {
			return o.Value, true
		}
	}
	return Word{}, false
}

// Values returns every value that is surely given to one of the listed options.
func (a *Arguments) Values(names string) []Word {
	var values []Word
	for i := range a.Options {
		if o := &a.Options[i]; o.HasValue && !o.ValueGuessed && o.Is(names) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Operand returns the text of operand i, or "" if there is none.
//
//go:noinline
func (a *Arguments) Operand(i int) string {
	if i < 0 || i >= len(a.Operands) {
		return ""
	}
	return a.Operands[i].Text
}

// StartsWith reports whether the leading operands are these. Each step lists
// its spellings: StartsWith("volume", "rm remove").
func (a *Arguments) StartsWith(steps ...string) bool {
	for i, names := range steps {
		if !wordlist.Has(names, a.Operand(i)) {
			return false
		}
	}
	return true
}

// BeforeDashDash returns the operands that stand where an option could.
func (a *Arguments) BeforeDashDash() []Operand {
	if a.DashDash < 0 {
		return a.Operands
	}
	return a.Operands[:a.DashDash]
}

// Global returns what came before the first subcommand.
func (a *Arguments) Global() *Arguments {
	if a.Subcommand == "" {
		return a
	}
	return &Arguments{Options: a.Options[:a.GlobalOptions], Operands: a.Operands[:a.GlobalOperands], DashDash: -1}
}

// OfSubcommand returns what came after the first subcommand.
func (a *Arguments) OfSubcommand() *Arguments {
	if a.Subcommand == "" {
		return &Arguments{DashDash: -1}
	}
	first := a.GlobalOperands + 1
	own := &Arguments{Options: a.Options[a.GlobalOptions:], Operands: a.Operands[first:], DashDash: -1}
	if a.DashDash >= 0 {
		own.DashDash = max(a.DashDash-first, 0)
	}
	return own
}

// Words returns the words of some operands.
func Words(operands []Operand) []Word {
	words := make([]Word, len(operands))
	for i := range operands {
		words[i] = operands[i].Word
	}
	return words
}

package packagejson

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// arguments are a runner's words. The program table's reading will not do here: it keeps no word in
// its place, and each runner has its own idea of where its options end and those of the script begin.
type arguments struct {
	options  []option
	operands []facts.Word
	// passed are the words after "--".
	passed []facts.Word
}

type option struct{ name, value string }

// parse reads options wherever they stand before "--". Valued lists those that take the next word.
func parse(words []facts.Word, valued string) arguments {
	var a arguments
	for len(words) > 0 {
		if words = a.takeOptions(words, valued); len(words) == 0 {
			break
		}
		if words[0].Text == "--" {
			a.passed = words[1:]
			break
		}
		a.operands, words = append(a.operands, words[0]), words[1:]
	}
	return a
}

// takeOptions reads the options at the start of words, and returns the rest.
func (a *arguments) takeOptions(words []facts.Word, valued string) []facts.Word {
	for len(words) > 0 && len(words[0].Text) > 1 && words[0].Text[0] == '-' && words[0].Text != "--" {
		name, value, attached := strings.Cut(words[0].Text, "=")
		words = words[1:]
		switch {
		case attached || len(words) == 0:
		case wordlist.Has(valued, name), words[0].Text == "true", words[0].Text == "false":
			value, words = words[0].Text, words[1:]
		}
		a.options = append(a.options, option{name: name, value: value})
	}
	return words
}

// takeOperand reads options up to the next operand, and returns that and the words after it.
func (a *arguments) takeOperand(words []facts.Word, valued string) (string, []facts.Word) {
	if words = facts.WithoutDashDash(a.takeOptions(words, valued)); len(words) == 0 {
		return "", nil
	}
	return words[0].Text, words[1:]
}

func (a *arguments) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if wordlist.Has(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// value is the last value of one of the options, or "".
func (a *arguments) value(names string) string {
	if values := a.values(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// on reports whether one of the switches is given, and is not set to false.
func (a *arguments) on(names string) bool { return a.values(names) != nil && a.value(names) != "false" }

// after gives the operands after the first few, and then the words after "--".
func (a *arguments) after(skipped int) []facts.Word {
	return slices.Concat(a.operands[min(skipped, len(a.operands)):], a.passed)
}

func (a *arguments) operand(i int) string {
	if all := len(a.operands); i >= all && i-all < len(a.passed) {
		return a.passed[i-all].Text
	} else if i < all {
		return a.operands[i].Text
	}
	return ""
}

// quoted gives shell source that stands for these words, each after a space.
func quoted(words []facts.Word) string {
	var source strings.Builder
	for _, w := range words {
		plain := "-_./:=@%+,"
		if w.Glob {
			plain += "*?[]"
		}
		needsQuotes := func(c rune) bool {
			return c > '~' || !facts.IsNameByte(byte(c)) && !strings.ContainsRune(plain, c)
		}
		if w.Text == "" || strings.ContainsFunc(w.Text, needsQuotes) {
			source.WriteString(" " + facts.Quote(w.Text))
		} else {
			source.WriteString(" " + w.Text)
		}
	}
	return source.String()
}

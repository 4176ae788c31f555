package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/internal/shellpattern"
)

// specialInPatterns are the characters whose meaning in a glob or a listing regular expression depends on quotes.
const specialInPatterns = `\*?[]!^-()|$`

// pattern expands a word against which another is matched. What was quoted has a backslash before it, so that
// the -\? of a help option does not pass for any option.
func (r *Reader) pattern(word *syntax.Word) (o operand) {
	o.doubtful = r.asCondition(func() { o.Word = r.expandWhole(word, expansion{isPattern: true}) })
	// The quotes in ${x:-"*"} are gone by the time that its value is added.
	o.doubtful = o.doubtful || slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		p, ok := part.(*syntax.ParamExp)
		return ok && p.Exp != nil && strings.ContainsAny(r.raw(p), `"'\`)
	})
	return o
}

// onlyMatch gives the one text that a pattern fits, if it has no wildcard or group.
func onlyMatch(pattern string) (text string, ok bool) {
	plain := make([]byte, 0, len(pattern))
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		} else if strings.IndexByte(paths.Wildcards+`(\`, pattern[i]) >= 0 {
			return "", false
		}
		plain = append(plain, pattern[i])
	}
	return string(plain), true
}

// isSettled reports whether all of a pattern's text is known.
func isSettled(pattern operand) bool { return pattern.Literal() && !pattern.doubtful }

// inEitherCase decides a match only if the option nocasematch, where it may be on, would not change it.
func (r *Reader) inEitherCase(fits func(word, pattern operand) outcome, word, pattern operand) outcome {
	exact := fits(word, pattern)
	if !r.mayIgnoreCase {
		return exact
	}
	word.Text, pattern.Text = strings.ToLower(word.Text), strings.ToLower(pattern.Text)
	return exact.or(fits(word, pattern))
}

// equalsPattern is the == of double brackets, which mostly compares plain texts.
func (r *Reader) equalsPattern(word, pattern operand) outcome {
	if text, ok := onlyMatch(pattern.Text); ok {
		pattern.Text = text
		return r.binaryTest(word, "==", pattern)
	}
	return r.fitsPattern(word, pattern)
}

func (r *Reader) fitsPattern(word, pattern operand) outcome {
	if pattern.Text == "*" && isSettled(pattern) {
		return outcome{status: succeeded}
	}
	text, assumed, known := r.compared(word)
	if !known || !isSettled(pattern) || strings.Contains(pattern.Raw, "(") {
		return outcome{}
	}
	if only, ok := onlyMatch(pattern.Text); ok {
		return decided(text == only, assumed)
	}
	if fits, known := shellpattern.MatchText(pattern.Text, text); known {
		return decided(fits, assumed)
	}
	return outcome{}
}

// fitsExpression knows the regular expressions that list words, as in ^(-f|--force)$.
func (r *Reader) fitsExpression(word, pattern operand) outcome {
	text, assumed, known := r.compared(word)
	// These two are special only in a glob's brackets.
	list := strings.ReplaceAll(strings.ReplaceAll(pattern.Text, `\-`, "-"), `\!`, "!")
	list, anchored := strings.CutPrefix(list, "^")
	list, ends := strings.CutSuffix(list, "$")
	if strings.HasPrefix(list, "(") && strings.HasSuffix(list, ")") {
		list = list[1 : len(list)-1]
	} else if strings.Contains(list, "|") {
		anchored, ends = false, false
	}
	if !known || !isSettled(pattern) || strings.ContainsAny(list, `.*+?[]{}()\^$`) {
		return outcome{}
	}
	fits := slices.ContainsFunc(strings.Split(list, "|"), func(item string) bool {
		if anchored && ends {
			return text == item
		}
		return strings.Contains(text, item) && (!anchored || strings.HasPrefix(text, item)) &&
			(!ends || strings.HasSuffix(text, item))
	})
	return decided(fits, assumed)
}

package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func anyOf(alternatives string, words []facts.Word) bool {
	return slices.ContainsFunc(words, func(w facts.Word) bool { return oneOf(alternatives, w.Text) })
}

func anyOperand(alternatives string, operands []facts.Operand) bool {
	return slices.ContainsFunc(operands, func(o facts.Operand) bool { return oneOf(alternatives, o.Text) })
}

// containsAny reports whether text holds one of the alternatives. Unlike in oneOf, letter case
// counts, and a star is only a star.
func containsAny(text, alternatives string) bool {
	if len(text) >= wordlist.LongText {
		return wordlist.Search(text, strings.Split(alternatives, "|"), false)
	}
	for part := range strings.SplitSeq(alternatives, "|") {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// oneOf reports whether text fits one of the alternatives, in any letter case.
func oneOf(alternatives, text string) bool {
	for pattern := range strings.SplitSeq(alternatives, "|") {
		if like(pattern, text) {
			return true
		}
	}
	return false
}

// like reports whether text fits a pattern in any letter case. The pattern may have one star,
// and then a second one at its end.
func like(pattern, text string) bool {
	head, tail, starred := strings.Cut(pattern, "*")
	if !starred {
		return len(pattern) == len(text) && text != "" && strings.EqualFold(pattern, text)
	}
	if len(text) < len(head) || !strings.EqualFold(text[:len(head)], head) {
		return false
	}
	text = text[len(head):]
	if middle, open := strings.CutSuffix(tail, "*"); open {
		return strings.Contains(strings.ToLower(text), strings.ToLower(middle))
	}
	return len(text) >= len(tail) && strings.EqualFold(text[len(text)-len(tail):], tail)
}

package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// longestSequence is the longest {a..b} that is spelled out. The two ends of a longer one stand for it.
const longestSequence = 64

// maxSequenceWords does the same for several sequences in one word.
const maxSequenceWords = 256

// braces gives the words that brace expansion makes of one.
func (r *Reader) braces(word *syntax.Word) [][]syntax.WordPart {
	open := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			open += strings.Count(lit.Value, "{")
		}
	}
	if open > facts.MaxNesting {
		r.exceed(facts.Nesting)
		return nil
	}
	if open > 0 {
		if split := (syntax.Word{Parts: slices.Clone(word.Parts)}); syntax.SplitBraces(&split) {
			return r.product(split.Parts)
		}
	}
	return [][]syntax.WordPart{word.Parts}
}

func (r *Reader) product(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		options := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			options = r.options(brace)
			if n := len(options); brace.Sequence && n > 2 && len(words)*n > maxSequenceWords {
				r.Unsure()
				options = [][]syntax.WordPart{options[0], options[n-1]}
			}
		}
		if size := len(words) * len(options); size > facts.MaxDerivedTokens {
			r.exceed(facts.DerivedTokens)
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, option := range options {
				if !r.spendBytes(8*(len(word)+len(option))) || !r.pay(workPerWord) {
					return nil
				}
				longer = append(longer, r.concat(word, option))
			}
		}
		words = longer
	}
	return words
}

// concat joins literals that meet, so that a tilde or a pattern is seen whole.
func (r *Reader) concat(a, b []syntax.WordPart) []syntax.WordPart {
	if len(a) > 0 && len(b) > 0 {
		left, leftOK := a[len(a)-1].(*syntax.Lit)
		right, rightOK := b[0].(*syntax.Lit)
		if leftOK && rightOK && r.spendBytes(len(left.Value)+len(right.Value)) {
			return slices.Concat(a[:len(a)-1], []syntax.WordPart{&syntax.Lit{Value: left.Value + right.Value}}, b[1:])
		}
	}
	return slices.Concat(a, b)
}

func (r *Reader) options(brace *syntax.BraceExp) [][]syntax.WordPart {
	var options [][]syntax.WordPart
	if brace.Sequence {
		for _, text := range r.sequence(brace.Elems) {
			options = append(options, []syntax.WordPart{&syntax.Lit{Value: text}})
		}
		return options
	}
	for _, element := range brace.Elems {
		options = append(options, r.product(element.Parts)...)
	}
	return options
}

func (r *Reader) sequence(ends []*syntax.Word) []string {
	first, last := ends[0].Lit(), ends[1].Lit()
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	letters := err != nil && len(first) == 1 && len(last) == 1
	if letters {
		from, to = int(first[0]), int(last[0])
	}
	padded := len(first) > 1 && first[0] == '0'
	if len(ends) > 2 || padded || from < 0 || to < from || to-from >= longestSequence {
		r.Unsure()
		return []string{first, last}
	}
	var texts []string
	for n := range to - from + 1 {
		if letters {
			texts = append(texts, string(rune(from+n)))
		} else {
			texts = append(texts, strconv.Itoa(from+n))
		}
	}
	return texts
}

package secrets

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	maxKind = 32
	// secretGroup names the part of a match that is masked. A plain group may only list alternatives.
	secretGroup = "secret"
	// A search for all matches can read its text once for each, so a long line is searched in pieces.
	pieceStep, pieceOverlap = 1 << 10, 1 << 10
)

// pattern is a kind of secret that the user has added.
type pattern struct {
	kind       string
	expression *regexp.Regexp
	// literal is a text that every match holds. Looking for it is many times as quick as matching.
	literal string
}

func newPattern(kind, source string) (pattern, error) {
	// The kind goes into masks, logs and the names of metrics.
	if kind == "" || len(kind) > maxKind || !letters.has(kind[0]) || !wordBytes.hasAll(kind) {
		return pattern{}, fmt.Errorf("a kind is up to %d letters, digits, - and _, and starts with a letter", maxKind)
	}
	// A YAML block ends in a line break, which the user does not mean to match.
	source = strings.TrimRight(source, "\r\n")
	expression, err := regexp.Compile(source)
	switch {
	case err != nil && (words{"(?<=", "(?<!", "(?=", "(?!"}).occurIn(source):
		return pattern{}, errors.New("a pattern cannot look ahead or behind: match the context too, " +
			"and put the part to mask in (?<" + secretGroup + ">...)")
	case err != nil:
		return pattern{}, err
	case len(source) > 2 && source[0] == '/' && strings.HasSuffix(strings.TrimRight(source, "gim"), "/"):
		return pattern{}, errors.New(`leave out the slashes around the pattern, or write \/ to match one`)
	}
	p := pattern{kind: strings.ToLower(kind), expression: expression}
	parsed, _ := syntax.Parse(source, syntax.Perl) // It has just been compiled.
	for _, literal := range requiredLiterals(parsed) {
		switch {
		case strings.Contains(literal, "\b"):
			return pattern{}, errors.New(`the pattern holds a backspace: inside double quotes, write \\b for \b`)
		case strings.Contains(literal, "\n"):
			return pattern{}, errors.New("the pattern needs a line break, and is matched with one line at a time")
		case len(literal) > len(p.literal):
			p.literal = literal
		}
	}
	if expression.MatchString("") {
		return pattern{}, errors.New("the pattern matches an empty text, so it would match everywhere")
	}
	return p, nil
}

func requiredLiterals(node *syntax.Regexp) (literals []string) {
	if node.Op == syntax.OpLiteral && node.Flags&syntax.FoldCase == 0 {
		return []string{string(node.Rune)}
	}
	if node.Op == syntax.OpConcat || node.Op == syntax.OpCapture {
		for _, part := range node.Sub {
			literals = append(literals, requiredLiterals(part)...)
		}
	}
	return literals
}

func (s *scanner) match(p pattern) {
	if !strings.Contains(s.text, p.literal) {
		return
	}
	for start := 0; start < len(s.text); {
		end := s.skip(start, anyByte&^lineBreaks)
		for ; end-start > pieceStep+pieceOverlap; start += pieceStep {
			s.matchPiece(p, start, start+pieceStep+pieceOverlap)
		}
		s.matchPiece(p, start, end)
		start = end + 1
	}
}

func (s *scanner) matchPiece(p pattern, start, end int) {
	if !strings.Contains(s.text[start:end], p.literal) {
		return
	}
	for _, match := range p.expression.FindAllStringSubmatchIndex(s.text[start:end], -1) {
		if group := 2 * p.expression.SubexpIndex(secretGroup); group > 0 && match[group] >= 0 {
			match = match[group:]
		}
		s.add(start+match[0], start+match[1], p.kind)
	}
}

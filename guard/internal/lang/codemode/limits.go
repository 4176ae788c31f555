package codemode

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/interlock-dev/interlock/guard/internal/work"
)

const (
	// maxSourceBytes leaves room for a patch that adds a large file.
	maxSourceBytes = 16 << 20
	maxTokens      = 1 << 15
	// maxNesting and maxBrackets keep the parser, and maxDepth the evaluation,
	// within the stack of a WebAssembly engine, whose overflow is fatal.
	maxNesting  = 64
	maxBrackets = 256
	maxDepth    = 128
	maxSteps    = 1 << 16
	maxCalls    = 256
)

// The prices of parsing a program and of running it.
const workPerSourceByte, workPerToken, workPerStep, workPerCopiedByte = 3, 120, 130, 1

// The parser's limits, 1,000 by default, can only be set through its global variables.
func init() {
	js.NestedExprLimit, js.NestedStmtLimit = maxNesting, maxNesting
}

// withinLimits bounds what the parser does not: its input, and the nesting of
// destructuring patterns. It also refuses "<!--", which the parser takes for a
// comment and a module does not.
func withinLimits(source string, budget *work.Budget) bool {
	if len(source) > maxSourceBytes {
		return false
	}
	budget.Spend(workPerSourceByte * len(source))
	input := parse.NewInputString(source)
	lexer := js.NewLexer(input)
	for tokens, depth := 0, 0; tokens < maxTokens && depth <= maxBrackets; tokens++ {
		budget.Spend(workPerToken)
		switch token, text := lexer.Next(); token {
		case js.CommentToken:
			if text[0] != '/' {
				return false
			}
		case js.OpenBraceToken, js.OpenBracketToken:
			depth++
		case js.CloseBraceToken, js.CloseBracketToken:
			depth = max(0, depth-1)
		case js.DivToken, js.DivEqToken, js.ErrorToken:
			// Only the parser knows whether a slash starts a regular expression,
			// so from here on any bracket may be an opening one.
			rest := source[min(input.Offset(), len(source)):]
			budget.Spend(min(len(rest), 4*maxTokens) * workPerToken / 4)
			return depth+strings.Count(rest, "[")+strings.Count(rest, "{") <= maxBrackets &&
				len(rest) <= 4*maxTokens && !strings.Contains(rest, "<!--")
		}
	}
	return false
}

// literals lists the strings in source, up to its first lexical error.
func literals(source string, budget *work.Budget) []string {
	budget.Spend(workPerSourceByte * len(source))
	var found []string
	lexer := js.NewLexer(parse.NewInputString(source))
	for {
		budget.Spend(workPerToken)
		switch token, text := lexer.Next(); token {
		case js.ErrorToken:
			return found
		case js.StringToken, js.TemplateToken, js.TemplateStartToken, js.TemplateMiddleToken, js.TemplateEndToken:
			if literal := unescape(unquote(text)); literal != "" {
				found = append(found, literal)
			}
		}
	}
}

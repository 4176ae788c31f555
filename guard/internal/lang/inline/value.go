package inline

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// longestExpression, in tokens, and longestValue, in bytes, keep the work for each call constant.
	longestExpression = 96
	longestValue      = 1024
)

// arguments splits the arguments of the call whose name ends before token i.
func (p *program) arguments(i int) [][]token {
	if p.at(i).is("(") {
		return p.split(i+1, "")
	}
	return p.split(i, "\n;")
}

func (p *program) split(from int, ends string) [][]token {
	from = min(from, len(p.tokens))
	parts := splitAtCommas(p.tokens[from:min(len(p.tokens), from+longestExpression)], ends)
	for _, part := range parts {
		p.budget.Spend(workPerToken * (1 + len(part)))
	}
	return parts
}

// splitAtCommas stops at one of ends, or at a bracket that it did not see open.
func splitAtCommas(tokens []token, ends string) [][]token {
	var parts [][]token
	depth, start := 0, 0
	for i, t := range tokens {
		switch {
		case t.is("([{"):
			depth++
		case depth > 0 && t.is(")]}"):
			depth--
		case depth == 0 && t.is(","):
			parts, start = append(parts, tokens[start:i]), i+1
		case depth == 0 && (t.is(")]}") || t.is(ends)):
			tokens = tokens[:i]
		}
		if len(tokens) == i {
			break
		}
	}
	if slices.ContainsFunc(tokens[start:], func(t token) bool { return !t.is("\n") }) {
		parts = append(parts, tokens[start:])
	}
	return parts
}

// words evaluates an expression to a string, or to the strings of a list.
func (p *program) words(expression []token) []string {
	for len(expression) > 0 && expression[0].is("\n") {
		expression = expression[1:]
	}
	switch {
	case len(expression) == 0:
		return nil
	case len(expression) == 1 && expression[0].kind == name && p.bound[expression[0].value] != nil:
		return p.bound[expression[0].value]
	case !expression[0].is("["):
		return []string{p.evaluate(expression)}
	}
	var words []string
	for _, element := range splitAtCommas(expression[1:], "") {
		words = append(words, p.evaluate(element))
	}
	return words
}

// pathBuilders build a path from their arguments, or are the modules that hold such functions.
const pathBuilders = `os path Path pathlib PurePath join resolve abspath realpath expanduser expandvars
	expand_path normpath str File Dir require process env environ get getenv ENV $ENV shlex split strip
	new`

// evaluate joins the known pieces of an expression. Commas and slashes join the elements of a path.
func (p *program) evaluate(expression []token) string {
	var b strings.Builder
	for i, t := range expression {
		switch {
		case b.Len() > longestValue:
			p.budget.Spend(b.Len())
			return b.String() + paths.Output
		case t.kind == symbol:
			if t.is(",/") {
				b.WriteByte('/')
			}
		case wordlist.Has("home homedir HOME USERPROFILE", t.value) && p.bound[t.value] == nil &&
			(t.kind == name || namesVariable(expression, i)):
			b.WriteString("~")
		case t.kind == text && i >= 2 && expression[i-2].value == "require":
		case t.kind == text && !namesVariable(expression, i):
			b.WriteString(t.value)
		case wordlist.Has("cwd getcwd pwd", t.value):
			b.WriteString(".")
		case t.kind == name && len(p.bound[t.value]) == 1 && len(p.bound[t.value][0]) <= longestValue:
			b.WriteString(p.bound[t.value][0])
		case t.kind == name && wordlist.Has(pathBuilders, t.value) && len(expression) > 1:
		case !strings.HasSuffix(b.String(), paths.Output):
			b.WriteString(paths.Output)
		}
	}
	p.budget.Spend(b.Len())
	return b.String()
}

// namesVariable reports whether string i is the name of an environment variable.
func namesVariable(expression []token, i int) bool {
	return i >= 2 && expression[i-1].is("([{") && wordlist.Has("environ env get getenv ENV $ENV", expression[i-2].value)
}

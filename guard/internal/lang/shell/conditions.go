package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// operand is a word that a condition looks at.
type operand struct {
	facts.Word
	// doubtful says that it comes from a variable which may have values that were not followed.
	doubtful bool
}

// asCondition expands words for a condition, and reports whether any is in doubt.
func (r *Reader) asCondition(expand func()) (doubtful bool) {
	testing, sawDoubt := r.testing, r.sawDoubt
	r.testing, r.sawDoubt = true, false
	expand()
	doubtful = r.sawDoubt
	r.testing, r.sawDoubt = testing, sawDoubt
	return doubtful
}

func (r *Reader) operand(word *syntax.Word) (o operand) {
	o.doubtful = r.asCondition(func() { o.Word = r.scalar(word) })
	return o
}

// compared gives the text that a comparison sees. A variable that nothing has set is assumed to be empty:
// a script compares one with a word to see whether its caller has asked for something.
func (r *Reader) compared(o operand) (text string, assumed, known bool) {
	if o.doubtful || o.Glob && o.Expanded {
		return "", false, false
	}
	text = o.Text
	if !r.hasUnseenVariables {
		text = strings.ReplaceAll(text, paths.Variable, "")
	}
	return text, text != o.Text, !paths.HasMark(text)
}

// ciVariables are set by CI services, where no agent that we guard works.
const ciVariables = "CI GITHUB_ACTIONS GITLAB_CI CIRCLECI TRAVIS BUILDKITE JENKINS_URL TF_BUILD"

func (r *Reader) isNotEmpty(o operand) outcome {
	text, assumed, known := r.compared(o)
	switch {
	case !o.doubtful && strings.Trim(o.Text, paths.Variable+paths.Output+paths.Fetched) != "":
		return outcome{status: succeeded}
	case !known, assumed && r.Getenv == nil && !wordlist.Has(ciVariables, variableIn(o.Word)):
		// Without the environment, a variable that a script looks for may well be there.
		return outcome{}
	}
	return decided(text != "", assumed)
}

// variableIn returns the name in "$NAME" or "${NAME:-}".
func variableIn(w facts.Word) string { return strings.Trim(w.Raw, `"${}:-`) }

func (r *Reader) unaryTest(operator string, o operand) outcome {
	defer r.noteChecked(o.Word)
	switch operator {
	case "-n":
		return r.isNotEmpty(o)
	case "-z":
		return r.isNotEmpty(o).negated()
	case "-e", "-f", "-d", "-x", "-r", "-s":
		return r.fileTest(operator, o)
	}
	return outcome{}
}

// fileTest knows what is on the disk, unless the call has removed it. What is not there may yet be made.
func (r *Reader) fileTest(operator string, o operand) outcome {
	if o.Text == "" && !o.doubtful {
		return outcome{status: failed}
	}
	abs := r.abs(o.Word)
	if r.Disk == nil || r.remote || o.doubtful || !o.Literal() || paths.HasMark(abs) || !r.derive(1+len(r.removed)/16) {
		return outcome{}
	}
	exists, isDir := r.Disk.Stat(abs)
	isRemoved := slices.ContainsFunc(r.removed, func(removed string) bool { return r.Paths.Within(removed, abs) })
	if !exists || isRemoved || operator == "-s" {
		return outcome{}
	}
	return decided(operator != "-f" && operator != "-d" || isDir == (operator == "-d"), false)
}

// searchPath knows that a program is installed, so that the step which would download it does not run.
func (r *Reader) searchPath(name facts.Word) outcome {
	if r.Getenv == nil || !name.Literal() || r.Paths.Windows {
		return outcome{}
	}
	if strings.Contains(name.Text, "/") {
		return r.fileTest("-f", operand{Word: name})
	}
	for dir := range strings.SplitSeq(r.Getenv("PATH"), ":") {
		if found := r.fileTest("-f", operand{Word: facts.Lit(dir + "/" + name.Text)}); found.status == succeeded {
			return found
		}
	}
	return outcome{}
}

func (r *Reader) binaryTest(left operand, operator string, right operand) outcome {
	defer r.noteChecked(left.Word)
	a, assumedA, knownA := r.compared(left)
	b, assumedB, knownB := r.compared(right)
	if !knownA || !knownB {
		return outcome{}
	}
	assumed := assumedA || assumedB
	if operator == "=" || operator == "==" || operator == "!=" {
		if assumed && a == "" && b == "" && r.Getenv == nil {
			return outcome{}
		}
		return decided((a == b) == (operator != "!="), assumed)
	}
	x, errA := strconv.Atoi(cmp.Or(a, "0"))
	y, errB := strconv.Atoi(cmp.Or(b, "0"))
	if holds, ok := compareNumbers(x, operator, y); ok && errA == nil && errB == nil {
		return decided(holds, assumed)
	}
	return outcome{}
}

func compareNumbers(x int, operator string, y int) (holds, ok bool) {
	switch operator {
	case "-eq", "==":
		return x == y, true
	case "-ne", "!=":
		return x != y, true
	case "-lt", "<":
		return x < y, true
	case "-le", "<=":
		return x <= y, true
	case "-gt", ">":
		return x > y, true
	case "-ge", ">=":
		return x >= y, true
	}
	return false, false
}

// isTestCommand reports whether a command is `test` or `[`.
func isTestCommand(call *syntax.CallExpr) bool {
	return len(call.Args) > 0 && wordlist.Has("[ test", call.Args[0].Lit())
}

func (r *Reader) testCommand(call *syntax.CallExpr) outcome {
	var operands []operand
	for _, word := range call.Args[1:] {
		operands = append(operands, r.operand(word))
	}
	if n := len(operands) - 1; n >= 0 && call.Args[0].Lit() == "[" {
		operands = operands[:n]
	}
	const longestTest = 32
	if len(operands) > longestTest {
		return outcome{}
	}
	return r.testWords(operands)
}

func (r *Reader) testWords(words []operand) outcome {
	for _, joint := range [...]string{"-o", "-a"} {
		at := slices.IndexFunc(words, func(o operand) bool { return o.Raw == joint })
		switch {
		case at <= 0 || len(words) == 3 && at != 1:
		case joint == "-o":
			return either(r.testWords(words[:at]), r.testWords(words[at+1:]))
		default:
			return both(r.testWords(words[:at]), r.testWords(words[at+1:]))
		}
	}
	switch {
	case len(words) > 1 && words[0].Raw == "!":
		return r.testWords(words[1:]).negated()
	case len(words) == 1:
		return r.unaryTest("-n", words[0])
	case len(words) == 2:
		return r.unaryTest(words[0].Text, words[1])
	case len(words) == 3:
		return r.binaryTest(words[0], words[1].Text, words[2])
	}
	return outcome{}
}

// testExpression works out a condition in double brackets.
func (r *Reader) testExpression(expression syntax.TestExpr) outcome {
	if !r.Enter() {
		return outcome{}
	}
	defer r.Leave()
	switch e := expression.(type) {
	case *syntax.Word:
		return r.unaryTest("-n", r.operand(e))
	case *syntax.ParenTest:
		return r.testExpression(e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return r.testExpression(e.X).negated()
		}
		if word, ok := e.X.(*syntax.Word); ok {
			return r.unaryTest(e.Op.String(), r.operand(word))
		}
	case *syntax.BinaryTest:
		return r.binaryExpression(e)
	}
	return outcome{}
}

func (r *Reader) binaryExpression(e *syntax.BinaryTest) outcome {
	leftWord, isLeftWord := e.X.(*syntax.Word)
	rightWord, isRightWord := e.Y.(*syntax.Word)
	switch {
	case e.Op == syntax.AndTest:
		return both(r.testExpression(e.X), r.testExpression(e.Y))
	case e.Op == syntax.OrTest:
		return either(r.testExpression(e.X), r.testExpression(e.Y))
	case !isLeftWord || !isRightWord:
		return outcome{}
	}
	switch left, operator := r.operand(leftWord), e.Op.String(); operator {
	case "=", "==":
		return r.inEitherCase(r.equalsPattern, left, r.pattern(rightWord))
	case "!=":
		return r.inEitherCase(r.equalsPattern, left, r.pattern(rightWord)).negated()
	case "=~":
		return r.inEitherCase(r.fitsExpression, left, r.pattern(rightWord))
	case "<", ">":
		r.operand(rightWord) // The order depends on the locale, but the word may run commands.
		return outcome{}
	default:
		return r.binaryTest(left, operator, r.operand(rightWord))
	}
}

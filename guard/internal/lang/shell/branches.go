package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// In the call's own text every branch is read, since its author meant all of it. A script is written for many
// runs, so there a branch is read only if this run may take it.

// followedCompound reads the commands that choose a way through a followed file, and reports whether this is one.
func (r *Reader) followedCompound(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.IfClause:
		r.followedIf(c)
	case *syntax.CaseClause:
		r.followedCase(c)
	case *syntax.WhileClause:
		r.loop(func() { r.followedWhile(c) })
	case *syntax.TestClause:
		r.eachWay(func() { r.outcome = r.testExpression(c.X) })
	case *syntax.ArithmCmd:
		r.eachWay(func() {
			if n, known := r.calculate(c.X); known {
				r.outcome = decided(n != 0, false)
			}
		})
	case *syntax.LetClause:
		for _, expression := range c.Exprs {
			r.calculate(expression)
		}
	default:
		return false
	}
	return true
}

// arm is one way through an if or a case.
type arm struct {
	// test leaves its result in r.outcome.
	test, body func()
}

// ending is the state in which one arm leaves the shell.
type ending struct {
	changed map[string]variable
	dirs    []string
	args    []facts.Word
	outcome outcome
}

// firstOf reads each arm that may be the first whose test succeeds.
func (r *Reader) firstOf(arms ...arm) {
	var endings []ending
	assumed, surelyTaken := false, false
	for _, a := range arms {
		r.outcome = outcome{}
		a.test()
		test := r.outcome
		if assumed = assumed || test.assumed; test.status == failed && test.leaving == staying {
			continue
		}
		if surelyTaken = test.status == succeeded || test.leaving != staying; surelyTaken && endings == nil {
			if test.leaving == staying {
				r.outcome = outcome{}
				a.body()
			}
			r.noteAssumption(assumed)
			return
		}
		if endings = append(endings, r.try(a.body)); surelyTaken {
			break
		}
	}
	if !surelyTaken {
		endings = append(endings, ending{dirs: r.dirs, args: r.args, outcome: outcome{status: succeeded}})
	}
	r.merge(endings)
	r.noteAssumption(assumed)
}

// try reads an arm, and then puts the shell back as it was.
func (r *Reader) try(body func()) ending {
	dirs, args, mark := r.dirs, r.args, len(r.undoLog)
	r.outcome = outcome{}
	if r.stdout == nil {
		body()
	} else if printed := r.capture(body); printed != "" {
		// What may or may not be printed is not known.
		r.print(markFor(printed))
	}
	end := ending{changed: map[string]variable{}, dirs: r.dirs, args: r.args, outcome: r.outcome}
	r.spendBytes(64 * (len(r.undoLog) - mark))
	for _, c := range slices.Backward(r.undoLog[mark:]) {
		if _, seen := end.changed[c.name]; !seen {
			end.changed[c.name] = r.byName[c.name]
		}
		r.undo(c)
	}
	r.dirs, r.args, r.undoLog = dirs, args, r.undoLog[:mark]
	return end
}

// merge gives the shell every state in which one of the arms may leave it.
func (r *Reader) merge(endings []ending) {
	result := endings[0].outcome
	for _, end := range endings[1:] {
		result = result.or(end.outcome)
	}
	for _, end := range endings {
		if end.outcome.leaving != result.leaving {
			r.jumps[end.outcome.leaving]++
		}
	}
	if r.outcome = result; result.leaving == exiting {
		return
	}
	endings = slices.DeleteFunc(endings, func(end ending) bool { return end.outcome.leaving == exiting })
	changed := map[string]variable{}
	r.dirs, r.args = nil, endings[0].args
	for _, end := range endings {
		maps.Copy(changed, end.changed)
		if r.dirs = union(r.dirs, end.dirs); !slices.Equal(r.args, end.args) {
			r.args = nil
		}
	}
	if !r.spendBytes(16 * len(changed) * len(endings)) {
		return
	}
	for name, merged := range changed {
		merged.values = nil
		for _, end := range endings {
			v, ok := end.changed[name]
			if !ok {
				v, ok = r.lookup(name)
			}
			// One that some arm leaves unset is taken to be set, as its author meant, but decides no branch.
			merged.doubtful = merged.doubtful || v.doubtful || !ok
			merged.values = withAlternatives(merged.values, v.values)
		}
		if merged.values != nil || merged.body != nil || merged.source != "" {
			r.store(name, merged)
		}
		if merged.exported && (len(merged.values) > 1 || merged.doubtful) {
			// A program may get any of them, so none shows what it is aimed at.
			r.export(facts.Assignment{Name: name, Value: facts.Word{Text: nonEmpty, Expanded: true}})
		}
	}
}

func (r *Reader) followedIf(clause *syntax.IfClause) {
	var arms []arm
	for ; clause != nil; clause = clause.Else {
		current := clause
		arms = append(arms, arm{
			test: func() {
				r.outcome.status = succeeded
				r.statements(current.Cond)
				r.dirIfCdFails = ""
			},
			body: func() { r.statements(current.Then) },
		})
	}
	r.firstOf(arms...)
}

func (r *Reader) followedCase(clause *syntax.CaseClause) {
	arms := make([]arm, len(clause.Items))
	// Commands in the word run once. Without any, each value of its variables is compared with each pattern.
	runsCommands := strings.Contains(r.raw(clause.Word), "$(") || strings.Contains(r.raw(clause.Word), "`")
	var word facts.Word
	if runsCommands {
		word = r.scalar(clause.Word)
	}
	// rest holds the values that no earlier pattern has surely taken.
	var rest []operand
	r.eachWay(func() {
		if runsCommands {
			rest = append(rest, operand{Word: word})
		} else {
			rest = append(rest, r.operand(clause.Word))
		}
	})
	for i, item := range clause.Items {
		arms[i] = arm{
			test: func() { rest = r.testPatterns(rest, item.Patterns) },
			body: func() {
				for _, next := range clause.Items[i:] {
					if r.statements(next.Stmts); next.Op == syntax.Break {
						break
					}
				}
			},
		}
	}
	r.firstOf(arms...)
}

// testPatterns says in r.outcome whether one of the patterns fits, and returns the values that may fit none.
func (r *Reader) testPatterns(values []operand, patterns []*syntax.Word) []operand {
	texts := make([]operand, len(patterns))
	for i, pattern := range patterns {
		texts[i] = r.pattern(pattern)
	}
	var rest []operand
	for i, v := range values {
		fits := outcome{status: failed}
		for _, pattern := range texts {
			fits = either(fits, r.inEitherCase(r.fitsPattern, v, pattern))
		}
		if fits.status != succeeded {
			rest = append(rest, v)
		}
		if i > 0 {
			fits = fits.or(r.outcome)
		}
		r.outcome = fits
	}
	return rest
}

// followedChain reads a && b || c. Steps that share an operator run together or not at all, as far as
// their variables and directories go.
func (r *Reader) followedChain(chain []link) {
	start := r.latest
	r.chained(chain[0], start)
	for rest := chain[1:]; len(rest) > 0 && r.outcome.leaving == staying; {
		op, length := rest[0].op, 1
		for length < len(rest) && rest[length].op == op {
			length++
		}
		r.followedSteps(rest[:length], start)
		rest = rest[length:]
	}
}

func (r *Reader) followedSteps(steps []link, start latest) {
	// skips is the status with which the shell passes over the steps.
	skips := failed
	if steps[0].op == syntax.OrStmt {
		skips, r.beforeCd = succeeded, ""
	}
	before := r.outcome
	if before.status == skips {
		return
	}
	read := func() {
		certain := true
		for _, step := range steps {
			if r.chained(step, start); r.outcome.status == skips || r.outcome.leaving != staying {
				break
			}
			certain = certain && r.outcome.status != undecided
		}
		if !certain && r.outcome.leaving != staying || !certain && r.outcome.status != skips {
			r.jumps[r.outcome.leaving]++
			r.outcome = outcome{}
		}
	}
	if before.status != undecided || before.entered && skips == failed {
		read()
		r.noteAssumption(before.assumed)
		if before.entered && r.outcome.status == succeeded {
			r.outcome.status = undecided
		}
		return
	}
	if stdout := r.stdout; skips == succeeded && stdout != nil && stdout.Len() > 0 {
		// In $(a || b), b is only the fallback for what a prints.
		r.stdout = new(strings.Builder)
		defer func() { r.stdout = stdout }()
	}
	taken := r.try(read)
	r.merge([]ending{taken, {dirs: r.dirs, args: r.args, outcome: outcome{status: skips}}})
}

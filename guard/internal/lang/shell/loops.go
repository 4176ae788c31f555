package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// fullIterations is how many turns of literal loops are followed one by one.
const fullIterations = 128

// maxTurns bounds a loop that works through a script's arguments.
const maxTurns = 64

func (r *Reader) followedWhile(loop *syntax.WhileClause) {
	mark := len(r.undoLog)
	for turn, isLast := 0, false; !r.stopped(); turn++ {
		args, option := len(r.args), r.nextOption
		if r.statements(loop.Cond); loop.Until {
			r.outcome = r.outcome.negated()
		}
		test := r.outcome
		if test.leaving != staying {
			return
		}
		if test.status == failed {
			r.outcome = outcome{}
			return
		}
		if isLast = isLast || test.status == undecided; isLast {
			test = outcome{}
			r.doubtAssignedIn(loop.Do)
		}
		if !r.turn(test, func() { r.statements(loop.Do) }) {
			return
		}
		if isLast {
			break
		}
		// A loop that makes no progress through the arguments gets one more turn, for all the later ones.
		isLast = turn == maxTurns || len(r.args) == args && r.nextOption == option
		if isLast && len(r.undoLog) == mark {
			break
		}
	}
	r.doubtChangesSince(mark)
	r.outcome = outcome{}
}

// turn reads one turn of a loop, which runs if test succeeded, and reports whether another may follow.
func (r *Reader) turn(test outcome, body func()) bool {
	r.catchJump(continuing, func() { r.firstOf(arm{test: func() { r.outcome = test }, body: body}) })
	r.outcome.endJump(continuing)
	return r.outcome.leaving == staying
}

// loop reads all the turns of a loop.
func (r *Reader) loop(turns func()) {
	r.catchJump(breaking, turns)
	r.outcome.endJump(breaking)
}

// doubtAssignedIn prepares for one turn that stands for many, in each of which the variables may differ.
func (r *Reader) doubtAssignedIn(body []*syntax.Stmt) {
	for _, s := range body {
		text := r.raw(s)
		if !r.spendBytes(len(text)) {
			return
		}
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\n;&|(){}", c) }) {
			if word == "shift" {
				r.args = nil
			}
			name, _, assigns := strings.Cut(strings.Replace(word, "+", "=", 1), "=")
			if v, ok := r.lookup(name); ok && assigns && !v.doubtful {
				v.doubtful = true
				r.store(name, v)
			}
		}
	}
}

// doubtChangesSince is for changes that may not have happened, or may not be the last.
func (r *Reader) doubtChangesSince(mark int) {
	for _, c := range r.undoLog[mark:] {
		if v, ok := r.byName[c.name]; ok && r.spendBytes(len(c.name)) {
			v.doubtful = true
			r.byName[c.name] = v
		}
	}
}

// followedFor reads a for loop's turns.
func (r *Reader) followedFor(name string, items []facts.Word, body []*syntax.Stmt) {
	mark, exact := len(r.undoLog), true
	for _, item := range items {
		if !r.derive(1) {
			break
		}
		test := outcome{status: succeeded}
		if !item.Literal() {
			test, exact = outcome{}, false
			r.doubtAssignedIn(body)
		}
		if item.Text = strings.ReplaceAll(item.Text, paths.Variable, paths.Output); item.Text == paths.Output {
			item.Text = nonEmpty
		}
		if !r.turn(test, func() { r.set(name, value{item}, false); r.statements(body) }) {
			return
		}
	}
	if !exact {
		r.doubtChangesSince(mark)
	}
	r.outcome = outcome{}
}

func (r *Reader) forLoop(loop *syntax.ForClause) {
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.expression(loop.Loop)
		if r.followed() {
			r.loop(func() { r.followedFor("_", []facts.Word{{Text: paths.Output}}, loop.Do) })
		} else {
			r.maybe(func() { r.statements(loop.Do) })
		}
		return
	}
	items := r.positional("@")
	if iter.InPos.IsValid() {
		items = nil
		r.eachAlternative(func() { items = append(items, r.fields(iter.Items)...) })
	}
	if len(items) == 0 && !r.followed() || loop.Select {
		r.Unsure()
		items = append(items, facts.Word{Text: paths.Output})
	}
	if r.followed() {
		r.loop(func() { r.followedFor(iter.Name.Value, items, loop.Do) })
		return
	}
	if slices.ContainsFunc(items, isUncounted) {
		defer r.assessTurns(iter.Name.Value, len(r.undoLog))
	}
	outer, dirs := r.derivedText, r.dirs
	for i, item := range items {
		// Past the bound, one ordinary name stands for the rest.
		r.iterations++
		pastBound := r.iterations > fullIterations || r.derived > facts.MaxDerivedTokens/2
		if i > 0 && pastBound && isOrdinaryName(item.Text) {
			r.Unsure()
			continue
		}
		// A turn runs only if there is an item, so the variable is not empty.
		if item.Text = strings.ReplaceAll(item.Text, paths.Variable, paths.Output); item.Text == paths.Output {
			item.Text = nonEmpty
		}
		r.assign(facts.Assignment{Name: iter.Name.Value, Value: item}, iter.Name.Value+"="+item.Raw)
		r.statements(loop.Do)
		r.derivedText = true
	}
	if r.derivedText = outer; !slices.Equal(dirs, r.dirs) {
		r.Unsure()
	}
}

func isOrdinaryName(text string) bool {
	return text != "" && facts.IsNameByte(text[0]) && !strings.Contains(text, "..") && !strings.Contains(text, " ")
}

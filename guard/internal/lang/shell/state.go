package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// maxAlternatives bounds the directories, and the values of one variable, that branches may leave.
const maxAlternatives = 8

// scope is the state that a subshell copies.
type scope struct {
	// dirs are the directories that the shell may be in.
	dirs     []string
	oldDir   string
	dirStack []string
	// beforeCd is where the shell was before a cd in this statement that may
	// fail. It becomes dirIfCdFails if the statement ends without a check.
	beforeCd, dirIfCdFails      string
	errexit, nounset, allexport bool
	// args are $0, $1 and so on, or nil if they are not known.
	args     []facts.Word
	exported []facts.Assignment
	traps    []trap
	latest   latest
	// nextOption counts the options that getopts has taken.
	nextOption int
	// hasUnseenVariables says that code which could not be read may have set any variable.
	hasUnseenVariables bool
	// mayIgnoreCase says that a command has named the option nocasematch.
	mayIgnoreCase bool
	// shell counts nested shell processes. Nothing set below floor is inherited.
	shell, floor int
}

// trap is source that runs when the shell ends, and the place at which it was set.
type trap struct {
	source string
	at     facts.Place
}

// value is a scalar, as one word, or an array.
type value []facts.Word

// variable is what the shell keeps under a name. Functions are kept under "NAME()", and aliases under "NAME=".
type variable struct {
	// values are the alternatives that branches left.
	values []value
	body   *syntax.Stmt
	source string
	// start is where a function's source starts in a followed file.
	start    facts.Place
	exported bool
	shell    int
	// doubtful says that it may have further values, so it decides no branch.
	doubtful bool
	// conditional says that the command which set it may not have run.
	conditional bool
	// checked says that it was never set, and has a value only because a test has looked at it.
	checked bool
}

type variables struct {
	byName map[string]variable
	// undoLog holds what each change replaced, so that a subshell can be undone.
	undoLog []change
}

type change struct {
	name    string
	old     variable
	existed bool
}

func (r *Reader) lookup(name string) (variable, bool) {
	v, ok := r.byName[name]
	if !ok || v.shell != r.shell && (!v.exported || v.shell < r.floor) {
		return variable{}, false
	}
	return v, true
}

func (r *Reader) store(name string, v variable) {
	if r.byName == nil {
		r.byName = map[string]variable{}
	}
	r.pay(workPerVariable)
	old, existed := r.byName[name]
	r.undoLog = append(r.undoLog, change{name: name, old: old, existed: existed})
	v.shell = r.shell
	r.byName[name] = v
}

func (r *Reader) set(name string, words value, export bool) {
	old, _ := r.lookup(name)
	// These come from the environment, so they are exported already.
	export = export || r.allexport || old.exported || name == "HOME" || name == "TMPDIR"
	r.store(name, variable{values: []value{words}, exported: export})
	if export && len(words) == 1 {
		r.export(facts.Assignment{Name: name, Value: words[0]})
	}
}

// export makes a new list, since the commands so far keep the old one.
func (r *Reader) export(a facts.Assignment) {
	price, earlier := 8, slices.Clip(r.exported)
	if r.followed() {
		// A script may set one variable thousands of times.
		price = 64
		earlier = slices.DeleteFunc(
			slices.Clone(earlier),
			func(old facts.Assignment) bool { return old.Name == a.Name },
		)
	}
	// Each export copies the list so far.
	const workPerCopy = 50
	if r.spendBytes(price*len(earlier)) && r.pay(workPerCopy*len(earlier)) {
		earlier = append(earlier, a)
		r.exported = earlier
	}
}

func (r *Reader) undo(c change) {
	if c.existed {
		r.byName[c.name] = c.old
	} else {
		delete(r.byName, c.name)
	}
}

// restore is undo as a change of its own, which an enclosing subshell or branch can undo in its turn.
func (r *Reader) restore(c change) {
	r.store(c.name, c.old)
	r.undo(c)
}

func (r *Reader) subshell(read func()) {
	outer, mark := r.scope, len(r.undoLog)
	r.traps = nil
	jumps := r.jumps
	if read(); r.jumps != jumps || r.errexit {
		// It may have ended early, with any status.
		r.jumps, r.outcome = jumps, outcome{}
	}
	r.runTraps()
	r.outcome.leaving = staying
	for _, c := range slices.Backward(r.undoLog[mark:]) {
		r.undo(c)
	}
	r.scope, r.undoLog = outer, r.undoLog[:mark]
}

// maybe reads code that may or may not run.
func (r *Reader) maybe(read func()) {
	dirs, mark := r.dirs, len(r.undoLog)
	read()
	r.dirs = union(r.dirs, dirs)
	r.keepOldValues(mark)
}

// keepOldValues lets each variable changed since mark also have the values it had.
// One that had none is taken to be set, as its author meant.
func (r *Reader) keepOldValues(mark int) {
	for _, c := range r.undoLog[mark:] {
		v, ok := r.byName[c.name]
		if !ok || !r.spendBytes(len(c.name)) || !r.pay(workPerVariable) {
			continue
		}
		v.values, v.conditional = withAlternatives(v.values, c.old.values), true
		v.doubtful = v.doubtful || !c.existed && !r.followed()
		r.byName[c.name] = v
	}
}

func withAlternatives(values, more []value) []value {
	for _, next := range more {
		isNext := func(other value) bool { return slices.Equal(other, next) }
		if len(values) < maxAlternatives && !slices.ContainsFunc(values, isNext) {
			values = append(slices.Clip(values), next)
		}
	}
	return values
}

// eachAlternative reads a simple command in each directory, and with each value of its variables.
func (r *Reader) eachAlternative(read func()) {
	start, outerChoice, outerChoices, derivedText := r.dirs, r.choice, r.choices, r.derivedText
	var ends []string
	for i := range start {
		for choice, choices := 0, 1; choice < choices && !r.stopped(); choice++ {
			r.dirs, r.choice, r.choices = start[i:i+1:i+1], choice, 1
			mark := len(r.undoLog)
			read()
			if i+choice > 0 {
				r.keepOldValues(mark)
			}
			choices, ends, r.derivedText = max(choices, r.choices), union(ends, r.dirs), true
		}
	}
	if r.dirs = ends; ends == nil {
		r.dirs = start
	}
	r.choice, r.choices, r.derivedText = outerChoice, outerChoices, derivedText
}

func union(dirs, more []string) []string {
	if dirs == nil {
		return more
	}
	for _, dir := range more {
		dirs = paths.AddDir(dirs, dir, maxAlternatives)
	}
	return dirs
}

func (r *Reader) dir() string { return r.dirs[0] }

func (r *Reader) abs(w facts.Word) string { return r.Paths.Abs(r.dir(), w.Text) }

// runTraps comes last, because a trap sees the variables and functions that are set after it.
func (r *Reader) runTraps() {
	traps := r.traps
	r.traps = nil
	for _, t := range traps {
		r.outcome = outcome{}
		r.within("trap", func() { r.inPlace(t.at, func() { r.handOver(t.source) }) })
		r.outcome = outcome{}
	}
}

package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// outcome is how the last command of a followed file ended. The zero value is all that can be said of most.
type outcome struct {
	status status
	// assumed says that the status rests on a variable of the environment being unset.
	assumed bool
	// leaving says that the commands after it surely do not run.
	leaving leaving
	// entered says that it was a cd, which is meant to succeed.
	entered bool
}

type status uint8

const (
	undecided status = iota
	succeeded
	failed
)

// leaving is ordered by how far it takes the shell.
type leaving uint8

const (
	staying leaving = iota
	continuing
	breaking
	returning
	exiting
)

func decided(holds, assumed bool) outcome {
	if holds {
		return outcome{status: succeeded, assumed: assumed}
	}
	return outcome{status: failed, assumed: assumed}
}

func (o outcome) negated() outcome {
	if o.status != undecided && o.leaving == staying {
		return decided(o.status == failed, o.assumed)
	}
	return o
}

// or is the outcome of a run that may have gone either way.
func (o outcome) or(other outcome) outcome {
	if o.status != other.status {
		o.status = undecided
	}
	o.assumed, o.leaving = o.assumed || other.assumed, min(o.leaving, other.leaving)
	return o
}

// either is the outcome of a || b.
func either(a, b outcome) outcome {
	switch {
	case a.status == succeeded:
		return a
	case b.status == succeeded:
		return b
	}
	return a.or(b)
}

// both is the outcome of a && b.
func both(a, b outcome) outcome { return either(a.negated(), b.negated()).negated() }

// endJump ends a jump that goes no further than this.
func (o *outcome) endJump(jump leaving) {
	if o.leaving == jump {
		o.leaving = staying
	}
}

// jumps counts, for each kind, the jumps that may have been taken although the reading went on.
type jumps [exiting + 1]int

// catchJump reads a function, a sourced file or a turn of a loop, which a jump of this kind leaves.
// If one may have been taken, nothing that was read after it is sure to have happened.
func (r *Reader) catchJump(kind leaving, read func()) {
	before, mark, args := r.jumps[kind], len(r.undoLog), len(r.args)
	if read(); r.jumps[kind] == before {
		return
	}
	r.jumps[r.outcome.leaving]++
	r.jumps[kind], r.outcome = before, outcome{}
	if r.doubtChangesSince(mark); len(r.args) != args {
		r.args = nil
	}
}

// noteAssumption is for a branch that was chosen on an assumption. A script that gives up for want of a variable
// is normally run with that variable, so what comes after is still read.
func (r *Reader) noteAssumption(assumed bool) {
	o := &r.outcome
	if o.assumed = o.assumed || assumed; assumed && o.leaving >= returning && o.status != succeeded {
		r.jumps[o.leaving]++
		*o = outcome{}
	}
}

// eachWay is eachAlternative, with the outcome of them all.
func (r *Reader) eachWay(read func()) {
	var result outcome
	first, printed := true, ""
	r.eachAlternative(func() {
		r.outcome = outcome{}
		if r.followed() && r.stdout != nil {
			printed = r.printedEitherWay(printed, first, read)
		} else {
			read()
		}
		if first {
			result, first = r.outcome, false
		}
		if result.leaving != r.outcome.leaving {
			r.jumps[max(result.leaving, r.outcome.leaving)]++
		}
		result = result.or(r.outcome)
	})
	r.print(printed)
	for _, c := range r.narrowed {
		r.store(c.name, c.old)
	}
	r.outcome, r.narrowed = result, nil
}

// printedEitherWay returns what a command prints, if that is the same with every value of its variables.
func (r *Reader) printedEitherWay(before string, isFirst bool, read func()) string {
	printed := r.capture(read)
	if !isFirst && printed != before {
		return markFor(printed + before)
	}
	return printed
}

// outcomeOf knows the commands whose end does not depend on the world.
func (r *Reader) outcomeOf(c *facts.Command) outcome {
	switch c.Name.Text {
	case "true", ":":
		return outcome{status: succeeded}
	case "false":
		return outcome{status: failed}
	case "continue":
		return outcome{leaving: continuing}
	case "break":
		return outcome{leaving: breaking}
	case "return":
		return outcome{status: statusGiven(c.Args), leaving: returning}
	case "exit":
		return outcome{status: statusGiven(c.Args), leaving: exiting}
	case "exec":
		if c.Wraps {
			return outcome{leaving: exiting}
		}
	case "cd", "pushd":
		return outcome{entered: true}
	case "getopts":
		return r.getopts(c.Args)
	case "source", ".", "eval":
		return r.outcome
	case "which", "type", "hash", "command":
		if n := len(c.Args); !c.Wraps && (n == 1 || n == 2 && strings.HasPrefix(c.Args[0].Text, "-")) {
			return r.searchPath(c.Args[n-1])
		}
	}
	if r.lastScript.command == c {
		return r.lastScript.outcome
	}
	return outcome{}
}

func statusGiven(args []facts.Word) status {
	if len(args) == 0 || args[0].Dynamic() {
		return undecided
	}
	return decided(args[0].Text == "0", false).status
}

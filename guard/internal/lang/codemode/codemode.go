// Package codemode finds the tool calls in the JavaScript that Codex runs.
//
// It evaluates the program abstractly: every branch is taken, loops over
// literal arrays are unrolled, and whatever depends on a tool's output is
// unknown. Only constructs known to be harmless leave a program understood.
package codemode

import (
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Call is one call of a member of the global tools object.
type Call struct {
	Tool string
	// Input is JSON, with paths.Variable for each computed part.
	Input []byte
}

// Program is what a piece of JavaScript may do.
type Program struct {
	Calls []Call
	// Strings is the text that went where it could not be followed, and so may
	// reach a tool. It is empty for an understood program.
	Strings []string
	// Understood says that no call can happen but those in Calls, and that all
	// their input is known.
	Understood bool
}

// Read analyses source. Past a limit, it still lists every string literal. budget may be nil.
func Read(source string, budget *work.Budget) Program {
	if !withinLimits(source, budget) {
		return Program{Strings: append(literals(source, budget), source)}
	}
	tree, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil {
		return Program{Strings: append(literals(source, budget), source)}
	}

	// The first run applies each assignment as it meets it, which is usually right but
	// proves nothing. The second treats all that was assigned to as unknown.
	guess := run(tree, len(source), nil, budget)
	proof := guess
	if len(guess.mutated) > 0 && !guess.unsure {
		proof = run(tree, len(source), guess.mutated, budget)
	}
	if !proof.unsure && len(proof.mutated) == len(guess.mutated) {
		return Program{Calls: proof.calls, Understood: true}
	}
	if guess.exhausted {
		guess.loose = append(guess.loose, literals(source, budget)...)
	}
	return Program{Calls: guess.calls, Strings: guess.loose}
}

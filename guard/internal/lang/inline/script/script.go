// Package script finds what a whole Python, JavaScript or TypeScript file runs and deletes.
//
// It walks the code that a run with the given arguments would reach, and works out the strings, paths and
// lists on the way. What it cannot work out is unknown, and where a condition is unknown it takes both
// branches. It knows only as much grammar as that needs, passes over the rest, and reads no imported file.
// So it proves nothing about what it does not find.
package script

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Action is one thing that the file does. It has Words, Shell or Code, whose unknown parts are marks.
type Action struct {
	// Words are a program and its arguments. A delete is given as the rm that would do the same.
	Words []string
	// Shell is source for a shell.
	Shell string
	// Code is a one-liner that does the same to a database or a file.
	Code string
	// Dir is where it happens, relative to where the program starts. Empty means there.
	Dir  string
	Line int
}

// These keep time and memory in proportion to the file.
const (
	// deepest bounds the nesting of blocks, expressions and calls.
	deepest = 96
	// Once stepsPerByte are spent, no function or loop is walked again.
	// As many are then left for what has not been walked yet.
	stepsPerByte = 8
	// Once copiesPerByte are spent, no further value is computed.
	copiesPerByte = 256
	// smallestBudget is the size that a shorter file is taken to have.
	smallestBudget = 16 << 10
	longestText    = 16 << 10
	longestList    = 256
)

// The prices of parsing and of walking. The walk ends early enough for its actions to be judged.
const workPerByte, workPerNode, workPerStep, workKeptBack = 6, 130, 40, 1_000_000

// machine is the state of one walk.
type machine struct {
	python bool
	// file and start are the resolved paths of the script and of the directory in which it starts.
	file, start string
	args        []string
	// dir is where the script has moved to, or "".
	dir     string
	actions []Action

	// inTest says that the code is a part of a test suite.
	inTest bool

	scope *scope
	flow  flow
	frame *frame
	// branch numbers the innermost code that may or may not run, and changes has what that has assigned.
	branch, branches int
	changes          []change
	// walks counts how often each function has been walked, by its first node.
	walks map[*node]int
	// line is that of the call being made, and callLine that of the outermost call to a short wrapper.
	line, callLine                int
	depth, steps, reserve, copies int
	// cutShort says that a bound was reached.
	cutShort bool
	budget   *work.Budget

	commandLine
}

// Read returns the actions of a file that is run in dir with these arguments, in their order.
// It reports false if a bound kept it from some of the code.
func Read(
	language facts.Language, file facts.File, dir string, args []facts.Word, budget *work.Budget,
) ([]Action, bool) {
	if language != "python" && language != "javascript" {
		return nil, true
	}
	size := max(len(file.Text), smallestBudget)
	m := machine{
		python: language == "python", file: cmp.Or(file.Path, paths.Output), start: cmp.Or(dir, "."),
		args: facts.Texts(args), scope: &scope{}, frame: &frame{}, walks: map[*node]int{},
		steps: stepsPerByte * size, reserve: stepsPerByte * size, copies: copiesPerByte * size, budget: budget,
	}
	m.block(parse(file.Text, m.python, budget))
	m.runDecoratedCommands()
	return withoutRepeats(m.actions), !m.cutShort && m.steps > 0
}

func withoutRepeats(actions []Action) []Action {
	var kept []Action
	seen := map[[4]string]bool{}
	for _, a := range actions {
		if key := [...]string{strings.Join(a.Words, "\x00"), a.Shell, a.Code, a.Dir}; !seen[key] {
			seen[key], kept = true, append(kept, a)
		}
	}
	return kept
}

// enter reports whether the walk may go one level deeper, into so many nodes. If so, call leave afterwards.
func (m *machine) enter(nodes int) bool {
	price := workPerStep * (nodes + 1)
	if m.depth >= deepest || m.flow != onward || m.steps < -m.reserve || !m.budget.Affords(price+workKeptBack) {
		m.cutShort = m.cutShort || m.flow == onward
		return false
	}
	m.budget.Spend(price)
	m.depth, m.steps = m.depth+1, m.steps-nodes-1
	return true
}

func (m *machine) leave() { m.depth-- }

// afford reports whether so many bytes may be copied or searched.
func (m *machine) afford(bytes int) bool {
	if bytes > m.copies {
		m.cutShort = true
		return false
	}
	m.budget.Spend(bytes)
	m.copies -= bytes
	return true
}

// act records an action in the directory that a call's options name, if they do.
func (m *machine) act(a Action, dir value) {
	a.Dir, a.Line = m.dir, cmp.Or(m.callLine, m.line)
	if dir.kind != none {
		a.Dir = joinPath(m.dir, dir.String())
	}
	if m.afford(len(a.Dir)) {
		m.actions = append(m.actions, a)
	}
}

package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// substitute follows a command substitution, and returns its output.
func (r *Reader) substitute(list []*syntax.Stmt) string {
	first, piped, testing := len(r.call.Commands), r.piped, r.testing
	r.piped, r.testing, r.outcome = false, false, outcome{}
	text := r.capture(func() { r.subshell(func() { r.statements(list) }) })
	r.piped, r.testing, r.outcome = piped, testing, outcome{}
	if lines := strings.TrimRight(text, "\n"); r.followed() && strings.Contains(lines, "\n") &&
		strings.Contains(lines, paths.Output) {
		// The known lines of it are no path, and no word that a condition could rely on.
		text = markFor(text)
	}
	listed := r.call.Commands[first:]
	r.toolOutput = len(listed) == 1 && text == paths.Output && isLiteralCommand(listed[0])
	r.assessOutput(list, listed, text)
	switch {
	case listsEverything(listed):
		r.Unsure()
		return "*"
	case len(listed) != 1:
	case listed[0].Find != nil:
		return foundBy(listed[0])
	case listed[0].Program == "" && len(listed[0].Redirects) > 0:
		// $(<file)
		return paths.Output
	}
	return text
}

// listsEverything spots `ls` and `ls | grep -v NAME`, which amount to a "*".
func listsEverything(listed []*facts.Command) bool {
	if len(listed) == 0 || len(listed) > 2 || listed[0].Program != "ls" || len(listed[0].Operands) > 0 {
		return false
	}
	return len(listed) == 1 || listed[1].Program == "grep" && listed[1].Has("-v")
}

// foundBy stands for a line that find prints.
func foundBy(find *facts.Command) string {
	search := find.Find
	last := search.Actions[len(search.Actions)-1]
	if last.Name == "-printf" || last.Body != nil || search.Starts[0].Dynamic() {
		return paths.Output
	}
	return strings.TrimSuffix(search.Starts[0].Text, "/") + "/" + paths.Output
}

func isLiteralCommand(c *facts.Command) bool {
	for _, w := range c.Args {
		if w.Dynamic() {
			return false
		}
	}
	return !paths.HasMark(c.Program) && !isShell(c) && !c.Wraps
}

// processFile follows a process substitution, and returns the name of its pipe.
func (r *Reader) processFile(p *syntax.ProcSubst) string {
	outer := r.stdin
	if p.Op == syntax.CmdOut {
		r.stdin = input{connected: true, text: paths.Output}
	}
	text := r.substitute(p.Stmts)
	r.stdin = outer
	name := "/dev/fd/" + strconv.Itoa(63+len(r.files))
	r.write(name, text, false)
	return name
}

package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// latest is the last command that has surely run by now. It becomes facts.Command.After.
type latest struct {
	command   *facts.Command
	succeeded bool
	// hasOtherStatus says that the status of the last statement need not be this command's.
	hasOtherStatus bool
}

// after is what has surely run once a statement has ended, given the commands that it has listed.
func (r *Reader) after(s *syntax.Stmt, before latest, listed []*facts.Command) latest {
	if c := r.onlyCommand(s, listed); c != nil {
		return latest{command: c}
	}
	// Of a chain or a pipeline, the first step is sure to run. But in a pipeline, set changes only its own subshell.
	if chain, ok := s.Cmd.(*syntax.BinaryCmd); ok && !s.Background && len(listed) > 0 {
		first := flatten(chain)[0].stmt
		if call, ok := first.Cmd.(*syntax.CallExpr); ok {
			raw := r.rawWithRedirects(first, call)
			end := slices.IndexFunc(listed, func(c *facts.Command) bool { return c.Raw == raw }) + 1
			c, isRepeated := r.onlyCommand(first, listed[:end]), end < len(listed) && listed[end].Raw == raw
			if c != nil && !isRepeated && (!isPipe(chain) || c.Program != "set") {
				return latest{command: c, hasOtherStatus: true}
			}
		}
	}
	return before
}

// onlyCommand returns the command whose end, and whose status, are the statement's. It is nil unless that is
// one simple command, read in one way. listed also has those of the statement's substitutions.
func (r *Reader) onlyCommand(s *syntax.Stmt, listed []*facts.Command) *facts.Command {
	call, isSimple := s.Cmd.(*syntax.CallExpr)
	if !isSimple || len(call.Args) == 0 || len(listed) == 0 || s.Negated || s.Background || s.Coprocess || s.Disown {
		return nil
	}
	last := listed[len(listed)-1]
	isSame := func(c *facts.Command) bool { return c.Raw == last.Raw }
	if len(last.Via) != len(r.via) || last.Name.Raw != r.raw(call.Args[0]) ||
		slices.ContainsFunc(listed[:len(listed)-1], isSame) {
		return nil
	}
	return last
}

// chained reads one step of a chain such as a && b || c. start is what had surely run before the chain.
func (r *Reader) chained(step link, start latest) {
	if step.op == syntax.OrStmt {
		// Any step before it may have failed, and it may itself be passed over.
		r.latest = start
		r.statement(step.stmt)
		r.latest = start
		return
	}
	if step.op == syntax.AndStmt && r.latest.command != start.command && !r.latest.hasOtherStatus {
		r.latest.succeeded = true
	}
	r.statement(step.stmt)
}

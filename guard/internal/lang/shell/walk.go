package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// maxExpressionDepth bounds arithmetic and tests, which parse flat but give deep trees.
const maxExpressionDepth = 200

func (r *Reader) statements(list []*syntax.Stmt) {
	before := r.latest
	for _, s := range list {
		if r.outcome.leaving != staying {
			break
		}
		r.statement(s)
		if r.beforeCd != "" && !r.errexit {
			r.dirIfCdFails = r.beforeCd
		}
		r.beforeCd = ""
	}
	r.latest = before
}

func (r *Reader) statement(s *syntax.Stmt) {
	if s == nil || !r.Enter() {
		return
	}
	before, firstListed, atAnyTime := r.latest, len(r.call.Commands), r.atAnyTime
	_, isWhile := s.Cmd.(*syntax.WhileClause)
	r.atAnyTime = atAnyTime || isWhile || s.Background || s.Coprocess || s.Disown
	if r.derivedText {
		r.derive(1)
	}
	line := r.at.Line
	if r.firstLine > 0 {
		r.at.Line = r.firstLine + max(int(s.Pos().Line()), 1) - 1
	}
	r.outcome = outcome{}
	if s.Background || s.Coprocess || s.Disown {
		r.Unsure()
		r.fork(func() { r.foreground(s) })
	} else if r.foreground(s); s.Negated {
		r.outcome = r.outcome.negated()
	}
	r.at.Line, r.latest, r.atAnyTime = line, r.after(s, before, r.call.Commands[firstListed:]), atAnyTime
	r.Leave()
}

func (r *Reader) fork(read func()) {
	outer := r.forked
	r.forked = true
	r.subshell(read)
	r.forked, r.outcome = outer, outcome{}
}

func (r *Reader) foreground(s *syntax.Stmt) {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		dirs := r.dirs
		r.eachWay(func() { r.simple(s, call) })
		if s.Negated {
			r.dirs = union(r.dirs, dirs)
		}
		return
	}
	if len(s.Redirs) == 0 {
		r.compound(s.Cmd)
		return
	}
	var streams streams
	r.eachAlternative(func() {
		streams = r.redirections(s.Redirs)
		r.Run(&facts.Command{Redirects: streams.files, Raw: r.raw(s.Redirs[0])})
	})
	r.redirected(streams, func() { r.compound(s.Cmd) })
}

func (r *Reader) compound(command syntax.Command) {
	if r.followed() && r.followedCompound(command) {
		return
	}
	switch c := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		switch chain := flatten(c); {
		case len(chain) > facts.MaxWords:
			r.spend(len(chain))
		case isPipe(c):
			r.pipeline(chain)
		case r.followed():
			r.followedChain(chain)
		default:
			r.andOr(chain)
		}
	case *syntax.Block:
		r.statements(c.Stmts)
	case *syntax.Subshell:
		r.enclosed(c.Rparen, func() { r.subshell(func() { r.statements(c.Stmts) }) })
	case *syntax.ArithmCmd:
		r.expression(c)
		// To a POSIX shell these are two subshells.
		r.scan(r.raw(c))
	case *syntax.IfClause:
		r.conditional(c)
	case *syntax.WhileClause:
		// One turn is followed, and later ones may differ.
		r.Unsure()
		r.statements(c.Cond)
		r.maybe(func() { r.statements(c.Do) })
	case *syntax.ForClause:
		r.forLoop(c)
	case *syntax.CaseClause:
		r.caseClause(c)
	case *syntax.FuncDecl:
		r.Unsure()
		if c.Name != nil {
			r.store(c.Name.Value+"()", variable{body: c.Body, source: r.source, start: r.sourceStart()})
		}
	case *syntax.DeclClause:
		r.eachAlternative(func() { r.declare(c) })
	case *syntax.TimeClause:
		r.statement(c.Stmt)
	case *syntax.CoprocClause:
		r.Unsure()
		r.fork(func() { r.statement(c.Stmt) })
	default:
		r.expression(c)
	}
}

func (r *Reader) enclosed(end syntax.Pos, read func()) {
	outer := r.closesAt
	r.closesAt = end.Offset()
	read()
	r.closesAt = outer
}

func (r *Reader) conditional(clause *syntax.IfClause) {
	var ends []string
	for first := clause; clause != nil; clause = clause.Else {
		before, changes := r.dirs, len(r.undoLog)
		if r.statements(clause.Cond); clause != first && len(r.undoLog) > changes {
			// The condition of an elif may not run.
			r.Unsure()
		}
		r.dirIfCdFails = ""
		otherwise, mark := union(before, r.dirs), len(r.undoLog)
		r.statements(clause.Then)
		r.keepOldValues(mark)
		ends, r.dirs = union(ends, r.dirs), otherwise
		if len(clause.Cond) == 0 {
			r.dirs = ends
			return
		}
	}
	r.dirs = union(ends, r.dirs)
}

func (r *Reader) caseClause(clause *syntax.CaseClause) {
	r.scalar(clause.Word)
	before, ends := r.dirs, r.dirs
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.scalar(pattern)
		}
		r.dirs = before
		r.maybe(func() { r.statements(item.Stmts) })
		ends = union(ends, r.dirs)
	}
	r.dirs = ends
}

// expression finds the substitutions in arithmetic or a test.
func (r *Reader) expression(node syntax.Node) {
	r.Unsure()
	depth := 0
	syntax.Walk(node, func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if step, ok := n.(*syntax.UnaryArithm); ok && r.followed() {
			r.forgetNumber(step.X)
		}
		if word, ok := n.(*syntax.Word); ok {
			r.noteChecked(r.scalar(word))
			return false
		}
		if depth >= maxExpressionDepth {
			r.exceed(facts.Nesting)
		}
		if r.stopped() {
			return false
		}
		depth++
		return true
	})
}

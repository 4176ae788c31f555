package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// fullIterations is how many turns of literal loops are followed one by one.
	fullIterations = 128
	// maxExpressionDepth bounds arithmetic and tests, which parse flat but give deep trees.
	maxExpressionDepth = 200
)

func (r *Reader) statements(list []*syntax.Stmt) {
	before := r.latest
	for _, s := range list {
		if r.outcome.leaving != staying {
			break
		}
		r.statement(s)
		if r.beforeCd != "" && !r.errexit {
			r.stuckIn = r.beforeCd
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
	if r.followed() && r.calledCompound(command) {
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
			r.calledChain(chain)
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

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// link is one statement of a chain, and the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

// flatten lists a chain in a loop, since its tree is as deep as the chain is long.
func flatten(c *syntax.BinaryCmd) []link {
	chain := make([]link, 0, 4)
	for {
		chain = append(chain, link{op: c.Op, stmt: c.Y})
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(c) || len(c.X.Redirs) > 0 {
			chain = append(chain, link{stmt: c.X})
			slices.Reverse(chain)
			return chain
		}
		c = left
	}
}

func (r *Reader) pipeline(chain []link) {
	outer, piped := r.stdin, r.piped
	r.piped = true
	for _, l := range chain[:len(chain)-1] {
		first := len(r.call.Commands)
		text := r.capture(func() { r.fork(func() { r.statement(l.stmt) }) })
		r.stdin = input{connected: true, text: text, files: r.filesPrinted(r.call.Commands[first:])}
		if len(r.call.Commands) > first {
			r.stdin.from, r.stdin.sole = r.call.Commands[len(r.call.Commands)-1], len(r.call.Commands) == first+1
		}
	}
	r.piped = piped
	r.fork(func() {
		dirs, mark := r.dirs, len(r.trail)
		r.statement(chain[len(chain)-1].stmt)
		if len(r.trail) > mark || !slices.Equal(dirs, r.dirs) {
			// In zsh, what the last command changes outlives the pipeline.
			r.Unsure()
		}
	})
	r.stdin = outer
}

func (r *Reader) andOr(chain []link) {
	// failedIn holds the directories that the shell may be in when a step fails.
	before, start := r.dirs, r.latest
	r.chained(chain[0], start)
	failedIn, mark := r.dirs, len(r.trail)
	for i, l := range chain[1:] {
		if l.op == syntax.OrStmt && len(r.trail) > mark {
			// This step also runs if the one that set a variable was skipped.
			r.Unsure()
		}
		switch {
		case l.op == syntax.AndStmt:
			r.chained(l, start)
		case leaves(l.stmt):
			r.beforeCd = ""
			r.subshell(func() {
				r.dirs = union(failedIn, before)
				r.chained(l, start)
			})
			failedIn, before = nil, nil
		default:
			r.beforeCd = ""
			r.maybe(func() {
				r.dirs = union(failedIn, before)
				r.chained(l, start)
			})
		}
		// If the last step is a cd that fails, beforeCd records that, so it is not added here.
		if i < len(chain)-2 {
			failedIn = union(failedIn, r.dirs)
		}
	}
	r.dirs = union(r.dirs, failedIn)
	r.keepOldValues(mark)
}

// leaves reports whether a statement ends the script, function or turn that it is in.
func leaves(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		s = block.Stmts[len(block.Stmts)-1]
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && !s.Background &&
		wordlist.Has("exit return continue break die", call.Args[0].Lit())
}

func (r *Reader) conditional(clause *syntax.IfClause) {
	var ends []string
	for first := clause; clause != nil; clause = clause.Else {
		before, changes := r.dirs, len(r.trail)
		if r.statements(clause.Cond); clause != first && len(r.trail) > changes {
			// The condition of an elif may not run.
			r.Unsure()
		}
		r.stuckIn = ""
		otherwise, mark := union(before, r.dirs), len(r.trail)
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

func (r *Reader) forLoop(loop *syntax.ForClause) {
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.expression(loop.Loop)
		if r.followed() {
			r.loop(func() { r.calledTurns("_", []facts.Word{{Text: paths.Output}}, loop.Do) })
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
		r.loop(func() { r.calledTurns(iter.Name.Value, items, loop.Do) })
		return
	}
	if slices.ContainsFunc(items, isUncounted) {
		defer r.weighTurns(iter.Name.Value, len(r.trail))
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

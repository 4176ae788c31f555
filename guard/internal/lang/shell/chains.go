package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// link is one statement of a chain, and the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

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
		dirs, mark := r.dirs, len(r.undoLog)
		r.statement(chain[len(chain)-1].stmt)
		if len(r.undoLog) > mark || !slices.Equal(dirs, r.dirs) {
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
	failedIn, mark := r.dirs, len(r.undoLog)
	for i, l := range chain[1:] {
		if l.op == syntax.OrStmt && len(r.undoLog) > mark {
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

package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

func (r *Reader) simple(s *syntax.Stmt, call *syntax.CallExpr) {
	if r.followed() && isTestCommand(call) {
		r.outcome = r.testCommand(call)
		return
	}
	words := r.fields(call.Args)
	// The parser leaves these after the keyword "time".
	for len(words) > 1 && len(call.Assigns) == 0 && (words[0].Raw == "--" || words[0].Raw == "!") {
		words = words[1:]
	}
	c := &facts.Command{Raw: r.rawWithRedirects(s, call)}
	for _, a := range call.Assigns {
		assigned := r.assigned(a)
		c.Env = append(c.Env, facts.Assignment{Name: a.Name.Value, Value: assigned.scalar()})
		if len(words) == 0 {
			r.set(a.Name.Value, assigned, false)
		}
	}
	if len(words) > 0 {
		c.Name, c.Args = words[0], words[1:]
	}
	if len(s.Redirs) == 0 {
		r.runOrCall(c)
		return
	}
	streams := r.redirections(s.Redirs)
	c.Redirects = streams.files
	first := len(r.call.Commands)
	r.redirected(streams, func() { r.runOrCall(c) })
	if len(streams.bodies) > 0 {
		r.heredocInto(c, streams, r.call.Commands[first:])
	}
}

func (r *Reader) rawWithRedirects(s *syntax.Stmt, call *syntax.CallExpr) string {
	from, to := int(call.Pos().Offset()), int(call.End().Offset())
	for _, redirect := range s.Redirs {
		from, to = min(from, int(redirect.Pos().Offset())), max(to, int(redirect.Word.End().Offset()))
	}
	to = min(to, len(r.source))
	return r.source[min(from, to):to]
}

func (r *Reader) runOrCall(c *facts.Command) {
	if len(r.byName) > 0 {
		if function, ok := r.lookup(c.Name.Text + "()"); ok && function.body != nil {
			r.callFunction(c, function)
			return
		}
		if alias, ok := r.lookup(c.Name.Raw + "="); ok && alias.source != "" {
			r.expandAlias(c, alias.source)
		}
	}
	r.outcome = outcome{}
	if r.Run(c); r.followed() {
		r.outcome = r.outcomeOf(c)
	}
}

// expandAlias lists the expansion as well as the plain command, since not every shell expands aliases.
func (r *Reader) expandAlias(c *facts.Command, text string) {
	r.inChild("alias", func() {
		r.store(c.Name.Raw+"=", variable{})
		r.args = append([]facts.Word{r.shellName()}, c.Args...)
		r.handOver(text + ` "$@"`)
	})
}

func (r *Reader) callFunction(c *facts.Command, function variable) {
	r.Run(&facts.Command{Env: c.Env, Redirects: c.Redirects, Raw: c.Raw})
	if first := slices.Index(r.calling, function.body); first >= 0 {
		if r.forked && len(c.Args) == 0 && r.stdin.connected {
			r.Gap(facts.Gap{Kind: facts.ForkBomb, Text: c.Raw})
			return
		}
		if !r.followed() {
			return
		}
		// In a file only some branches have been read, and other arguments may take the function another way.
		if slices.Contains(r.calling[first+1:], function.body) {
			r.call.Unfollowed = true
			return
		}
	}
	args, source, derivedText, mark := r.args, r.source, r.derivedText, len(r.undoLog)
	for _, a := range c.Env {
		r.set(a.Name, value{a.Value}, true)
	}
	temporary := slices.Clone(r.undoLog[mark:])
	r.args, r.source, r.derivedText = append([]facts.Word{r.shellName()}, c.Args...), function.source, true
	r.calling = append(r.calling, function.body)
	locals, nextOption := len(r.locals), r.nextOption
	r.nextOption = 0
	r.catchJump(returning, func() { r.inPlace(function.start, func() { r.statement(function.body) }) })
	r.outcome.endJump(returning)
	for _, hidden := range slices.Backward(r.locals[locals:]) {
		r.restore(hidden)
	}
	r.locals, r.nextOption = r.locals[:locals], nextOption
	r.calling = r.calling[:len(r.calling)-1]
	r.args, r.source, r.derivedText = args, source, derivedText
	for _, change := range slices.Backward(temporary) {
		r.undo(change)
	}
}

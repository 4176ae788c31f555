package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

func (r *Reader) simple(s *syntax.Stmt, call *syntax.CallExpr) {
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
	r.Run(c)
}

// expandAlias is judged beside the plain command, since not every shell expands aliases.
func (r *Reader) expandAlias(c *facts.Command, text string) {
	r.inChild("alias", func() {
		r.store(c.Name.Raw+"=", variable{})
		r.args = append([]facts.Word{r.shellName()}, c.Args...)
		r.handOver(text + ` "$@"`)
	})
}

func (r *Reader) callFunction(c *facts.Command, function variable) {
	r.Run(&facts.Command{Env: c.Env, Redirects: c.Redirects, Raw: c.Raw})
	if slices.Contains(r.calling, function.body) {
		if r.forked && len(c.Args) == 0 && r.stdin.connected {
			r.Gap(facts.Gap{Kind: facts.ForkBomb, Text: c.Raw})
		}
		return
	}
	args, source, derivedText, mark := r.args, r.source, r.derivedText, len(r.trail)
	for _, a := range c.Env {
		r.set(a.Name, value{a.Value}, true)
	}
	temporary := slices.Clone(r.trail[mark:])
	r.args, r.source, r.derivedText = append([]facts.Word{r.shellName()}, c.Args...), function.source, true
	r.calling = append(r.calling, function.body)
	r.statement(function.body)
	r.calling = r.calling[:len(r.calling)-1]
	r.args, r.source, r.derivedText = args, source, derivedText
	for _, change := range slices.Backward(temporary) {
		r.undo(change)
	}
}

func (v value) scalar() facts.Word {
	if len(v) == 1 {
		return v[0]
	}
	return facts.Word{Text: joined(v), Expanded: true}
}

// assigned gives the value of the variable after an assignment.
func (r *Reader) assigned(a *syntax.Assign) value {
	var words value
	switch {
	case a.Array != nil:
		r.Unsure()
		words = value{}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				r.expression(element.Index)
			}
			if element.Value != nil {
				words = append(words, r.fields([]*syntax.Word{element.Value})...)
			}
		}
	default:
		words = value{r.scalar(a.Value)}
	}
	if a.Index != nil {
		r.expression(a.Index)
	}
	if !a.Append && a.Index == nil {
		return words
	}
	old, _ := r.valueOf(a.Name.Value)
	if !r.spendBytes(len(old.scalar().Text) + len(old)) {
		return words
	}
	if a.Array != nil || a.Index != nil {
		return append(slices.Clip(old), words...)
	}
	words[0].Text = old.scalar().Text + words[0].Text
	return words
}

// assign sets a variable, and lists that as a command.
func (r *Reader) assign(a facts.Assignment, raw string) {
	r.set(a.Name, value{a.Value}, false)
	r.Run(&facts.Command{Env: []facts.Assignment{a}, Raw: raw})
}

func (r *Reader) declare(clause *syntax.DeclClause) {
	c := &facts.Command{Raw: r.raw(clause)}
	export, functions := clause.Variant.Value == "export", false
	if !export {
		r.Unsure()
	}
	for _, a := range clause.Args {
		switch {
		case a.Name == nil:
			for _, w := range r.fields([]*syntax.Word{a.Value}) {
				r.Unsure()
				if name, text, ok := strings.Cut(w.Text, "="); ok {
					w.Text = text
					r.set(name, value{w}, export)
					c.Env = append(c.Env, facts.Assignment{Name: name, Value: w})
				} else if strings.HasPrefix(w.Text, "-") {
					export, functions = export || strings.Contains(w.Text, "x"), functions || strings.Contains(w.Text, "f")
				}
			}
		case !a.Naked:
			assigned := r.assigned(a)
			r.set(a.Name.Value, assigned, export)
			c.Env = append(c.Env, facts.Assignment{Name: a.Name.Value, Value: assigned.scalar()})
		case functions:
			if function, ok := r.lookup(a.Name.Value + "()"); ok {
				function.exported = true
				r.store(a.Name.Value+"()", function)
			}
		case export:
			current, _ := r.valueOf(a.Name.Value)
			r.set(a.Name.Value, current, true)
			c.Env = append(c.Env, facts.Assignment{Name: a.Name.Value, Value: current.scalar()})
		}
	}
	if len(clause.Args) == 0 {
		// This prints the environment.
		r.Unsure()
	}
	r.Run(c)
}

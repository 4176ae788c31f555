package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// expansion builds the fields that one word gives.
type expansion struct {
	fields []facts.Word
	// current is the field being built, whose text is in buffer.
	current facts.Word
	buffer  []byte
	started bool
	// inheritsGlob says that a value brings a pattern to the field.
	inheritsGlob bool
	// whole turns off splitting and globbing, as in an assignment.
	whole bool
	// isPattern keeps quoted characters apart from wildcards, by a backslash before each that could be one.
	isPattern bool
}

func (e *expansion) add(text string) {
	e.buffer, e.started = append(e.buffer, text...), true
}

// addQuoted adds text that stands for itself.
func (e *expansion) addQuoted(text string) {
	if !e.isPattern {
		e.add(text)
		return
	}
	for i := range len(text) {
		if strings.IndexByte(specialInPatterns, text[i]) >= 0 {
			e.buffer = append(e.buffer, '\\')
		}
		e.buffer = append(e.buffer, text[i])
	}
}

func (e *expansion) endField() {
	if e.started {
		e.current.Text = string(e.buffer)
		e.current.Glob, e.current.Matched = e.current.Glob || e.inheritsGlob, !e.current.Glob && e.inheritsGlob
		e.fields = append(e.fields, e.current)
	}
	e.current, e.buffer, e.started = facts.Word{Raw: e.current.Raw}, e.buffer[:0], false
	e.inheritsGlob = false
}

func (r *Reader) fields(words []*syntax.Word) []facts.Word {
	r.spend(len(words))
	if r.stopped() {
		return nil
	}
	e := expansion{fields: make([]facts.Word, 0, len(words))}
	for _, word := range words {
		raw := r.raw(word)
		if r.derivedText && !r.spendBytes(len(raw)) {
			break
		}
		if text, ok := plainText(word); ok {
			e.fields = append(e.fields, facts.Word{Text: text, Raw: raw})
			continue
		}
		before := len(e.fields)
		for _, parts := range r.braces(word) {
			e.current.Raw = raw
			r.expandParts(&e, parts, false)
			e.endField()
		}
		r.derive(max(0, len(e.fields)-before-1))
	}
	return e.fields
}

// scalar expands a word that is neither split nor globbed.
func (r *Reader) scalar(word *syntax.Word) facts.Word { return r.expandWhole(word, expansion{}) }

func (r *Reader) expandWhole(word *syntax.Word, e expansion) facts.Word {
	if word == nil || len(word.Parts) == 0 {
		return facts.Word{}
	}
	r.spend(1)
	raw := r.raw(word)
	if r.derivedText && !r.spendBytes(len(raw)) {
		return facts.Word{}
	}
	if text, ok := plainText(word); ok && (!e.isPattern || text == raw) {
		return facts.Word{Text: text, Raw: raw}
	}
	e.whole, e.current.Raw = true, raw
	r.expandParts(&e, word.Parts, false)
	e.current.Text, e.current.Glob = string(e.buffer), e.current.Glob || e.inheritsGlob
	return e.current
}

// plainText is the quick way for most words, which need no expansion.
func plainText(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\*?[{~`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	}
	return "", false
}

func (r *Reader) expandParts(e *expansion, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		if !r.pay(workPerWord / 2) {
			return
		}
		r.call.Expands = r.call.Expands || isComputed(part)
		switch p := part.(type) {
		case *syntax.Lit:
			r.expandLiteral(e, p.Value, quoted, i == 0, i == len(parts)-1)
		case *syntax.SglQuoted:
			if p.Dollar {
				e.addQuoted(unescape(p.Value))
			} else {
				e.addQuoted(p.Value)
			}
		case *syntax.DblQuoted:
			e.started = e.started || len(p.Parts) == 0
			r.expandParts(e, p.Parts, true)
		case *syntax.ParamExp:
			r.expandParameter(e, p, quoted)
		case *syntax.CmdSubst:
			r.expandCommand(e, p, quoted)
		case *syntax.ProcSubst:
			e.add(r.processFile(p))
		case *syntax.ExtGlob:
			// The parser does not look inside the pattern.
			r.Unsure()
			e.add("*")
			e.current.Glob = true
			if p.Op != syntax.GlobExcept {
				e.add(p.Pattern.Value)
			}
			if strings.ContainsAny(p.Pattern.Value, "`$") {
				r.scan(p.Pattern.Value)
			}
		case *syntax.ArithmExp:
			if r.followed() {
				e.add(r.calculated(p.X))
				break
			}
			if p.X != nil && r.Enter() {
				r.expression(p.X)
				r.Leave()
			}
			e.add(paths.Output)
		default:
			r.Unsure()
			e.add(paths.Output)
		}
	}
}

// isComputed reports whether the shell has to work out what a part of a word stands for.
func isComputed(part syntax.WordPart) bool {
	switch p := part.(type) {
	case *syntax.Lit:
		return false
	case *syntax.SglQuoted:
		return p.Dollar
	case *syntax.DblQuoted:
		return p.Dollar
	}
	return true
}

func (r *Reader) expandCommand(e *expansion, p *syntax.CmdSubst, quoted bool) {
	end := p.Right
	if p.Backquotes {
		// Backquotes change the escapes in a heredoc, so none counts as enclosed.
		end = syntax.NewPos(p.Left.Offset()+1, 1, 1)
	}
	if p.TempFile || p.ReplyVar {
		r.Unsure()
	}
	r.enclosed(end, func() {
		r.insert(e, facts.Word{Text: strings.TrimRight(r.substitute(p.Stmts), "\n"), Expanded: true}, quoted)
	})
}

func (r *Reader) expandLiteral(e *expansion, text string, quoted, first, last bool) {
	if !quoted && first {
		text = r.expandTilde(e, text, last)
	}
	e.started = true
	for i := 0; i < len(text); i++ {
		c, isQuoted := text[i], quoted
		switch {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\\n", text[i+1]) >= 0):
			if i++; text[i] == '\n' {
				continue
			}
			c, isQuoted = text[i], true
		case !quoted && !e.whole && (c == '*' || c == '?' || c == '[' && (!last || i+1 < len(text))):
			e.current.Glob = true
		}
		if e.isPattern && isQuoted {
			e.addQuoted(text[i : i+1])
		} else {
			e.buffer = append(e.buffer, c)
		}
	}
}

// expandTilde adds what a leading tilde stands for, and returns the rest.
func (r *Reader) expandTilde(e *expansion, text string, last bool) string {
	if !strings.HasPrefix(text, "~") || len(e.buffer) > 0 {
		return text
	}
	user, _, hasSlash := strings.Cut(text[1:], "/")
	if !hasSlash && !last || strings.ContainsAny(user, `*?[\$`) {
		return text
	}
	variable := "HOME"
	switch user {
	case "":
	case "+":
		variable = "PWD"
	case "-":
		variable = "OLDPWD"
	case "root":
		e.add("/root")
		return text[1+len(user):]
	default:
		e.add(strings.TrimSuffix(r.Paths.Home, paths.Base(r.Paths.Home)) + user)
		return text[1+len(user):]
	}
	dir, _ := r.valueOf(variable)
	e.addQuoted(dir.scalar().Text)
	return text[1+len(user):]
}

// insert adds the result of an expansion, which is split and globbed unless it is quoted.
func (r *Reader) insert(e *expansion, w facts.Word, quoted bool) {
	if !r.spendBytes(len(w.Text)) {
		return
	}
	e.current.Expanded = e.current.Expanded || w.Expanded
	e.inheritsGlob = e.inheritsGlob || w.Glob
	if quoted {
		e.addQuoted(w.Text)
		return
	}
	if e.whole {
		e.add(w.Text)
		return
	}
	const workPerSplitByte = 12
	if !r.pay(workPerSplitByte * len(w.Text)) {
		return
	}
	separators := r.separators()
	for i := 0; i < len(w.Text) && len(e.fields) <= facts.MaxWords+facts.MaxDerivedTokens; i++ {
		c := w.Text[i]
		if strings.IndexByte(separators, c) >= 0 {
			e.endField()
			continue
		}
		e.buffer, e.started = append(e.buffer, c), true
		e.current.Expanded = e.current.Expanded || w.Expanded
		e.current.Glob = e.current.Glob || c == '*' || c == '?' || c == '['
		e.current.Split = e.current.Split || paths.HasMark(w.Text[i:i+1])
	}
}

const defaultSeparators = " \t\n"

func (r *Reader) separators() string {
	const longest = 16
	if v, ok := r.lookup("IFS"); ok && len(v.values) > 0 {
		r.Unsure()
		text := v.values[0].scalar().Text
		return text[:min(len(text), longest)]
	}
	return defaultSeparators
}

func (r *Reader) heredoc(redirect *syntax.Redirect) string {
	quoted := strings.ContainsAny(r.raw(redirect.Word), `'"\`)
	r.call.Expands = true
	r.call.LooseHeredoc = r.call.LooseHeredoc || !quoted || r.piped
	if redirect.Hdoc == nil {
		return ""
	}
	e := expansion{whole: true}
	for _, part := range redirect.Hdoc.Parts {
		switch lit, ok := part.(*syntax.Lit); {
		case ok && quoted:
			e.add(lit.Value)
		case ok:
			// Unlike in double quotes, a backslash before a double quote stays.
			r.expandLiteral(&e, strings.ReplaceAll(lit.Value, `\"`, `\\"`), true, false, false)
		default:
			r.expandParts(&e, []syntax.WordPart{part}, true)
		}
	}
	r.spendBytes(len(e.buffer))
	return string(e.buffer)
}

package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// nonEmpty is an unknown value that cannot be empty, as a single mark could.
const nonEmpty = paths.Output + paths.Output

var unknownValue = value{{Text: paths.Variable, Expanded: true}}

// valueOf returns a parameter's value, and whether the call itself set it.
func (r *Reader) valueOf(name string) (value, bool) {
	if v, ok := r.lookup(name); ok && len(v.values) > 0 {
		if r.testing && v.checked {
			return unknownValue, false
		}
		// The shell sets "_" anew after each command.
		if v.conditional || name == "_" {
			r.Unsure()
		}
		r.choices = max(r.choices, len(v.values))
		r.sawDoubt = r.sawDoubt || v.doubtful || len(v.values) == maxAlternatives
		return v.values[min(r.choice, len(v.values)-1)], true
	}
	if r.followed() {
		if words, ok := r.scriptValue(name); ok {
			return words, false
		}
	}
	switch name {
	case "HOME", "USERPROFILE":
		return value{{Text: r.Paths.Home}}, false
	case "PWD":
		return value{{Text: r.dir()}}, false
	case "OLDPWD":
		if r.dirIfCdFails != "" {
			// A cd that failed has left an earlier value.
			r.Unsure()
		}
		if r.oldDir != "" {
			return value{{Text: r.oldDir}}, false
		}
	case "0", "BASH_SOURCE":
		r.Unsure()
		return value{r.shellName()}, false
	case "IFS":
		return value{{Text: defaultSeparators, Expanded: true}}, false
	case "TMPDIR":
		return value{{Text: r.Paths.TempDir}}, false
	case "TEMP", "TMP":
		// Git Bash always sets these.
		if r.Paths.Windows && !r.remote {
			return value{{Text: r.Paths.TempDir}}, false
		}
	case "SHELL", "BASH":
		r.Unsure()
		return value{{Text: "/bin/bash", Expanded: true}}, false
	case "?":
		// An exit status is only a small number, so 0 stands in for any.
		r.call.ReadsStatus = true
		return value{{Text: "0", Expanded: true}}, false
	case "$", "!", "#", "-", "RANDOM", "USER", "LOGNAME", "UID", "PPID", "HOSTNAME":
		// These are never empty.
		return value{{Text: nonEmpty, Expanded: true}}, false
	}
	if name == "@" || name == "*" || name != "" && name[0] >= '0' && name[0] <= '9' {
		return r.positional(name), false
	}
	return unknownValue, false
}

func (r *Reader) isSet(name string) bool {
	_, ok := r.lookup(name)
	return ok
}

// alwaysSet are the variables that the shell or every login sets, besides those that valueOf knows.
const alwaysSet = `PATH LANG TERM EUID OSTYPE HOSTTYPE MACHTYPE BASH_VERSION BASH_VERSINFO BASH_REMATCH BASHPID
	FUNCNAME LINENO PIPESTATUS SECONDS SHLVL OPTIND ?`

// scriptValue gives a variable that a followed file reads and nothing has set, where more is known of
// it than in the call's own text.
func (r *Reader) scriptValue(name string) (value, bool) {
	someValue := value{{Text: nonEmpty, Expanded: true}}
	switch {
	case name == "BASH_SOURCE":
		return value{facts.Lit(r.at.File)}, true
	case name == "#" && r.knowsArguments():
		return number(len(r.args) - 1), true
	case wordlist.Has(alwaysSet, name):
		return someValue, true
	case !syntax.ValidName(name):
		// Arguments that are not known are not unset.
		return value{{Text: nonEmpty, Expanded: true, Split: true}}, r.args == nil && name != "0"
	case wordlist.Has("HOME USERPROFILE PWD OLDPWD IFS TMPDIR SHELL", name):
		return nil, false
	}
	text, ok := r.inherited(name)
	return value{{Text: text, Expanded: true}}, ok
}

func (r *Reader) shellName() facts.Word {
	if len(r.args) == 0 {
		return facts.Lit("bash")
	}
	return r.args[0]
}

func (r *Reader) positional(name string) value {
	n, err := strconv.Atoi(name)
	switch last := len(r.args) - 1; {
	case last < 0:
		return unknownValue
	case err != nil && last == 0 && r.args[0].FromItem():
		return r.args
	case err != nil:
		return r.args[1:]
	case n <= last:
		return r.args[n : n+1]
	case r.args[last].Dynamic() && (r.args[last].Split || r.args[last].FromItem()):
		// The last argument may be many.
		return r.args[last:]
	}
	return value{{}}
}

func (r *Reader) expandParameter(e *expansion, p *syntax.ParamExp, quoted bool) {
	if p.Param == nil || !r.Enter() {
		r.Unsure()
		e.add(paths.Output)
		return
	}
	defer r.Leave()
	name := p.Param.Value
	words, assigned := r.valueOf(name)
	if !assigned {
		r.assessParameter(p, words)
	}
	mustBeSet := r.nounset || r.followed() && r.hasUnseenVariables
	if mustBeSet && p.Exp == nil && len(words) == 1 && words[0].Text == paths.Variable {
		words = value{{Text: nonEmpty, Expanded: true}}
	}
	if r.followed() && r.nounset && p.Exp == nil && isPositional(name) && words.scalar().Text == "" {
		// The shell gives up here, so nothing runs with an empty argument.
		words = value{{Text: nonEmpty, Expanded: true}}
	}
	words, many := r.selectElements(p, words)
	if r.followed() && p.Length && many && !slices.ContainsFunc(words, isUncounted) {
		e.add(strconv.Itoa(len(words)))
		return
	}
	if p.Exp != nil || p.Repl != nil || p.Slice != nil || p.Excl || p.Length {
		r.assessOperator(words)
		words = r.operate(p, words)
		assigned = assigned || name != "HOME" && name != "PWD" && name != "TMPDIR" && len(name) > 1
	}
	if name == "*" && quoted {
		separator := r.separators()
		words = value{{Text: strings.ReplaceAll(joined(words), " ", separator[:min(1, len(separator))])}}
	}
	for i, w := range words {
		switch {
		case i == 0:
		case many && !e.whole:
			e.endField()
		default:
			e.add(" ")
		}
		stillTemporary := name == "TMPDIR" && r.Paths.Class(r.abs(w)) >= paths.TempRoot &&
			!strings.Contains(w.Text, " ")
		w.Expanded = w.Expanded || assigned && !stillTemporary
		r.insert(e, w, quoted)
		if !r.derive(min(i, 1)) {
			return
		}
	}
}

func isPositional(name string) bool { return name != "" && name[0] >= '1' && name[0] <= '9' }

// isUncounted reports whether a word may stand for any number of them.
func isUncounted(w facts.Word) bool { return !w.Literal() }

// selectElements applies a subscript, and reports whether each element gives a field of its own.
func (r *Reader) selectElements(p *syntax.ParamExp, words value) (_ value, many bool) {
	if name := p.Param.Value; name == "@" || name == "*" {
		return words, true
	}
	index := "0"
	if word, ok := p.Index.(*syntax.Word); ok {
		// The shell evaluates any other subscript, and zsh counts from 1.
		index = r.scalar(word).Text
		if p.Param.Value != "PIPESTATUS" || strings.Trim(r.raw(word), "0123456789@") != "" || r.isSet("PIPESTATUS") {
			r.Unsure()
		}
	} else if p.Index != nil {
		r.expression(p.Index)
		index = "@"
	}
	if n, err := strconv.Atoi(index); err == nil && n >= 0 && n < len(words) {
		return words[n : n+1], false
	}
	return words, true
}

// operate applies the likes of ${x:-y} and ${x%y}. What it cannot work out becomes a mark.
func (r *Reader) operate(p *syntax.ParamExp, words value) value {
	current := words.scalar()
	unknown := value{{Text: markFor(current.Text), Expanded: true}}
	switch {
	case p.Slice != nil:
		for _, bound := range [...]syntax.ArithmExpr{p.Slice.Offset, p.Slice.Length} {
			if bound != nil {
				r.expression(bound)
			}
		}
	case p.Repl != nil:
		r.scalar(p.Repl.Orig)
		r.scalar(p.Repl.With)
	case p.Exp != nil:
		operand := r.expandWhole(p.Exp.Word, expansion{isPattern: isRemoval(p.Exp.Op)})
		if result, ok := r.applyOperator(p, words, operand); ok && !p.Excl {
			return result
		}
	}
	r.Unsure()
	return unknown
}

func (r *Reader) applyOperator(p *syntax.ParamExp, words value, operand facts.Word) (value, bool) {
	current := words.scalar()
	unset := current.Text == paths.Variable
	switch op := p.Exp.Op; op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if !unset && current.Text != "" {
			return words, true
		}
		// Of the values that it may have, only the default is known and can be checked.
		r.Unsure()
		if operand.Expanded = true; operand.Text == "" {
			return words, true
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			r.set(p.Param.Value, value{operand}, false)
		}
		return value{operand}, true
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if unset || current.Text == "" || current.Text == paths.Output {
			words = value{{Text: nonEmpty, Expanded: true}}
			r.set(p.Param.Value, words, false)
		}
		return words, true
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if r.followed() && (unset && r.testing || current.Text == "") {
			return words, true
		}
		r.Unsure()
		return value{operand}, true
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		text, ok := trimmed(op, current.Text, operand.Text)
		current.Text = text
		return value{current}, ok && !current.Dynamic() && (!current.Glob || operand.Text == "/")
	default:
		return nil, false
	}
}

func isRemoval(op syntax.ParExpOperator) bool {
	return op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix ||
		op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
}

// trimmed removes a literal prefix or suffix, or takes the directory or base name.
func trimmed(op syntax.ParExpOperator, text, pattern string) (string, bool) {
	slash := strings.LastIndexByte(text, '/')
	affix, isPlain := onlyMatch(pattern)
	switch {
	case op == syntax.RemSmallSuffix && pattern == "/*" && slash >= 0:
		return text[:slash], true
	case op == syntax.RemLargePrefix && pattern == "*/":
		return text[slash+1:], true
	case !isPlain || strings.ContainsAny(affix, `*?[\`) || paths.HasMark(affix):
		return "", false
	case op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix:
		return strings.TrimSuffix(text, affix), true
	}
	return strings.TrimPrefix(text, affix), true
}

// markFor gives the mark for something computed from text.
func markFor(text string) string {
	for _, mark := range [...]string{paths.Fetched, paths.Item} {
		if strings.Contains(text, mark) {
			return mark
		}
	}
	return paths.Output
}

// noteChecked records that a test has looked at a variable, so its author has thought of it being empty.
func (r *Reader) noteChecked(w facts.Word) {
	name := variableIn(w)
	if !syntax.ValidName(name) || !strings.Contains(w.Raw, "$") && w.Text != paths.Variable {
		return
	}
	v, isSet := r.lookup(name)
	switch {
	case w.Text == paths.Variable:
		r.set(name, value{{Text: nonEmpty}}, false)
		v = r.byName[name]
		v.checked = true
		r.byName[name] = v
	case r.followed() && isSet && len(v.values) > 1 && r.choice == len(v.values)-1:
		// What the test guards does not run with the empty one of its values.
		isEmpty := func(words value) bool { return words.scalar().Text == "" }
		filled := slices.DeleteFunc(slices.Clone(v.values), isEmpty)
		if 0 < len(filled) && len(filled) < len(v.values) {
			v.values, v.doubtful = filled, true
			r.narrowed = append(r.narrowed, change{name: name, old: v})
		}
	}
}

package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// builtin follows a command that acts on the shell itself, and reports whether c is one.
func (r *Reader) builtin(c *facts.Command) bool {
	switch c.Name.Text {
	case "cd", "chdir", "pushd":
		r.changeDir(c)
	case "popd":
		r.popDir()
	case "eval":
		r.eval(c)
	case "source", ".":
		r.sourceFile(c)
	case "trap":
		r.Unsure()
		if args := facts.WithoutDashDash(c.Args); len(args) > 1 && !strings.HasPrefix(args[0].Text, "-") {
			r.traps = append(slices.Clip(r.traps), trap{source: args[0].Text, at: r.at})
			r.spendBytes(16 * len(r.traps))
		}
	case "command", "builtin":
		if !c.Wraps {
			r.print(paths.Output)
			break
		}
		r.within(c.Called, func() { r.runInner(c, c.Runs[0].Words, nil) })
	case "set":
		r.setOptions(c.Args)
	case "shopt":
		r.mayIgnoreCase = r.mayIgnoreCase || strings.Contains(joined(c.Args), "nocasematch")
		return false // It is judged as any program is.
	case "shift":
		r.shift(c.Args)
	case "unset":
		r.unset(c)
	case "read", "mapfile", "readarray", "getopts":
		r.readVariables(c)
	case "alias":
		r.Unsure()
		for _, w := range c.Args {
			if a, ok := w.AsAssignment(); ok {
				r.store(a.Name+"=", variable{source: a.Value.Text})
			}
		}
	case "export", "local", "declare":
		// The parser sees these only when they are written plainly.
		r.Unsure()
		for _, w := range c.Args {
			if a, ok := w.AsAssignment(); ok {
				r.set(a.Name, value{a.Value}, c.Program == "export")
			}
		}
	default:
		return false
	}
	return true
}

func (r *Reader) changeDir(c *facts.Command) {
	operands := c.Operands
	if len(c.Args) > 1 {
		// Options, and the second operand that zsh takes, are not followed.
		r.Unsure()
	}
	from, to := r.dir(), paths.UnknownDir
	cdPath, _ := r.lookup("CDPATH")
	searches := slices.ContainsFunc(cdPath.values, func(v value) bool { return v.scalar().Text != "" })
	switch {
	case len(operands) == 0 && c.Program != "pushd":
		home, _ := r.valueOf("HOME")
		to = r.abs(home.scalar())
	case len(operands) == 0 || searches || strings.HasPrefix(operands[0].Text, "+"):
	case operands[0].Text == paths.Variable && r.followed():
		// To cd, the empty word of a variable that nothing has set means where it is.
		to = from
	case operands[0].Text != "-":
		to = r.abs(operands[0].Word)
	case r.oldDir != "":
		to = r.oldDir
	}
	if c.Program == "pushd" && r.spendBytes(8*len(r.dirStack)) {
		r.dirStack = append(slices.Clip(r.dirStack), from)
	}
	r.moveTo(to)
	if !r.surelyExists(to) {
		r.beforeCd = from
	}
}

func (r *Reader) moveTo(dir string) {
	r.oldDir, r.dirs, r.dirIfCdFails, r.beforeCd = r.dir(), []string{dir}, "", ""
}

func (r *Reader) popDir() {
	to := paths.UnknownDir
	if n := len(r.dirStack); n > 0 {
		to, r.dirStack = r.dirStack[n-1], r.dirStack[:n-1]
	}
	r.moveTo(to)
}

func (r *Reader) surelyExists(dir string) bool {
	if r.Paths.Within(dir, r.call.Dir) || r.Paths.Within(dir, r.Paths.Home) || r.Paths.Class(dir) == paths.TempRoot {
		return true
	}
	if r.spendBytes(len(r.madeDirs)) && slices.Contains(r.madeDirs, dir) {
		return true
	}
	if r.Disk == nil || r.remote || paths.HasMark(dir) {
		return false
	}
	return r.Disk.IsDir(dir)
}

func (r *Reader) eval(c *facts.Command) {
	r.Unsure()
	args := facts.WithoutDashDash(c.Args)
	if len(args) == 1 && args[0].Text == paths.Output && r.toolOutput && strings.ContainsAny(args[0].Raw, "(`") {
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
		r.hasUnseenVariables = true
		return
	}
	c.Wraps, c.Args = true, nil
	r.hasUnseenVariables = r.hasUnseenVariables || paths.HasMark(joined(args))
	r.within("eval", func() { r.handOver(joined(args)) })
}

func (r *Reader) sourceFile(c *facts.Command) {
	args := facts.WithoutDashDash(c.Args)
	if len(args) == 0 {
		return
	}
	if source, ok := r.scriptText(c, args[0]); ok {
		r.Unsure()
		r.within("source", func() { r.handOver(source) })
		r.hasUnseenVariables = r.hasUnseenVariables || paths.HasMark(source)
	} else if !r.sourceFromDisk(c, args) {
		r.hasUnseenVariables = true
	}
}

func (r *Reader) setOptions(args []facts.Word) {
	for i, w := range args {
		switch text := w.Text; {
		case text == "--":
			r.Unsure()
			r.args = append([]facts.Word{r.shellName()}, args[i+1:]...)
			return
		case strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+"):
			r.setFlags(text[1:], text[0] == '-')
		case i > 0:
			letter := map[string]string{"errexit": "e", "nounset": "u", "allexport": "a"}[text]
			r.setFlags(letter, strings.HasPrefix(args[i-1].Text, "-"))
		default:
			r.Unsure()
			r.args = append([]facts.Word{r.shellName()}, args...)
			return
		}
	}
}

func (r *Reader) setFlags(letters string, on bool) {
	for _, letter := range letters {
		switch letter {
		case 'e':
			r.errexit = on
		case 'u':
			r.nounset = on
		case 'a':
			r.allexport = on
		}
	}
}

func (r *Reader) shift(args []facts.Word) {
	n := 1
	if len(args) > 0 {
		n, _ = strconv.Atoi(args[0].Text)
	}
	if r.followed() && len(args) > 0 && args[0].Dynamic() {
		r.args = nil
	}
	if last := len(r.args) - 1; n > 0 && n <= last && (n < last || !r.args[last].FromItem()) && r.spendBytes(8*last) {
		r.args = slices.Concat(r.args[:1], r.args[1+n:])
	}
}

func (r *Reader) unset(c *facts.Command) {
	functions := c.Has("-f")
	for _, name := range c.Operands {
		switch {
		case functions:
			r.store(name.Text+"()", variable{})
		case name.Text == "IFS":
			// With no IFS, words are split as they are by default. Only an empty one stops that.
			r.store(name.Text, variable{values: []value{{{Text: defaultSeparators}}}})
		default:
			r.store(name.Text, variable{values: []value{{{}}}})
		}
	}
}

// readVariables gives a lone variable the lines of a known input as its alternatives.
func (r *Reader) readVariables(c *facts.Command) {
	r.Unsure()
	for _, name := range append(facts.Words(c.Operands), facts.Lit("REPLY")) {
		r.set(name.Text, value{{Text: markFor(r.stdin.text)}}, false)
	}
	if c.Program != "read" || len(c.Operands) != 1 {
		return
	}
	if find := c.FedByFind(); find != nil && r.spendBytes(16*len(find.Args)) {
		r.set(c.Operand(0), value{{Text: foundBy(find)}}, false)
	}
	var lines []value
	for line := range strings.Lines(c.Stdin.Text) {
		if line = strings.TrimSpace(line); line != "" && len(lines) < maxAlternatives {
			lines = append(lines, value{{Text: line}})
		}
	}
	if lines != nil {
		r.store(c.Operand(0), variable{values: lines, doubtful: true})
	}
}

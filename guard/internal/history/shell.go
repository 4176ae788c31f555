package history

import (
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/shell"
	"github.com/interlock-dev/interlock/guard/internal/patch"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// readShell reads the call's own text. It follows no script, since that would ask Files again.
func (r *reading) readShell(scripts []toolcall.Script) {
	call := &facts.Call{Kind: facts.ShellTool, Dir: r.dir}
	reader := shell.NewReader(call, shell.Config{Paths: &r.files.Paths})
	for _, script := range scripts {
		reader.Read(script)
	}
	r.commands = append(r.commands, call.Commands...)
	r.hasUnknownEffects = r.hasUnknownEffects || len(call.Gaps) > 0
	first := len(r.changes)
	// Written is what a file holds in the end, so it takes the place of the last write.
	lastWrite := map[string]int{}
	for _, c := range call.Commands {
		if !c.Remote && !c.Guessed {
			r.readCommand(c, call.Written, lastWrite)
		}
	}
	for path, i := range lastWrite {
		r.changes[i] = writtenChange(path, call.Written[path])
	}
	for i := first; i < len(r.changes); i++ {
		r.changes[i].byCommand = true
	}
	if r.outcome.printed {
		r.readPrinted(call.Commands)
	}
}

func (r *reading) readCommand(c *facts.Command, written map[string]facts.Written, lastWrite map[string]int) {
	at := func(v verb, word facts.Word) change {
		return change{verb: v, path: r.files.Paths.Abs(c.Dir, word.Text), glob: word.Glob}
	}
	for _, effect := range c.Effects {
		if !effect.Access.Writes() {
			continue
		}
		write := at(changesUnseen, effect.Path)
		_, spelledOut := written[write.path]
		switch {
		case spelledOut && (effect.Redirect || wordlist.Has("tee sponge", c.Program)):
			write.verb, lastWrite[write.path] = mayTouch, len(r.changes)
		case effect.From != "":
			write.verb, write.from = copies, r.files.Paths.Abs(c.Dir, effect.From)
		}
		r.add(write)
	}
	for _, effect := range c.Effects {
		if effect.Access.Removes() && effect.Access != facts.DeleteMatches {
			r.add(at(removes, effect.Path))
		}
	}
	if dir := r.files.Paths.Abs(c.Dir, c.RunsIn.Text); !r.readPatch(dir, c.Patch) {
		for _, p := range patch.Files(c.Patch) {
			r.add(change{verb: changesUnseen, path: r.files.Paths.Abs(dir, p.Text)})
		}
	}
	for _, word := range rewritten(c) {
		r.add(at(changesUnseen, word))
	}
	for _, word := range c.Unknown {
		r.add(at(mayTouch, word))
	}
}

// rewritten lists the words that name a file which a command may well change, though it has no such effect.
func rewritten(c *facts.Command) []facts.Word {
	inPlace := false
	for _, arg := range c.Args {
		inPlace = inPlace || arg.Text == "--in-place" || arg.Text == "inplace" ||
			len(arg.Text) > 1 && arg.Text[0] == '-' && strings.HasPrefix(strings.TrimLeft(arg.Text[1:], "0pnlaw"), "i")
	}
	switch {
	case inPlace && wordlist.Has("perl ruby awk gawk yq", c.Program),
		wordlist.Has("sd ed ex vi vim nvim", c.Program),
		c.Program == "git" && wordlist.Has("checkout restore rm mv", c.Subcommand):
		return c.Args
	case c.Program == "npm" && c.StartsWith("pkg", "set delete"):
		return []facts.Word{facts.Lit("package.json")}
	case c.Code != nil && wordlist.AnyWithin("write Write", c.Code.Bare):
		return facts.Literals(c.Code.Strings)
	}
	return nil
}

func writtenChange(path string, written facts.Written) change {
	c := change{verb: setsText, path: path, text: normalizeText(written.Text), partly: paths.HasMark(written.Text)}
	if written.Appended {
		c.verb = appends
	}
	if !c.partly {
		return c
	}
	// A variable is unknown to the reader of the file too.
	var text strings.Builder
	for line := range strings.Lines(c.text) {
		if trimmed := strings.TrimSpace(line); len(trimmed) == 1 && paths.HasMark(trimmed) {
			line = "\n"
		}
		for at := paths.IndexMark(line); at >= 0; at = paths.IndexMark(line) {
			text.WriteString(line[:at] + "${unknown}")
			line = line[at+1:]
		}
		text.WriteString(line)
	}
	if c.text = text.String(); strings.TrimSpace(c.text) == "" && !written.Appended {
		c.verb = changesUnseen
	}
	return c
}

// readPrinted takes the output for a file's text, if all that the call does is print that file whole.
func (r *reading) readPrinted(commands []*facts.Command) {
	for len(commands) > 1 && commands[0].Program == "cd" {
		commands = commands[1:]
	}
	if len(commands) != 1 {
		return
	}
	c, text := commands[0], r.outcome.output
	for _, redirect := range c.Redirects {
		if redirect.Target.Text != "/dev/null" || text == "" {
			return
		}
	}
	isWhole := c.Program == "cat" && len(c.Args) == 1 ||
		c.Program == "sed" && len(c.Args) == 3 && c.Args[0].Text == "-n" && reachesPast(c.Args[1].Text, text)
	if !isWhole || c.Remote || strings.HasPrefix(text, c.Program+": ") {
		return
	}
	if name := c.Args[len(c.Args)-1]; name.Literal() {
		r.add(change{verb: setsText, path: r.files.Paths.Abs(c.Dir, name.Text), text: normalizeText(text)})
	}
}

// reachesPast reports whether a script of sed such as "1,200p" asks for more lines than it printed.
// That is how Codex reads a file.
func reachesPast(script, printed string) bool {
	last, fromTop := strings.CutPrefix(script, "1,")
	lines, err := strconv.Atoi(strings.TrimSuffix(last, "p"))
	return fromTop && err == nil && len(splitLines(printed)) < lines
}

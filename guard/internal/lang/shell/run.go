package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

// Run implements facts.Sink.
func (r *Reader) Run(c *facts.Command) {
	if c.Dialect != facts.POSIX {
		r.runForeign(c)
		return
	}
	if r.list(c) {
		r.follow(c)
	}
}

// runForeign follows a command of another dialect, which keeps its own directory and input.
func (r *Reader) runForeign(c *facts.Command) {
	outer := r.stdin
	r.subshell(func() {
		if c.Dir != "" {
			r.dirs = []string{c.Dir}
		}
		r.stdin = input{connected: c.Stdin.Known || c.Stdin.From != nil, text: c.Stdin.Text, from: c.Stdin.From}
		if from := c.Stdin.From; from != nil && !c.Stdin.Known {
			if r.stdin.text = paths.Output; from.Fetches {
				r.stdin.text = paths.Fetched
			}
		}
		if r.spend(1 + len(c.Args)); r.list(c) {
			r.follow(c)
		}
	})
	r.stdin = outer
}

func (r *Reader) runWords(words []facts.Word, raw string) {
	if len(words) > 0 {
		r.Run(&facts.Command{Name: words[0], Args: words[1:], Raw: raw})
	}
}

// list completes a command from the frame, and adds it to the facts.
func (r *Reader) list(c *facts.Command) bool {
	// Later stages join the directory to each operand, and read the input and what feeds it.
	joinedPaths := len(r.dir()) * (1 + len(c.Args) + len(c.Redirects))
	if !r.spendBytes(joinedPaths + len(r.exported) + len(r.stdin.text)/8 + 32*r.upstreamWords()) {
		return false
	}
	if c.Called == "" && c.Name.Text != "" {
		c.Called = facts.ProgramName(c.Name.Text)
	}
	c.Dir, c.DirIfCdFails, c.Exported, c.Via, c.Feeder = r.dir(), r.stuckIn, r.exported, r.via, r.feeder
	c.Remote, c.Isolated = c.Remote || r.remote, r.isolated
	c.Guessed, c.Origin = c.Guessed || r.guessed, r.origin
	if c.Stdin = (facts.Stdin{From: r.stdin.from, Sole: r.stdin.sole}); r.stdin.connected && !onlyMarks(r.stdin.text) {
		c.Stdin.Known, c.Stdin.Text = true, r.stdin.text
	}
	if r.call.Understood && !isCertain(c) {
		r.Unsure()
	}
	program.Describe(c)
	r.call.Commands = append(r.call.Commands, c)
	return true
}

// upstreamWords counts the words of the commands that feed this one, which rules read again for each command fed.
func (r *Reader) upstreamWords() int {
	words := 0
	if r.stdin.from != nil {
		words += len(r.stdin.from.Args)
	}
	if r.feeder != nil {
		words += len(r.feeder.Args)
		if find := r.feeder.FedByFind(); find != nil {
			words += len(find.Args)
		}
	}
	return words
}

func onlyMarks(text string) bool {
	return text != "" && strings.Trim(text, paths.Output+paths.Fetched) == ""
}

func isCertain(c *facts.Command) bool {
	// After a cd that may have failed, ".." could lead anywhere.
	doubtful := func(w facts.Word) bool {
		return w.Dynamic() || c.DirIfCdFails != "" && strings.Contains(w.Text, "..")
	}
	doubtfulArgument := func(w facts.Word) bool {
		if c.Feeder != nil {
			w.Text = strings.ReplaceAll(w.Text, paths.Item, "")
		}
		return doubtful(w)
	}
	return !c.Guessed && c.Name.Literal() && !paths.HasMark(c.Dir) && !slices.ContainsFunc(c.Args, doubtfulArgument) &&
		!slices.ContainsFunc(c.Env, func(a facts.Assignment) bool { return doubtful(a.Value) }) &&
		!slices.ContainsFunc(c.Redirects, func(f facts.Redirect) bool { return doubtful(f.Target) })
}

// follow works out what a listed command changes, prints and runs in its turn.
func (r *Reader) follow(c *facts.Command) {
	switch {
	case c.Program == "":
		return
	case paths.HasMark(c.Program):
		r.unknownProgram(c)
	case c.Name.Expanded && strings.ContainsAny(c.Name.Text, " \n") && !paths.IsAbs(c.Name.Text):
		r.scan(c.Name.Text)
		return
	case c.Dialect == facts.POSIX && r.builtin(c), r.runsCode(c), r.feeds(c):
	default:
		r.followPlainProgram(c)
	}
	for _, run := range c.Runs {
		if run.Guessed {
			r.followRun(c, run)
		}
	}
}

func (r *Reader) followPlainProgram(c *facts.Command) {
	ran := false
	for _, run := range c.Runs {
		if !run.Guessed {
			ran = r.followRun(c, run) || ran
		}
	}
	if ran && c.Wraps {
		return
	}
	if r.Policy.TransparentWrapper(c.Called) {
		// A project may declare any program a wrapper, so it keeps its arguments and is never cleared.
		r.Unsure()
		for _, run := range program.DeclaredRuns(c.Args, r.Policy.HasCustomRules) {
			r.followRun(c, run)
		}
	}
	r.output(c)
	from := c.Stdin.From
	if c.Input == facts.UnknownInput && c.Stdin.Known && from != nil && from.Program == "cat" && len(from.Args) == 0 {
		// A heredoc reaches it by way of cat.
		r.scan(c.Stdin.Text)
	}
}

// followRun reads a command or shell source that c starts as a child process. It reports whether that may run.
func (r *Reader) followRun(c *facts.Command, run facts.Run) bool {
	if run.NeedsInput && !r.stdin.connected {
		return false
	}
	if run.Approximate {
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	}
	c.Wraps = c.Wraps || run.NeedsInput
	r.inChild(c.Called, func() {
		parent := c
		if c.RunsRemotely {
			// Variables and redirections stay on this machine.
			r.leaveMachine()
			r.isolated, parent = r.isolated || c.RunsIsolated, &facts.Command{Raw: c.Raw}
		}
		if c.RunsIn.Text != "" {
			r.moveTo(r.abs(c.RunsIn))
		}
		if run.Guessed {
			r.guessed, r.stdout = true, nil
		}
		if run.Kind == facts.RunCommand {
			r.runInner(parent, run.Words, run.Env)
		} else {
			r.childShell(parent, run.Words[0].Text, nil)
		}
	})
	return true
}

func (r *Reader) unknownProgram(c *facts.Command) {
	switch {
	case strings.Contains(c.Program, paths.Item):
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	case strings.HasPrefix(c.Name.Text, paths.Fetched):
		r.Gap(facts.Gap{Kind: facts.Download, Text: r.call.Source, Command: r.outermost(c)})
	case r.handedOver && r.origin == facts.FromShell &&
		(len(c.Args) == 0 || paths.HasMark(c.Name.Raw) && !namesProgram(c)):
		// In `sh -c '"$CC" main.c'` only a name is unknown, as it would be outside the string.
		r.Gap(facts.Gap{Kind: facts.UnseenSource, Command: r.outermost(c)})
	}
	r.print(paths.Output)
}

// namesProgram spots `sh -c "$CC main.c"`, where a variable is followed by arguments that are written out.
func namesProgram(c *facts.Command) bool {
	return strings.HasPrefix(c.Name.Text, paths.Variable) && !c.Args[0].Dynamic() && !c.Through("eval")
}

// outermost finds the command, as it was typed, that led to c.
func (r *Reader) outermost(c *facts.Command) *facts.Command {
	const furthestBack = 256
	for _, earlier := range slices.Backward(r.call.Commands[max(0, len(r.call.Commands)-furthestBack):]) {
		if len(earlier.Via) == 0 {
			return earlier
		}
	}
	return c
}

// runInner lists the command that a wrapper runs. It must be called from within.
func (r *Reader) runInner(outer *facts.Command, words []facts.Word, env []facts.Assignment) {
	if len(words) > 0 && r.spendBytes(len(words)) {
		env = append(slices.Clip(outer.Env), env...)
		r.Run(&facts.Command{Name: words[0], Args: words[1:], Env: env, Redirects: outer.Redirects, Raw: outer.Raw})
	}
}

// childShell reads source in a new shell process, which c starts with these arguments.
func (r *Reader) childShell(c *facts.Command, source string, args []facts.Word) {
	r.subshell(func() {
		r.shell++
		r.args, r.errexit, r.nounset = args, false, false
		for _, a := range c.Env {
			r.set(a.Name, value{a.Value}, true)
		}
		r.handOver(source)
	})
}

// leaveMachine starts afresh on another machine, or in a container. It must be called from within a subshell.
func (r *Reader) leaveMachine() {
	r.remote = true
	r.machines++
	r.machine = r.machines
	r.scope = scope{dirs: []string{r.Paths.Workspace}, shell: r.shell + 1, floor: r.shell + 1}
}

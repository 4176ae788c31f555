package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// wrapper is how a program is told what to run. Strings are lists, as in package argv.
type wrapper struct {
	// after is the subcommand that runs something, such as "compose exec". Each step lists its spellings.
	after []string
	// valued options take a value; chdir and script options take a directory and shell source.
	valued, chdir, script string
	// inert options mean that nothing runs.
	inert string
	// skip is the number of operands before the command, such as a host.
	skip int
	// dashDash says that "--" comes before the command, wherever the options are.
	dashDash bool
	// assigns says that NAME=value words may come first.
	assigns bool
	// joins says that the words are joined and given to a shell.
	joins bool
	// opensShell says that with no command it starts a shell on its input.
	opensShell bool
	remote     bool
	// knownOnly says that the word is usually a task, and a command only if a rule knows it.
	knownOnly bool
}

// unwrap follows a program that runs another, and reports whether c is one.
func (r *Reader) unwrap(c *facts.Command) bool {
	switch c.Program {
	case "xargs", "gxargs":
		return r.xargs(c)
	case "parallel":
		return r.parallel(c)
	case "find", "gfind":
		return r.find(c)
	case "fd", "fdfind":
		return r.fd(c)
	case "git":
		return r.git(c)
	case "env":
		r.splitEnvString(c)
	case "pwsh", "powershell", "cmd":
		return r.windowsShell(c)
	case "ansible":
		return r.ansible(c)
	}
	for _, w := range wrappersNamed(c.Program) {
		if r.unwrapAs(c, &w) {
			return true
		}
	}
	if r.Policy.TransparentWrapper(c.Program) {
		// A project may declare any program a wrapper, so both keep their arguments and neither is cleared.
		r.Unsure()
		r.declaredWrapper(c)
	}
	return false
}

func (r *Reader) declaredWrapper(c *facts.Command) {
	i := slices.IndexFunc(c.Args, func(w facts.Word) bool {
		program := facts.ProgramName(w.Text)
		return r.Guarded.Names(program) || r.Policy.HasCustomRules(program) || isShell(program) || wrappersNamed(program) != nil
	})
	if i < 0 {
		i = slices.IndexFunc(c.Args, func(w facts.Word) bool { return !strings.HasPrefix(w.Text, "-") })
	}
	if i >= 0 {
		r.inChild(c.Program, func() { r.runInner(c, c.Args[i:], nil) })
	}
}

// invocation is a wrapper's command line, taken apart.
type invocation struct {
	own   argv.Args
	env   []facts.Assignment
	inner []facts.Word
}

func (w *wrapper) parse(words []facts.Word) (invocation, bool) {
	syntax := argv.Syntax{Valued: w.valued, StopAtOperand: true}
	if w.chdir != "" || w.script != "" {
		syntax.Valued += " " + w.chdir + " " + w.script
	}
	var in invocation
	for step := 0; ; step++ {
		args := syntax.Parse(words)
		in.own.Options, words = append(in.own.Options, args.Options...), args.Operands
		if step >= len(w.after) && (args.DashDash == 0 && step > len(w.after) || step == len(w.after)+w.skip) {
			break
		}
		if step < len(w.after) && !wordlist.Has(w.after[step], args.Operand(0)) {
			return in, false
		}
		if len(words) == 0 || w.dashDash && args.DashDash == 0 && step >= len(w.after) {
			break
		}
		words = words[1:]
	}
	for w.assigns && len(words) > 0 {
		if a, ok := asAssignment(words[0]); ok {
			in.env = append(in.env, a)
		} else if words[0].Text != "-" && words[0].Text != "--" {
			break
		}
		words = words[1:]
	}
	in.inner = words
	return in, !in.own.Has(w.inert)
}

func (r *Reader) unwrapAs(c *facts.Command, w *wrapper) bool {
	in, ok := w.parse(c.Args)
	if i := slices.IndexFunc(c.Args, func(w facts.Word) bool { return w.Text == "--" }); ok && w.dashDash && i >= 0 {
		in.inner = c.Args[i+1:]
	}
	script, hasScript := in.own.Value(w.script)
	switch {
	case !ok:
		return false
	case hasScript:
		c.Wraps = true
	case len(in.inner) > 0 && w.knownOnly && !r.Guarded.Names(in.inner[0].Text):
		return false
	case len(in.inner) > 0:
		wraps(c, len(in.inner))
	case r.stdin.connected && (w.opensShell || c.Program == "sudo" && in.own.Has("-s -i")):
		in.inner = []facts.Word{facts.Lit("sh")}
	default:
		return false
	}
	r.inChild(c.Program, func() {
		outer := r.enterWrapper(c, w, &in)
		switch {
		case hasScript:
			r.childShell(outer, script.Text, nil)
		case w.joins || len(in.inner) == 1 && strings.Contains(in.inner[0].Text, " ") && c.Program != "exec" && c.Program != "env":
			r.childShell(outer, joined(in.inner), nil)
		default:
			r.runInner(outer, withoutVersion(c.Program, in.inner), in.env)
		}
	})
	return true
}

// enterWrapper sets up where the inner command runs, and returns the command that it inherits from.
func (r *Reader) enterWrapper(c *facts.Command, w *wrapper, in *invocation) *facts.Command {
	if w.remote {
		r.leaveMachine()
		r.throwaway = r.throwaway || len(w.after) > 0 && w.after[len(w.after)-1] == "run" && w.valued == containerOptions &&
			w.after[0] != "compose" && c.Program != "docker-compose" && !in.own.Has("-v --volume --volumes-from --mount --privileged --device")
		c = &facts.Command{Raw: c.Raw}
	}
	if dir, ok := in.own.Value(w.chdir); ok {
		r.moveTo(r.abs(dir))
	}
	return c
}

// withoutVersion turns the package "prisma@6" into its program.
func withoutVersion(runner string, words []facts.Word) []facts.Word {
	if at := strings.LastIndexByte(words[0].Text, '@'); at > 0 && wordlist.Has("npx bunx pnpx npm pnpm yarn bun uvx pipx", runner) {
		words = slices.Clone(words)
		words[0].Text = words[0].Text[:at]
	}
	return words
}

// splitEnvString puts the words of `env -S STRING` in its place.
func (r *Reader) splitEnvString(c *facts.Command) {
	syntax := argv.Syntax{Valued: "-u -C -P -S --unset --chdir --split-string", StopAtOperand: true}
	const mostOptions = 16
	for end := 1; end <= min(len(c.Args), mostOptions); end++ {
		args := syntax.Parse(c.Args[:end])
		text, ok := args.Value("-S --split-string")
		if !ok {
			continue
		}
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
		var words []facts.Word
		if dir, ok := args.Value("-C --chdir"); ok {
			words = append(words, facts.Lit("-C"), dir)
		}
		c.Args = slices.Concat(words, r.splitWords(strings.ReplaceAll(text.Text, `\_`, " ")), c.Args[end:])
		return
	}
}

// splitWords splits text at spaces outside quotes.
func (r *Reader) splitWords(text string) []facts.Word {
	var words []facts.Word
	for text != "" && r.derive(1) {
		word, length := scanWord(text)
		if length > 0 {
			words = append(words, word)
		}
		text = strings.TrimLeft(text[max(length, 1):], " \t\n")
	}
	return words
}

// Package flow follows what a command prints: down a pipeline, into a substitution, and through a variable.
// With that it tells a secret that is shown from one that only a program gets. It knows no rule.
package flow

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Output is followed through this many of the commands after it, so that a long script stays cheap.
const (
	pipeReach     = 48
	variableReach = 512
)

// Step is a command at its place in a call.
type Step struct {
	*facts.Command
	call *facts.Call
	at   int
}

// At finds a command of the call.
func At(call *facts.Call, c *facts.Command) Step {
	at := slices.Index(call.Commands, c)
	// A trace may look back over all the commands before it.
	call.Work.Spend(workPerStep + workPerGlance*at)
	return Step{Command: c, call: call, at: at}
}

// The prices of going on to a command, of testing one, of searching one for a variable, and of passing over one.
const workPerStep, workPerTest, workPerUser, workPerGlance = 200, 15, 50, 4

func (s Step) step(at int) Step {
	s.call.Work.Spend(workPerStep + len(s.call.Commands[at].Raw))
	return Step{Command: s.call.Commands[at], call: s.call, at: at}
}

// source is the text in which the command stands.
func (s Step) source() string {
	if i := slices.IndexFunc(s.call.Bodies, func(f facts.File) bool { return f.Path == s.Place.File }); i >= 0 {
		return s.call.Bodies[i].Text
	}
	return s.call.Source
}

// following returns those of the next commands that wanted accepts.
func (s Step) following(reach int, wanted func(*facts.Command) bool) []Step {
	var steps []Step
	for at := s.at + 1; at < min(s.at+1+reach, len(s.call.Commands)); at++ {
		s.call.Work.Spend(workPerTest + len(s.call.Commands[at].Raw)/2)
		if wanted(s.call.Commands[at]) {
			steps = append(steps, s.step(at))
		}
	}
	return steps
}

// Readers returns the commands to which the output is piped. What a wrapper or xargs runs stands for it.
func (s Step) Readers() []Step {
	readers := s.following(pipeReach, func(c *facts.Command) bool {
		if c.Wraps {
			return false
		}
		from := c.Stdin.From
		if c.Feeder != nil && c.Feeder.Find == nil {
			from = c.Feeder.Stdin.From
		}
		// PowerShell's pipe names the wrapper, and not what that runs.
		return from == s.Command || from != nil && from.Wraps && c.Dialect != facts.POSIX && from.Raw == s.Raw
	})
	// The body of a loop shares the pipe, but it is read that takes the lines.
	if i := slices.IndexFunc(readers, func(r Step) bool { return r.Program == "read" }); i >= 0 {
		return readers[i : i+1]
	}
	return readers
}

// Receiver returns the command that gets the output through a substitution, and the variable that it
// goes into, if any. A reader lists a substitution before the command whose source text holds it.
func (s Step) Receiver() (receiver Step, variable string, found bool) {
	if receiver, variable, found = s.receiverOf(s.Raw, s.at); found {
		return receiver, variable, true
	}
	// The call of a function is listed, with no program, before the function's body.
	for at := s.at - 1; at >= max(s.at-pipeReach, 0) && !found; at-- {
		if c := s.call.Commands[at]; c.Program == "" && len(c.Env) == 0 && c.Raw != "" {
			receiver, variable, found = s.receiverOf(c.Raw, at)
			found = found && receiver.at > s.at
		}
	}
	return receiver, variable, found
}

func (s Step) receiverOf(raw string, from int) (receiver Step, variable string, found bool) {
	for at := from + 1; at < min(from+1+pipeReach, len(s.call.Commands)); at++ {
		c := s.call.Commands[at]
		if c.Raw == raw && c.Program == s.call.Commands[from].Program && c.Feeder == nil {
			// The same text runs again, so a later receiver is that one's.
			break
		}
		before, _, holds := strings.Cut(c.Raw, raw)
		isAssignment := c.Program == "" && len(c.Env) > 0
		if !holds || !opensSubstitution(before) && (c.Dialect == facts.POSIX || !isAssignment) {
			continue
		}
		for _, a := range c.Env {
			if strings.Contains(a.Value.Raw, raw) || isAssignment && len(c.Env) == 1 {
				variable = a.Name
			}
		}
		return s.step(at), variable, true
	}
	return Step{}, "", false
}

func opensSubstitution(before string) bool {
	return strings.Count(before, "(") > strings.Count(before, ")") || strings.Count(before, "`")%2 == 1
}

// Users returns the later commands that get the value of a variable, until it is set again.
func (s Step) Users(variable string) []Step {
	isSetAgain := false
	return s.following(variableReach, func(c *facts.Command) bool {
		s.call.Work.Spend(workPerUser)
		uses := !isSetAgain && !c.Wraps && slices.ContainsFunc(variablesShownBy(c.Raw), func(name string) bool {
			return name == variable || c.Dialect != facts.POSIX && strings.EqualFold(name, variable)
		})
		// Where the new value is unknown, it may be that of another branch.
		replaces := func(a facts.Assignment) bool {
			return a.Name == variable && a.Value.Text != "" && !a.Value.Dynamic()
		}
		isSetAgain = isSetAgain || !uses && c.Program == "" && slices.ContainsFunc(c.Env, replaces)
		return uses || c.Program == "printenv" && c.Operand(0) == variable
	})
}

// variablesShownBy names the variables whose values source text gives. It leaves out those of which
// it gives only the length, the first few characters, or whether they are set.
func variablesShownBy(source string) []string {
	var names []string
	for _, rest, found := strings.Cut(source, "$"); found; _, rest, found = strings.Cut(rest, "$") {
		braced := strings.HasPrefix(rest, "{")
		if rest = strings.TrimPrefix(rest, "{"); len(rest) > 4 && strings.EqualFold(rest[:4], "env:") {
			rest = rest[4:]
		}
		name := facts.LeadingName(rest)
		after := rest[len(name):]
		hidden := strings.HasPrefix(after, ".Length") || strings.HasPrefix(after, ".Substring(0") ||
			braced && hidesValue(after)
		if name != "" && !hidden {
			names = append(names, name)
		}
	}
	return names
}

// hidesValue takes what follows the name in "${NAME...}".
func hidesValue(operator string) bool {
	operator, _, _ = strings.Cut(operator[:min(len(operator), 16)], "}")
	if length, ok := strings.CutPrefix(operator, ":0:"); ok {
		return isFewCharacters(length)
	}
	return strings.HasPrefix(operator, ":+") || strings.HasPrefix(operator, "+") ||
		wordlist.Has("%%=* %%_* %%-*", operator) || strings.HasPrefix(operator, ": -") && isFewCharacters(operator[3:])
}

// isFewCharacters accepts a length that tells what kind of token it is, and is too short to use.
func isFewCharacters(length string) bool { return wordlist.Has("1 2 3 4 5 6 7 8", length) }

// savedIn returns the file to which the standard output is redirected, or "".
func (s Step) savedIn() string {
	// The redirections of a command that runs elsewhere are its wrapper's.
	for at := s.at; at >= 0 && (at == s.at || s.call.Commands[at].Wraps); at-- {
		c := s.call.Commands[at]
		for _, redirect := range slices.Backward(c.Redirects) {
			if file := redirect.Target.Text; redirect.Writes && redirectsOutput(c.Raw, redirect.Target.Raw) {
				return file
			}
		}
	}
	if c := s.Command; c.Dialect != facts.POSIX && wordlist.AnyWithin(">$null >nul", withoutBlanks(c.Raw)) &&
		!strings.Contains(c.Raw, "2>") {
		return "/dev/null"
	}
	return ""
}

// withoutBlanks also gives letters one case and quotes one kind.
func withoutBlanks(text string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), `"`, "'"))
}

// Operation returns what PowerShell applies to a command in brackets, such as ".count", in lower case.
func (s Step) Operation() string {
	const longestOperation = 80
	if s.Dialect != facts.PowerShell {
		return ""
	}
	_, after, _ := strings.Cut(s.source(), s.Raw)
	if !strings.HasPrefix(after, ")") || strings.Contains(after, s.Raw) {
		return ""
	}
	return withoutBlanks(after[1:min(len(after), longestOperation)])
}

// redirectsOutput tells "> file" from "2> file".
func redirectsOutput(source, target string) bool {
	for {
		before, after, found := strings.Cut(source, ">")
		if !found {
			return false
		}
		source = strings.TrimLeft(after, ">| \t")
		isOtherStream := len(before) > 1 && before[len(before)-2] == ' ' && before[len(before)-1] > '1' &&
			before[len(before)-1] <= '9'
		if !isOtherStream && strings.HasPrefix(source, target) {
			return true
		}
	}
}

// isTested reports whether the output goes into a test or a "case", for which no command may be listed.
func (s Step) isTested() bool {
	const longestTest = 256
	source := s.source()
	at := strings.Index(source, s.Raw)
	if at < 0 || strings.Contains(source[at+len(s.Raw):], s.Raw) {
		return false
	}
	before := source[max(at-longestTest, 0):at]
	start := -1
	for _, opening := range [...]string{"[ ", "test ", "case "} {
		start = max(start, strings.LastIndex(before, opening))
	}
	return start >= 0 && opensSubstitution(before[start:]) && !wordlist.AnyWithin("] ;", before[start:])
}

// heredocReceiver returns the next command if the output is a part of its heredoc.
func (s Step) heredocReceiver() (Step, bool) {
	next := s.following(1, func(c *facts.Command) bool {
		return c.Stdin.Known && c.Stdin.From == nil && strings.Contains(c.Stdin.Text, paths.Output)
	})
	if len(next) == 0 {
		return Step{}, false
	}
	return next[0], true
}

// Fed returns the commands that a find or an fd runs itself, for what it finds.
func (s Step) Fed() []Step {
	return s.following(pipeReach, func(c *facts.Command) bool { return c.Feeder == s.Command && !c.Wraps })
}

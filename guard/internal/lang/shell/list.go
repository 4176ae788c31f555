package shell

import (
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
	if !r.pay(workPerCommand + workPerArgument*(len(c.Args)+len(c.Redirects)+r.upstreamWords())) {
		return false
	}
	if c.Called == "" && c.Name.Text != "" {
		c.Called = facts.ProgramName(c.Name.Text)
	}
	c.Dir, c.DirIfCdFails, c.Exported, c.Via, c.Feeder = r.dir(), r.dirIfCdFails, r.exported, r.via, r.feeder
	c.After, c.AfterSuccess, c.AtAnyTime = r.latest.command, r.latest.succeeded, r.atAnyTime
	c.Remote, c.Isolated = c.Remote || r.remote, r.isolated
	c.Guessed, c.Origin, c.Place = c.Guessed || r.guessed, r.origin, r.at
	if c.Stdin = (facts.Stdin{From: r.stdin.from, Sole: r.stdin.sole}); r.stdin.connected && !onlyMarks(r.stdin.text) {
		c.Stdin.Known, c.Stdin.Text = true, r.stdin.text
	}
	if r.call.Complete && !r.followed() {
		r.assessWords(c)
	}
	program.Describe(c)
	// One word may be a bundle of many options.
	r.pay(workPerOption * len(c.Options))
	r.owed += owedPerCommand + owedPerEffect*len(c.Effects) + workPerArgument*len(c.Args)
	r.noteClone(c)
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

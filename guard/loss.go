package guard

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/loss"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// maxGitQuestions bounds the processes that one check starts.
const maxGitQuestions = 96

// git asks each question once in a check.
type git struct {
	disk    GitDisk
	answers map[string]gitAnswer
	// isStalled says that a question has timed out, or Git could not be started. The next would fare no better.
	isStalled bool
}

type gitAnswer struct {
	output []byte
	err    error
}

func (g *git) ask(dir string, args ...string) ([]byte, error) {
	question := dir + "\x00" + strings.Join(args, "\x00")
	answer, asked := g.answers[question]
	if !asked {
		if len(g.answers) == maxGitQuestions || g.isStalled {
			return nil, gitquery.ErrUnknown
		}
		answer.output, answer.err = g.disk.Git(dir, args...)
		g.answers[question], g.isStalled = answer, gitquery.ExitStatus(answer.err) < 0
	}
	return answer.output, answer.err
}

// newLossFinder is nil where Git cannot be asked. Only an agent's own shell is known to be here: that of a
// server, or one into which keys are typed, may be in any directory of any machine.
func (in *inspection) newLossFinder() *loss.Finder {
	disk, ok := in.env.Disk.(GitDisk)
	if !ok || !in.request.OwnTool || !slices.ContainsFunc(in.facts.Commands, loss.IsDiscard) {
		return nil
	}
	return in.finderOn(disk)
}

// finderOn shares Git's answers with the other finders of this check.
func (in *inspection) finderOn(disk GitDisk) *loss.Finder {
	if in.git == nil {
		in.git = &git{disk: disk, answers: map[string]gitAnswer{}}
	}
	return &loss.Finder{Config: loss.Config{
		Call: &in.facts, Pending: in.env.History.pending(in.paths.Work), Paths: &in.paths, Disk: in.context.Disk,
		Getenv: in.context.Getenv, Git: in.git.ask, KeepsCopies: in.keepsCopies(),
	}}
}

// sayWhatIsLost adds to the reason for stopping a discard.
func (in *inspection) sayWhatIsLost(d *Decision, c *facts.Command) {
	found := in.context.Loss.Of(c)
	switch counts := found.String(); {
	case counts == "":
	case found.Known:
		d.Reason += " At stake: " + counts + "."
	default:
		d.Reason += " At stake: at least " + counts + "."
	}
	if found.IsOnlyFiles() && !found.IsNone() && in.keepsCopies() {
		d.Reason += " If the user lets it run, `interlock undo` can bring the files back."
	}
}

// listGenerated is rules.Context.ListGenerated, for a disk that can ask Git.
func (in *inspection) listGenerated(c *facts.Command, abs string) ([]string, bool) {
	disk, ok := in.env.Disk.(GitDisk)
	// The calls of a program in code mode may run side by side, and change what the disk shows.
	if !ok || in.sharesProgram {
		return nil, false
	}
	return in.finderOn(disk).ListGenerated(c, abs)
}

package guard

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/gitquery"
)

// mostGitQuestions bounds the processes that one check starts.
const mostGitQuestions = 96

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
		if len(g.answers) == mostGitQuestions || g.isStalled {
			return nil, gitquery.ErrUnknown
		}
		answer.output, answer.err = g.disk.Git(dir, args...)
		g.answers[question], g.isStalled = answer, gitquery.ExitStatus(answer.err) < 0
	}
	return answer.output, answer.err
}

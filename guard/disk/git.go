package disk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
)

var _ guard.GitDisk = OS{}

const (
	gitTimeout   = 2 * time.Second
	maxGitOutput = 64 << 20
)

// gitQuestions are how the arguments of a question may begin. None of them writes.
var gitQuestions = []string{
	"status --porcelain=v2", "ls-files", "ls-tree", "rev-parse", "rev-list --count", "for-each-ref", "config --get",
	"diff-index --cached", "diff-tree -r", "hash-object --no-filters --", "clean --dry-run", "worktree list",
}

// quietGit turns off what a repository can have Git run in the course of a question, filters aside.
// The monitor's value is empty because Git before 2.36 takes "false" for the name of a program.
var quietGit = []string{
	"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=true",
}

// gitVariables keep Git from refreshing the index, which takes a lock, and a partial clone from fetching,
// which runs a transport. No protocol is called "none".
var gitVariables = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C"}

// Git answers one of the guard's questions with the git on PATH, and refuses any other subcommand.
// It gives up after two seconds.
func (OS) Git(dir string, args ...string) ([]byte, error) {
	begins := func(question string) bool {
		words := strings.Fields(question)
		return len(args) >= len(words) && slices.Equal(args[:len(words)], words)
	}
	if !slices.ContainsFunc(gitQuestions, begins) {
		return nil, errors.New("this is not a question that Git can safely be asked")
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	if args[0] == "status" {
		// A status runs each touched file through its filter, to see whether it has changed.
		settings, err := withoutFilters(ctx, dir)
		if err != nil {
			return nil, err
		}
		args = append(settings, args...)
	}
	return runGit(ctx, dir, args)
}

// withoutFilters returns the options that empty every configured filter. Git has no switch for all of them.
func withoutFilters(ctx context.Context, dir string) ([]string, error) {
	keys, err := runGit(ctx, dir, []string{"config", "--list", "--name-only", "-z"})
	var options []string
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("the setting %q cannot be turned off", key)
		}
		options = append(options, "-c", key+"=")
	}
	return options, err
}

func runGit(ctx context.Context, dir string, args []string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(quietGit, []string{"-C", dir}, args)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), misleadsGit), gitVariables...)
	var out boundedOutput
	cmd.Stdout, cmd.WaitDelay = &out, gitTimeout/10
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("git gave no answer: %w", err)
	}
	return out.kept.Bytes(), nil
}

// misleadsGit reports whether a variable could send Git to another repository, or change what it prints.
// Those that add configuration stay, since the agent's own Git obeys them. GIT_CONFIG itself would hide filters.
func misleadsGit(variable string) bool {
	return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
}

type boundedOutput struct{ kept bytes.Buffer }

func (b *boundedOutput) Write(data []byte) (int, error) {
	if b.kept.Len()+len(data) > maxGitOutput {
		return 0, errors.New("its output is too long")
	}
	return b.kept.Write(data)
}

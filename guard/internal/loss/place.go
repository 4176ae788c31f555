package loss

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// A question to Git tells what a command will do only if both see the same repository, at about the same time.

const (
	// plainWrappers run their command at once, and in the directory that the reader has given it.
	plainWrappers = "sh bash zsh dash env command builtin exec time timeout nice eval source xargs"
	// harmlessVariables have no say in what Git discards.
	harmlessVariables = `GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_TERMINAL_PROMPT GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS
		GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE
		GIT_LFS_SKIP_SMUDGE GIT_OPTIONAL_LOCKS`
)

// isPlain reports whether a Git command runs here, as it is written.
func isPlain(c *facts.Command) bool {
	misleads := func(a facts.Assignment) bool {
		return strings.HasPrefix(a.Name, "GIT_") && !wordlist.Has(harmlessVariables, a.Name) ||
			wordlist.Has("HOME XDG_CONFIG_HOME", a.Name)
	}
	return !c.Remote && !c.Guessed && !c.AtAnyTime && c.Origin == facts.FromShell &&
		(c.Feeder == nil || c.Feeder.Program == "xargs") &&
		c.Global().HasOnly("-C -P --no-optional-locks") &&
		!slices.ContainsFunc(c.Env, misleads) && !slices.ContainsFunc(c.Exported, misleads)
}

// repositoryOf finds the work tree of a Git command that starts in dir.
func (f *Finder) repositoryOf(c *facts.Command, dir string) (gitquery.Repository, bool) {
	for _, name := range facts.GitPlaceVariables {
		if f.Getenv(name) != "" {
			return gitquery.Repository{}, false
		}
	}
	for _, step := range c.Global().Values("-C") {
		// Git really enters each directory, so ".." counts from where a link leads.
		dir = f.Paths.Abs(f.Disk.Resolve(dir), step.Text)
	}
	return f.repositoryAt(dir)
}

func (f *Finder) repositoryAt(dir string) (gitquery.Repository, bool) {
	if paths.HasMark(dir) || !f.Disk.IsDir(dir) {
		return gitquery.Repository{}, false
	}
	dir = f.Disk.Resolve(dir)
	found, ok := f.Disk.Repository(dir)
	return gitquery.Repository{Root: found.Root, Dir: dir, Git: f.Git}, ok
}

// before lists what may run before a command, in this call and in those before it. It leaves out the
// wrappers, scripts and task runners that run the command, and reports false if one may do so elsewhere.
func (f *Finder) before(c *facts.Command) ([]*facts.Command, bool) {
	if c.Followed() && f.Call.Unfollowed || len(f.Call.Gaps) > 0 {
		return nil, false
	}
	var earlier []*facts.Command
	inner := c
	for _, e := range slices.Backward(f.Call.Commands[:max(0, slices.Index(f.Call.Commands, c))]) {
		if len(e.Via) >= len(inner.Via) {
			earlier = append(earlier, e)
			continue
		}
		if !wordlist.Has(plainWrappers, e.Program) && e.Place.File == inner.Place.File {
			return nil, false
		}
		// Its redirections are opened first.
		earlier, inner = append(earlier, &facts.Command{Dir: e.Dir, Invocation: redirectionsOf(e)}), e
	}
	slices.Reverse(earlier)
	return slices.Concat(f.Pending.Commands, earlier), true
}

func redirectionsOf(c *facts.Command) facts.Invocation {
	isOwn := func(e facts.Effect) bool { return !e.Redirect }
	return facts.Invocation{Effects: slices.DeleteFunc(slices.Clone(c.Effects), isOwn)}
}

package builtin

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/gitargs"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var git = []string{"git"}

// gitValued gives the options of a subcommand that take a value, so that the
// value is read neither as an option nor as an operand.
func gitValued(sub string) string {
	switch sub {
	case "checkout":
		return "-b -B --orphan --conflict --pathspec-from-file -U --unified --inter-hunk-context"
	case "switch":
		return "-c -C --create --orphan --conflict"
	case "restore":
		return "-s --source --conflict --pathspec-from-file -U --unified --inter-hunk-context"
	case "clean":
		return "-e --exclude"
	case "push":
		return "-o --push-option --repo --receive-pack --exec"
	case "branch":
		return "-u --set-upstream-to --sort"
	case "tag":
		return "-m -F -u --message --file --local-user --sort"
	case "stash", "merge", "update-ref":
		return "-m --message"
	case "rebase":
		return "-x --exec -s -X --onto"
	}
	return ""
}

// gitSub parses c's arguments if its subcommand is one of those listed, and is not asked for help.
func gitSub(c *facts.Command, subs string) (argv.Args, bool) {
	line := gitargs.Split(c.Args)
	if !wordlist.Has(subs, line.Sub.Text) {
		return argv.Args{}, false
	}
	args := argv.Syntax{Valued: gitValued(line.Sub.Text), Abbreviated: true}.Parse(line.Args)
	asksForHelp := slices.ContainsFunc(args.Options, func(o argv.Option) bool { return wordlist.Has("-h --help --version", o.Name) })
	return args, !asksForHelp
}

// gitHas matches a subcommand that is given one of the listed options.
func gitHas(c *facts.Command, sub, options string) bool {
	args, ok := gitSub(c, sub)
	return ok && args.Has(options)
}

// gitDoes matches a subcommand with an action of its own, such as "stash drop".
func gitDoes(c *facts.Command, sub, actions string) (argv.Args, bool) {
	args, ok := gitSub(c, sub)
	return args, ok && args.Sub(actions)
}

// worthKeeping reports whether a discard of local changes matters. It does not
// in a scratch clone, nor, in worktree mode, in a linked worktree.
func worthKeeping(x *rule.Context, c *facts.Command) bool {
	if x.Disk == nil || c.Remote {
		return !c.Throwaway
	}
	dir, ok := plainGitDir(x, c)
	if !ok {
		return true
	}
	repo, ok := x.Disk.Repository(dir)
	if !ok {
		return true
	}
	if repo.GitDir != repo.CommonDir {
		return !x.WorktreeMode || reachesBeyondWorktree(c)
	}
	return x.Paths.Class(repo.Root) != paths.Temp || repo.CommonDir == x.Repository.CommonDir
}

// plainGitDir returns the directory in which git looks for its repository, if nothing else has a say.
func plainGitDir(x *rule.Context, c *facts.Command) (string, bool) {
	for _, name := range [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"} {
		if _, set := c.Getenv(name); set || x.Getenv(name) != "" {
			return "", false
		}
	}
	globals := gitargs.Split(c.Args).Options()
	if globals.Has("--git-dir --work-tree") || len(gitargs.Settings(c)) > 0 || slices.ContainsFunc(c.Args, facts.Word.Dynamic) {
		return "", false
	}
	dir := c.Dir
	for _, step := range globals.Values("-C") {
		dir = x.Paths.Abs(dir, step.Text)
	}
	_, isDir := x.Disk.Stat(dir)
	return x.Disk.Resolve(dir), isDir && !paths.HasMark(dir)
}

// reachesBeyondWorktree spots the discards that also move a shared branch or enter other repositories.
func reachesBeyondWorktree(c *facts.Command) bool {
	if gitHas(c, "checkout switch restore reset", "--recurse-submodules -B -C --force-create") {
		return true
	}
	if args, ok := gitSub(c, "reset"); ok {
		return len(args.Operands) > 0 && args.Operand(0) != "HEAD"
	}
	args, _ := gitSub(c, "clean")
	forces := 0
	for _, o := range args.Options {
		if args.Is(o, "-f --force") {
			forces++
		}
	}
	return forces > 1
}

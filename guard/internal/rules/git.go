package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// gitSub returns what follows c's subcommand, if that is one of those listed and is not asked for help.
func gitSub(c *facts.Command, subs string) (*facts.Arguments, bool) {
	if !wordlist.Has(subs, c.Subcommand) {
		return &noArguments, false
	}
	args := c.OfSubcommand()
	asksForHelp := func(o facts.Option) bool { return wordlist.Has("-h --help --version", o.Name) }
	return args, !slices.ContainsFunc(args.Options, asksForHelp)
}

var noArguments = facts.Arguments{DashDash: -1}

// gitHas matches a subcommand that is given one of the listed options.
func gitHas(c *facts.Command, sub, options string) bool {
	args, ok := gitSub(c, sub)
	return ok && args.Has(options)
}

// gitDoes matches a subcommand with an action of its own, such as "stash drop".
func gitDoes(c *facts.Command, sub, actions string) (*facts.Arguments, bool) {
	args, ok := gitSub(c, sub)
	return args, ok && args.StartsWith(actions)
}

// worthKeeping reports whether a discard of local changes matters. It does not
// in a scratch clone, nor, in worktree mode, in a linked worktree.
func worthKeeping(x *Context, c *facts.Command) bool {
	if c.InScratchRepository || c.Followed() && touchesOnlyOutput(x, c) {
		return false
	}
	if x.Disk == nil || c.Remote {
		return !c.Isolated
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

func losesNothing(x *Context, c *facts.Command) bool {
	return x.JudgesByLoss && (x.Loss.Of(c).IsNone() || x.SavesDiscards && x.Loss.Of(c).IsOnlyFiles())
}

// touchesOnlyOutput reports whether a clean, checkout or restore names only paths that a tool fills, or
// cleans only the ignored files of a directory.
func touchesOnlyOutput(x *Context, c *facts.Command) bool {
	args, ok := gitSub(c, "clean checkout restore")
	named := args.Operands[max(args.DashDash, 0):]
	return ok && len(named) > 0 && (c.Subcommand != "checkout" || args.DashDash >= 0 || !args.Has("-f --force")) &&
		!slices.ContainsFunc(named, func(o facts.Operand) bool {
			rel, _ := x.Paths.WorkspaceRel(x.Abs(c, o.Word))
			onlyIgnored := c.Subcommand == "clean" && args.Has("-X") && strings.Trim(rel, "*") != ""
			return !onlyIgnored && !paths.IsOutput(rel)
		})
}

// plainGitDir returns the directory in which git looks for its repository, if nothing else has a say.
func plainGitDir(x *Context, c *facts.Command) (string, bool) {
	for _, name := range facts.GitPlaceVariables {
		if _, set := c.Getenv(name); set || x.Getenv(name) != "" {
			return "", false
		}
	}
	globals := c.Global()
	if globals.Has("--git-dir --work-tree") || len(c.Settings) > 0 || slices.ContainsFunc(c.Args, facts.Word.Dynamic) {
		return "", false
	}
	dir := c.Dir
	for _, step := range globals.Values("-C") {
		dir = x.Paths.Abs(dir, step.Text)
	}
	return x.Disk.Resolve(dir), x.Disk.IsDir(dir) && !paths.HasMark(dir)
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
		if o.Is("-f --force") {
			forces++
		}
	}
	return forces > 1
}

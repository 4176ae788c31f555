package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	branchFolders = `origin upstream feature feat fix bugfix hotfix chore release dependabot renovate refactor
		wip topic spike bug backport upgrade`
	// libraryNames look like files, and end the names of branches.
	libraryNames  = "next.js nuxt.js vue.js node.js react.js three.js chart.js d3.js nest.js express.js"
	bareFileNames = "Makefile Dockerfile Gemfile README LICENSE"
)

// namesPath tells a path from a branch. With no disk to ask, it goes by the spelling.
func namesPath(x *Context, c *facts.Command, w facts.Word) bool {
	name := w.Text
	impossibleRef := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, ":") ||
		strings.HasSuffix(name, "/") || strings.HasSuffix(name, ".lock") ||
		paths.HasWildcard(name) || strings.Contains(name, "/.")
	listsFiles := w.Dynamic() && (strings.Contains(w.Raw, "--name-only") || strings.Contains(w.Raw, "ls-files"))
	if impossibleRef || listsFiles || w.FromItem() {
		return true
	}
	if x.Disk != nil && !c.Remote {
		return x.Disk.Exists(x.Abs(c, w))
	}
	top, _, _ := strings.Cut(name, "/")
	lastPart := name[strings.LastIndexAny(name, "/-")+1:]
	branchLike := wordlist.Has(branchFolders, top) || wordlist.Has(libraryNames, lastPart)
	fileLike := wordlist.Has(writtenByHand+" .txt .xml .mod .sum", path.Ext(name)) ||
		wordlist.Has(bareFileNames, path.Base(name))
	return fileLike && !branchLike
}

// settlesConflict spots --ours or --theirs on chosen files, both of whose sides stay in the index.
// Given a directory, they also reset its files that have no conflict.
func settlesConflict(x *Context, c *facts.Command, args *facts.Arguments) bool {
	return args.Has("--ours --theirs") && !args.Has("-s --source --pathspec-from-file") && len(args.Operands) > 0 &&
		!slices.ContainsFunc(args.Operands, func(w facts.Operand) bool { return namesDirectory(x, c, w.Word) })
}

// namesDirectory goes by the spelling where the disk does not know the path.
func namesDirectory(x *Context, c *facts.Command, w facts.Word) bool {
	if x.Disk != nil && !c.Remote {
		if exists, isDir := x.Disk.Stat(x.Abs(c, w)); exists {
			return isDir
		}
	}
	_, name := path.Split(w.Text)
	return !paths.HasMark(name) && strings.Trim(path.Ext(name), ".*") == "" && !wordlist.Has(bareFileNames, name)
}

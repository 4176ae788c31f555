package rules

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Target is what a recursive delete would take.
type Target uint8

// The targets.
const (
	// Disposable is temporary, a tool's cache, or allowed by the policy.
	Disposable Target = iota
	// RootOrHome is a root, home, a parent of home, or all that one of them holds.
	RootOrHome
	// EmptyVariable is harmful if a variable that the call did not set is empty.
	EmptyVariable
	// Dynamic is unknown, with no sign of harm.
	Dynamic
	// HomeCwd is inside a workspace that is home or a root.
	HomeCwd
	// CwdSelf is the workspace, or all that it holds.
	CwdSelf
	OutsideCwd
	InsideCwd
)

// generatedDirs names directories that tools make again by themselves.
const generatedDirs = `node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .venv venv .next
	.nuxt .turbo .gradle .cache cache dist build target coverage tmp`

// DeleteTarget classifies an operand of a recursive delete.
func (x *Context) DeleteTarget(c *facts.Command, w facts.Word) Target {
	if w.Text == "" || c.Isolated {
		return Disposable
	}
	abs := x.Abs(c, w)
	if paths.HasMark(abs) {
		return x.unresolvedTarget(c, w, abs)
	}
	target := x.resolvedTarget(abs, w.Glob)
	if c.Remote {
		return remoteTarget(target, w, abs)
	}
	if target == OutsideCwd && c.Followed() && x.isScriptsOwn(abs) {
		target = Disposable
	}
	if x.Disk != nil && (target == InsideCwd || target == Disposable) {
		return x.linkedTarget(target, w, abs)
	}
	return target
}

func (x *Context) resolvedTarget(abs string, glob bool) Target {
	whole := abs
	if glob {
		whole = WithoutWildcards(abs)
	}
	class := x.Paths.Class(whole)
	switch {
	case class == paths.Root || class == paths.Home || x.Paths.Within(whole, x.Paths.Home):
		return RootOrHome
	case class == paths.Temp || x.deleteAllowed(whole) || x.isToolCache(whole):
		return Disposable
	case class == paths.Workspace && whole != abs && !x.Paths.Equal(whole, x.Paths.Workspace):
		return InsideCwd
	case class == paths.Workspace:
		return CwdSelf
	case class != paths.Inside:
		return OutsideCwd
	case !x.Paths.WorkspaceIsBroad():
		return InsideCwd
	}
	if rel, ok := x.Paths.TempRel(whole); ok && rel != "" {
		return Disposable
	}
	return HomeCwd
}

// WithoutWildcards drops the last elements of a pattern while they match
// everything, because "dir/*" loses as much as "dir".
func WithoutWildcards(abs string) string {
	for {
		dir, base := path.Split(abs)
		if base == "" || strings.Trim(base, "*") != "" && !wordlist.Has(".* *.* .[!.]* .[^.]* .??* ..?* ?*", base) {
			return abs
		}
		if abs = dir; !paths.IsRoot(abs) {
			abs = strings.TrimSuffix(abs, "/")
		}
	}
}

// IsDisposable reports whether a resolved path is temporary, a tool's cache, or one that the policy lets go.
func (x *Context) IsDisposable(abs string) bool { return x.resolvedTarget(abs, false) == Disposable }

// remoteTarget knows no workspace: a relative path is taken on trust, and so is a build product.
func remoteTarget(target Target, w facts.Word, abs string) Target {
	switch {
	case target == RootOrHome || target == Disposable:
		return target
	case wordlist.Has(generatedDirs, paths.Base(WithoutWildcards(abs))) || strings.HasPrefix(abs, "/var/cache/"):
		return Disposable
	case paths.IsAbs(w.Text) || target != InsideCwd && target != HomeCwd:
		return OutsideCwd
	}
	return InsideCwd
}

// linkedTarget follows symbolic links. A link that is named itself is only unlinked.
func (x *Context) linkedTarget(target Target, w facts.Word, abs string) Target {
	resolved := path.Join(x.Disk.Resolve(path.Dir(abs)), path.Base(abs))
	if strings.HasSuffix(w.Text, "/") || strings.HasSuffix(w.Text, "/.") {
		resolved = x.Disk.Resolve(abs)
	}
	if resolved == abs {
		return target
	}
	if rel, ok := x.Paths.Rel(x.Disk.Resolve(x.Paths.Workspace), resolved); ok {
		resolved = path.Join(x.Paths.Workspace, rel)
	}
	return x.resolvedTarget(resolved, w.Glob)
}

func (x *Context) unresolvedTarget(c *facts.Command, w facts.Word, abs string) Target {
	if x.harmfulIfEmpty(c, w) {
		return EmptyVariable
	}
	// A script is stopped only for harm that resolves.
	if c.Followed() && paths.IndexMark(abs) == 1 {
		return Dynamic
	}
	known := abs[:strings.LastIndexByte(abs[:paths.IndexMark(abs)], '/')+1]
	if known == "/" && !strings.HasPrefix(w.Text, "/") {
		// Either the word or the directory is unknown from its start.
		if paths.IndexMark(w.Text) == 0 || wordlist.Has(generatedDirs, paths.Base(w.Text)) {
			return Dynamic
		}
		return OutsideCwd
	}
	// The unknown part is at best one name below what is known.
	switch target := x.resolvedTarget(known+"x", false); {
	case target == InsideCwd || target == Disposable || c.Remote:
		return Dynamic
	case target == HomeCwd:
		return HomeCwd
	}
	return OutsideCwd
}

func (x *Context) harmfulIfEmpty(c *facts.Command, w facts.Word) bool {
	emptied := strings.ReplaceAll(w.Text, paths.Variable, "")
	// A command that fails prints nothing, but "$(cmd)/name" is too common to stop.
	if rest, ok := strings.CutPrefix(w.Text, paths.Output); ok && strings.Trim(rest, "/*") == "" {
		emptied = rest
	}
	if emptied == w.Text || emptied == "" {
		return false
	}
	abs := x.Paths.Abs(c.Dir, emptied)
	if _, temp := x.Paths.TempRel(abs); paths.HasMark(abs) || temp && !x.Paths.Within(x.Paths.Workspace, abs) {
		return false
	}
	target := x.resolvedTarget(abs, w.Glob)
	return target != InsideCwd && target != Disposable
}

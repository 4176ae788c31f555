package clearing

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// A write to a file with one of databaseExtensions is not routine: it is not an edit of source, and
// Git seldom has a copy.
const databaseExtensions = ".db .sqlite .sqlite3 .duckdb .rdb .dump"

// operand proves one access to a path as it was typed.
func (p *proof) operand(text string, access facts.Access) bool {
	isStream := (access == facts.Write || access == facts.Append) && wordlist.Has("/dev/stdout /dev/stderr", text)
	if text == "/dev/null" || isStream {
		return access != facts.WriteInto && access != facts.MakeDir && access != facts.Move
	}
	// A command that names the guard's policy is never routine, even if it only reads.
	abs := p.x.Paths.Abs(p.dir, text)
	return plainSpelling(text) && !protect.InPolicyDir(p.x, abs) && p.allows(abs, access) &&
		(p.otherDir == "" || p.allows(p.x.Paths.Abs(p.otherDir, text), access))
}

// changesFiles counts a build or a test as a change.
func changesFiles(access facts.Access) bool {
	switch access {
	case facts.Enter, facts.List, facts.Query, facts.Read, facts.Search:
		return false
	default:
		return true
	}
}

// plainSpelling rules out the paths that a shell, a program or a link could make
// lead somewhere else than they seem to.
func plainSpelling(text string) bool {
	if text == "" || strings.Contains(text, "://") || strings.ContainsAny(text, "\x00\n\r") {
		return false
	}
	if isShare := strings.HasPrefix(strings.ReplaceAll(text, `\`, "/"), "//"); isShare && !strings.Contains(text, ":") {
		// On Windows "//tmp/x" is on another machine.
		return false
	}
	if text[0] == '=' || text[0] == '~' && !strings.HasPrefix(text, "~/") {
		return false
	}
	if strings.ContainsAny(text, "{(") && wordlist.AnyWithin(".. {/ ,/ (/ |/", text) {
		return false
	}
	descended := false
	for name := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '/' || c == '\\' }) {
		// ".*" matches "..".
		if name == ".." && descended || len(name) > 1 && name[0] == '.' && paths.HasWildcard(name) {
			return false
		}
		descended = descended || name != "." && name != ".."
	}
	return true
}

// allows proves one access to a resolved path, and to the file that it links to.
func (p *proof) allows(abs string, access facts.Access) bool {
	if !p.allowsAsSpelled(abs, access) {
		return false
	}
	target, differs := protect.Linked(p.x, abs)
	return !differs || p.allowsAsSpelled(target, access)
}

func (p *proof) allowsAsSpelled(abs string, access facts.Access) bool {
	if paths.HasMark(abs) || p.readOnly && changesFiles(access) {
		return false
	}
	if p.allowsInProject(abs, access) {
		return true
	}
	if own := p.pathInWorkspace(abs); own != "" {
		// What the user has said of the workspace's files holds for those of its other work trees.
		return !p.isGuarded(abs, access) && p.allowsInProject(own, access)
	}
	_, inside := p.x.Paths.WorkspaceRel(abs)
	return (!inside || p.x.Paths.WorkspaceIsBroad()) && p.allowsOutside(abs, access)
}

// isGuarded reports whether the policy, or one of the user's permission rules, guards a path.
func (p *proof) isGuarded(abs string, access facts.Access) bool {
	return p.isReservedPath(abs, access) || protect.MayBeSecret(p.x, abs) ||
		access == facts.Search && p.holdsDenyPath(abs)
}

func (p *proof) allowsInProject(abs string, access facts.Access) bool {
	rel, inside := p.x.Paths.WorkspaceRel(abs)
	return inside && p.isProjectFile(strings.TrimSuffix(abs[:len(abs)-len(rel)], "/"), abs, access) &&
		!p.isGuarded(abs, access) && p.allowsRelative(strings.ToLower(rel), access)
}

// allowsRelative judges a path by its name, in lower case, from the root of its workspace.
func (p *proof) allowsRelative(rel string, access facts.Access) bool {
	switch access {
	case facts.Enter, facts.List:
		return true
	case facts.Query, facts.Read, facts.Search:
		return !suggestsSecret(rel)
	case facts.Touch, facts.Append, facts.Write, facts.Move:
		if p.current != nil && p.current.Program == "go" && !p.redirecting {
			// The same build has no extension on other systems.
			rel = strings.TrimSuffix(rel, ".exe")
		}
		return rel != "" && !runsByItself(rel) && !suggestsSecret(rel) &&
			!wordlist.Has(databaseExtensions, path.Ext(rel)) && (!p.isPattern(rel) || writesSources(rel))
	case facts.MakeDir, facts.WriteInto:
		return rel == "" || !runsByItself(rel) && !p.isPattern(rel)
	case facts.Build, facts.Reformat:
		return !strings.Contains("/"+rel+"/", "/.git/") &&
			!wordlist.AnyWithin("node_modules/ .claude .interlock .cc-safety-net", rel)
	default:
		return false
	}
}

// isPattern reports whether the shell expands a path. Brackets count only where they are not quoted,
// because "app/[id].ts" is also a common name for a file.
func (p *proof) isPattern(path string) bool {
	return p.hasBracketGlob || strings.ContainsAny(path, "*?")
}

// writesSources reports whether a pattern can only match plain source files.
// Tools keep the scripts that configure them at a project's top.
func writesSources(pattern string) bool {
	dir, name := path.Split(pattern)
	if paths.HasWildcard(dir) || strings.Contains(name, "[") {
		return false
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	inSourceDir := wordlist.Has("src lib app test tests internal docs", strings.SplitN(dir, "/", 2)[0])
	return wordlist.Has("java c h cc cpp hpp css scss html tsx jsx", extension) ||
		inSourceDir && wordlist.Has("go ts js rs md", extension)
}

// isProjectFile reports whether a path below root can be taken for a project's. Home and
// its parents hold all of the user's files, so there only reads of plain content count.
func (p *proof) isProjectFile(root, abs string, access facts.Access) bool {
	r := p.x.Paths
	homeRel, inHome := r.HomeRel(abs)
	if root != "" && !r.Within(root, r.Home) && r.Class(root) != paths.Home && !paths.IsRoot(root+"/") {
		return true
	}
	searchesHome := homeRel == "" && access != facts.List && access != facts.Enter
	mayBeSettings := strings.HasPrefix(homeRel, ".") || paths.HasWildcard(homeRel) ||
		strings.HasPrefix(homeRel, "Library") || strings.HasPrefix(homeRel, "AppData")
	return inHome && !changesFiles(access) && !searchesHome && !mayBeSettings
}

// holdsDenyPath ignores letter case, as some file systems do.
func (p *proof) holdsDenyPath(abs string) bool {
	searched := strings.ToLower(literalPrefix(abs))
	return slices.ContainsFunc(p.x.SecretDenyPaths(), func(entry string) bool {
		p.x.Paths.Work.Spend(len(entry))
		return strings.HasPrefix(strings.ToLower(entry), searched)
	})
}

func (p *proof) isReservedPath(abs string, access facts.Access) bool {
	return slices.ContainsFunc(p.reserved, func(r reservation) bool {
		// A rule against reading a file also keeps it from being edited.
		applies := r.covers(readTools) || changesFiles(access) && r.covers(editTools)
		wide := access == facts.Search || paths.HasWildcard(abs)
		return applies && r.namesPath(abs, wide, p.x.Paths.Home)
	})
}

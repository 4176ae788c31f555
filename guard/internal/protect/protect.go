// Package protect guards files rather than commands: the policy, Git's metadata,
// secrets, and the files that make a change outlast the session.
package protect

import (
	"iter"
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Linked returns where a path leads, spelled from the workspace or home as the
// client named them, and whether that is somewhere else.
func Linked(x *rules.Context, abs string) (string, bool) {
	if x.Disk == nil || paths.HasMark(abs) {
		return abs, false
	}
	resolved := x.Disk.Resolve(abs)
	if resolved == abs {
		return abs, false
	}
	for _, root := range [...]string{x.Paths.Workspace, x.Paths.Home} {
		if rel, ok := x.Paths.Rel(x.Disk.Resolve(root), resolved); ok {
			resolved = path.Join(root, rel)
			break
		}
	}
	return resolved, resolved != abs
}

// underAny is paths.Under for a list that is separated by white space.
func underAny(dirs, p string) bool {
	for dir := range strings.FieldsSeq(dirs) {
		if paths.Under(dir, p) {
			return true
		}
	}
	return false
}

// tokens splits text whose structure is unknown into what could be paths.
func tokens(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(c rune) bool {
		return c == ' ' || c == '\t' || c == '\n' || c == '\r' || strings.ContainsRune("\"'`;|&<>(),=\\", c)
	})
}

// hasIdentifier reports whether code has a name that contains one of the listed parts.
func hasIdentifier(code, parts string) bool {
	if len(code) >= wordlist.LongText {
		return wordlist.Search(code, strings.Fields(parts), true)
	}
	return wordlist.AnyWithin(parts, strings.ToLower(code))
}

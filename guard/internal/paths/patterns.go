package paths

import (
	"path"
	"strings"
)

// Wildcards are the characters that make a word a pattern to the shell.
const Wildcards = "*?["

// HasWildcard reports whether text, taken as a pattern, may match more than itself.
func HasWildcard(text string) bool { return strings.ContainsAny(text, Wildcards) }

// Match is path.Match for a shell's pattern, which may spell "[^" as "[!". A broken pattern matches nothing.
func Match(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return ok
}

// Expands reports whether a shell expands a pattern to a name. Unlike in Match, no wildcard stands for a leading dot.
func Expands(pattern, name string) bool {
	return (!strings.HasPrefix(name, ".") || strings.HasPrefix(pattern, ".")) && Match(pattern, name)
}

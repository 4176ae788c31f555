package paths

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/shellpattern"
)

// Wildcards are the characters that make a word a pattern to the shell.
const Wildcards = "*?["

// HasWildcard reports whether text, taken as a pattern, may match more than itself.
//
//go:noinline
func HasWildcard(text string) bool { return strings.ContainsAny(text, Wildcards) }

// Match is path.Match for a shell's pattern. A broken pattern matches nothing.
func Match(pattern, name string) bool { return shellpattern.Match(pattern, name) }

// Expands reports whether a shell expands a pattern to a name. Unlike in Match, no wildcard stands for a leading dot.
//
//go:noinline
func Expands(pattern, name string) bool {
	return (!strings.HasPrefix(name, ".") || strings.HasPrefix(pattern, ".")) && Match(pattern, name)
}

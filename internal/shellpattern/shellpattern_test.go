package shellpattern

import "testing"

func TestMatchReadsBracketsAsAShellDoes(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{pattern: "[!a]", matches: "b", misses: "a"},
		{pattern: "[^a]", matches: "!", misses: "a"},
		{pattern: "[a!]", matches: "!", misses: "b"},
		{pattern: "[]a]", matches: "]", misses: "b"},
		{pattern: "[!]a]", matches: "b", misses: "]"},
		{pattern: "[-a]", matches: "-", misses: "b"},
		{pattern: "[a-]", matches: "-", misses: "b"},
		{pattern: "[a-c-e]", matches: "-", misses: "d"},
		{pattern: "[a-cx-z]", matches: "y", misses: "-"},
		{pattern: "[[:digit:]-z]", matches: "-", misses: "a"},
		{pattern: "[[:upper:][:digit:]]x", matches: "7x", misses: "ax"},
		{pattern: "[![:space:]]", matches: "a", misses: "\t"},
		{pattern: "[[:punct:]]", matches: "_", misses: "a"},
		{pattern: "[[=a=][.-.]]", matches: "-", misses: "="},
		{pattern: "[[]!a]", matches: "[!a]", misses: "b"},
		{pattern: `\[!a]`, matches: "[!a]", misses: "[^a]"},
		{pattern: "[a]-[b]", matches: "a-b", misses: "ab"},
	} {
		if !Match(c.pattern, c.matches) || Match(c.pattern, c.misses) {
			t.Errorf("%s should match %q, and not %q", c.pattern, c.matches, c.misses)
		}
	}
	for _, broken := range []string{"[", "[!", "[a", "[[:", "[[:alpha:]", "[[:none:]]", `[a\`} {
		if Match(broken, "a") {
			t.Errorf("%s matches", broken)
		}
	}
}

package wordlist

import (
	"slices"
	"strings"
	"testing"
)

// The quick searches must give the answers of the plain ones.
func FuzzSearches(f *testing.F) {
	for _, text := range []string{"rm", "r", "git", "a Open(", "ope", "xopen", "rm git", "O", "@`", "read\tx"} {
		f.Add("rm git\topen\n read o( ``", text)
		f.Add("rm o", text)
	}
	f.Fuzz(func(t *testing.T, list, text string) {
		if strings.ContainsFunc(list+text, func(c rune) bool { return c > '~' }) {
			t.Skip()
		}
		if text != "" && hasByBytes(list, text) != Has(list, text) {
			t.Errorf("hasByBytes(%q, %q) differs from Has", list, text)
		}
		parts := strings.Fields(strings.ToLower(list))
		for anyCase, searched := range map[bool]string{false: text, true: strings.ToLower(text)} {
			want := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(searched, part) })
			if Search(text, parts, anyCase) != want {
				t.Errorf("Search(%q, %q, %t) is not %t", text, parts, anyCase, want)
			}
		}
	})
}

func TestMatchEach(t *testing.T) {
	for _, c := range []struct {
		patterns, words string
		want            bool
	}{
		{"a b", "a b", true},
		{"a b", "a b c", false},
		{"a ** c", "a c", true},
		{"a ** c", "a c b c", true},
		{"a ** c", "a c b", false},
		{"a **", "a", true},
		{"a ** **", "a", false},
		{"a b*", "a b c", false},
		{"** b*", "a bc", true},
	} {
		if got := MatchEach(strings.Fields(c.patterns), strings.Fields(c.words), "**", Match); got != c.want {
			t.Errorf("MatchEach(%q, %q) = %t", c.patterns, c.words, got)
		}
	}
}

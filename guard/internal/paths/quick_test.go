package paths

import (
	"path"
	"strings"
	"testing"
)

// The quick ways must give the answers of the plain ones.
func FuzzQuickWays(f *testing.F) {
	for _, p := range []string{
		"/", "/a", "/a/", "/a//b", "/a/./b", "/a/../b", "/a/.", "/a/..", "/.a/b.", "/./", `a\b\`, "//",
		"/12345678\x04", "\x00\x00\x00\x00\x00\x00\x00\x00\x01", "éééééé\x05\x02é",
	} {
		f.Add(p)
	}
	f.Fuzz(func(t *testing.T, p string) {
		if p != "" && isClean(p) && path.Clean(p) != p {
			t.Errorf("%q is not clean", p)
		}
		if want := strings.IndexAny(p, Variable+Output+Item+Fetched); IndexMark(p) != want {
			t.Errorf("the first mark of %q is at %d", p, want)
		}
		if trimmed := strings.TrimRight(p, `/\`); Base(p) != trimmed[strings.LastIndexAny(trimmed, `/\`)+1:] {
			t.Errorf("the base of %q is not %q", p, Base(p))
		}
	})
}

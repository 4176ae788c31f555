package loss

import (
	"runtime"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/internal/generated"
)

// ListGenerated lists the files that a command deletes with a resolved path, from the root of their repository.
// It reports false unless the path and each of them is generated, and Git tracks none.
func (f *Finder) ListGenerated(c *facts.Command, abs string) ([]string, bool) {
	if runtime.GOARCH == "wasm" {
		return nil, false
	}
	earlier, ok := f.before(c)
	// What is moved there first is not on the disk yet.
	moves := func(e *facts.Command) bool { return e.HasEffect(facts.Move) || e.Unaccounted || e.Program == "git" }
	if !ok || f.Pending.HasUnknownEffects || len(f.Pending.Written) > 0 || slices.ContainsFunc(earlier, moves) {
		return nil, false
	}
	abs = f.Disk.Resolve(abs)
	repository, found := f.Disk.Repository(abs)
	relative, inside := f.Paths.Rel(repository.Root, abs)
	if !found || !inside || relative == "" {
		return nil, false
	}
	list := func(options ...string) []string {
		// Where the file system ignores letter case, "DIST" deletes "dist".
		args := slices.Concat([]string{"ls-files", "-z"}, options, []string{"--", ":(literal,icase)" + relative})
		output, err := f.Git(repository.Root, args...)
		ok = ok && err == nil
		return strings.FieldsFunc(string(output), func(c rune) bool { return c == 0 })
	}
	if !generated.Is(relative, generated.Unknown) && !generated.Is(relative+"/", generated.Unknown) ||
		len(list("--cached")) > 0 {
		return nil, false
	}
	holdsWork := func(files []string, status generated.Status) bool {
		// Git lists a repository inside this one as a directory.
		return slices.ContainsFunc(files, func(file string) bool {
			return strings.HasSuffix(file, "/") || !generated.Is(file, status)
		})
	}
	if holdsWork(list("--others", "--exclude-standard"), generated.NotIgnored) {
		return nil, false
	}
	files := list("--others")
	return files, ok && !holdsWork(files, generated.Ignored)
}

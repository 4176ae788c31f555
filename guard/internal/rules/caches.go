package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// aptLists is emptied as the last step of an install, and `apt update` fills it again.
const aptLists = "/var/lib/apt/lists"

// cachingTools keep only what they can download or build again. They are listed
// by name, because ~/.cache also holds logins, models and virtual environments.
const cachingTools = `pip uv yarn pnpm node-gyp typescript cypress ms-playwright puppeteer go-build
	golangci-lint gopls pre-commit composer ccache sccache homebrew cocoapods`

var (
	cacheRoots = []string{".cache", "Library/Caches"}
	// ~/.m2/repository is not one: it also holds what `mvn install` put there.
	homeCaches = []string{
		".npm/_cacache",
		".npm/_npx",
		".gradle/caches",
		".cargo/registry",
		"Library/Developer/Xcode/DerivedData",
	}
)

// isToolCache reports whether a path lies in a cache that its tool fills again by itself.
func (x *Context) isToolCache(abs string) bool {
	rel, inHome := x.Paths.HomeRel(abs)
	if !inHome {
		return x.Paths.Within(aptLists, abs)
	}
	// A project that is kept in a cache is still a project.
	_, inProject := x.Paths.WorkspaceRel(abs)
	if inProject && !x.Paths.WorkspaceIsBroad() || x.Paths.Within(abs, x.Paths.Workspace) {
		return false
	}
	for _, root := range cacheRoots {
		if below, ok := x.Paths.Rel(root, rel); ok {
			tool, _, _ := strings.Cut(below, "/")
			return wordlist.Has(cachingTools, strings.ToLower(tool))
		}
	}
	return slices.ContainsFunc(homeCaches, func(cache string) bool { return x.Paths.Within(cache, rel) })
}

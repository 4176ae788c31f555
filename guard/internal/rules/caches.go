package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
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

// isScriptsOwn reports whether a path outside the project is one that its scripts fill themselves:
// one tool's directory in a cache, or a build directory beside the project.
func (x *Context) isScriptsOwn(abs string) bool {
	abs = WithoutWildcards(abs)
	if x.Paths.Within(abs, x.Paths.Workspace) || paths.HasWildcard(abs) {
		return false
	}
	if rel, inHome := x.Paths.HomeRel(abs); inHome {
		for _, root := range cacheRoots {
			// Models are slow to fetch again, and a login is kept with them.
			if below, ok := x.Paths.Rel(root, rel); ok {
				return below != "" && !strings.HasPrefix(below, "huggingface")
			}
		}
	}
	parent := path.Dir(abs)
	return x.Paths.Equal(parent, path.Dir(x.Paths.Workspace)) && x.Paths.Class(parent) == paths.Outside &&
		wordlist.Has("build dist target node_modules coverage", path.Base(abs))
}

// Package generated knows by name the files that tools make again, and whose loss is therefore none.
package generated

import (
	"path"
	"slices"
	"strings"
)

var (
	// toolDirs hold nothing but dependencies and caches.
	toolDirs = strings.Fields(`node_modules bower_components .pnpm-store .npm __pycache__ .pytest_cache .mypy_cache
		.ruff_cache .hypothesis .tox .nox .venv venv site-packages .eggs .ipynb_checkpoints .next .nuxt .svelte-kit
		.astro .angular .docusaurus .turbo .parcel-cache .vite .nyc_output .sass-cache .gradle .dart_tool .stack-work
		.zig-cache .ccls-cache .terraform .terragrunt-cache .direnv deriveddata cmakefiles`)
	toolFiles      = strings.Fields(`.ds_store thumbs.db .eslintcache .coverage .phpunit.result.cache`)
	toolExtensions = strings.Fields(`.pyc .pyo .tsbuildinfo .egg-info`)

	// These may be a person's work too, so they count only where Git ignores them.
	outputDirs = strings.Fields(`build _build .build dist dist-newstyle out .output target bin obj coverage htmlcov
		_site vendor deps pods generated __generated__ .cache cache logs test-results playwright-report
		storybook-static cmake-build-debug cmake-build-release`)
	outputFiles      = strings.Fields(`a.out coverage.out coverage.xml lcov.info junit.xml next-env.d.ts`)
	outputExtensions = strings.Fields(`.log .o .a .so .dylib .dll .exe .class .map .pid .test`)
)

// Is reports whether a path is generated, or lies in a directory that is. The path counts from the
// root of its project, with slashes. ignored says that Git ignores it, or that there is no repository.
func Is(relative string, ignored bool) bool {
	names := strings.Split(strings.ToLower(strings.TrimSuffix(relative, "/")), "/")
	last := names[len(names)-1]
	if strings.HasPrefix(last, ".env") && !strings.HasSuffix(relative, "/") {
		// A file such as .env.test holds settings, wherever it lies.
		return false
	}
	if slices.Contains(toolFiles, last) ||
		ignored && (slices.Contains(outputFiles, last) || slices.Contains(outputExtensions, path.Ext(last))) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(toolDirs, name) || slices.Contains(toolExtensions, path.Ext(name)) ||
			ignored && slices.Contains(outputDirs, name)
	})
}

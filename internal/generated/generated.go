// Package generated recognises by name the files that tools make again, so that deleting them loses nothing.
package generated

import (
	"path"
	"slices"
	"strings"
)

var (
	// toolDirs hold nothing but dependencies and caches.
	toolDirs = strings.Fields(`node_modules bower_components .pnpm-store .npm __pycache__ .pytest_cache .mypy_cache
		.ruff_cache .hypothesis .tox .nox .venv site-packages .eggs .ipynb_checkpoints .next .nuxt .svelte-kit
		.astro .angular .docusaurus .turbo .parcel-cache .vite .nyc_output .sass-cache .gradle .dart_tool .stack-work
		.zig-cache .ccls-cache .terraform .terragrunt-cache .direnv .nx .swc .expo .serverless .cxx cdk.out
		elm-stuff deriveddata cmakefiles`)
	toolFiles      = strings.Fields(`.ds_store thumbs.db .eslintcache .coverage .phpunit.result.cache`)
	toolExtensions = strings.Fields(`.pyc .pyo .tsbuildinfo .egg-info`)

	// These may be a person's work too. They do not count where Git is known not to ignore them.
	outputDirs = strings.Fields(`build _build .build dist dist-newstyle .output target obj coverage htmlcov _site venv
		__generated__ .cache playwright-report storybook-static cmake-build-debug cmake-build-release`)
	outputFiles      = strings.Fields(`a.out coverage.out coverage.xml lcov.info junit.xml next-env.d.ts`)
	outputExtensions = strings.Fields(`.log .o .a .so .dylib .dll .exe .class .map .pid .test`)

	// These are a person's work as often as not, so they count only where Git ignores the whole directory.
	doubtfulDirs = strings.Fields(`out bin vendor deps pods generated cache logs tmp temp test-results`)
)

// Status is what Git says of a path. The later, the likelier it is to be generated.
type Status uint8

// The statuses.
const (
	NotIgnored Status = iota
	// Unknown is also a path in no repository.
	Unknown
	Ignored
)

// Is reports whether a path is generated, or lies in a directory that is. The path counts from the
// root of its project, with slashes, and that of a directory ends in one.
func Is(relative string, status Status) bool {
	dirs, file := path.Split(strings.ToLower(relative))
	if strings.HasPrefix(file, ".env") {
		// A file such as .env.test holds settings, wherever it lies.
		return false
	}
	if slices.Contains(toolFiles, file) || slices.Contains(toolExtensions, path.Ext(file)) ||
		status >= Unknown && (slices.Contains(outputFiles, file) || slices.Contains(outputExtensions, path.Ext(file))) {
		return true
	}
	if status == Ignored && file == "" && slices.Contains(doubtfulDirs, path.Base(dirs)) {
		return true
	}
	return slices.ContainsFunc(strings.Split(dirs, "/"), func(dir string) bool {
		return slices.Contains(toolDirs, dir) || slices.Contains(toolExtensions, path.Ext(dir)) ||
			status >= Unknown && slices.Contains(outputDirs, dir)
	})
}

package clearing

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// runsByItself reports whether a file, named in lower case from the root of its
// workspace, is one that a tool runs or obeys without being told to: a manifest,
// a build file, a hook, an agent's instructions.
func runsByItself(relative string) bool {
	for name := range strings.SplitSeq(relative, "/") {
		isToolsDotfile := strings.HasPrefix(name, ".") && !wordlist.Has(harmlessDotfiles, name)
		if isToolsDotfile || wordlist.Has(toolDirectories, name) || isMisleadingName(name) {
			return true
		}
	}
	dir, name := path.Split(relative)
	if strings.HasPrefix(dir, "vendor/") || strings.HasPrefix(dir, "hooks/") {
		return true
	}
	isRubyStub := path.Base(dir) == "bin" && wordlist.Has("rspec rubocop standardrb rake rails", name)
	isPipList := path.Ext(name) == ".txt" && wordlist.AnyWithin("requirements constraints", relative)
	return isRubyStub || isPipList || isBuildFile(name)
}

// isMisleadingName spots a name that a glob could make an option of, or that Windows may take for another.
func isMisleadingName(name string) bool {
	return strings.HasPrefix(name, "-") || strings.HasSuffix(name, ".") || strings.ContainsAny(name, "~:") ||
		!isPrintableASCII(name)
}

func isBuildFile(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return wordlist.Has(selfRunningNames, name) || wordlist.Has(selfRunningExtensions, extension) ||
		wordlist.Has(selfRunningStems, stem) && !wordlist.Has(plainSource, extension) ||
		wordlist.AnyWithin(".config. .conf. .gradle. .workspace. -lock.", name) ||
		strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "docker-compose")
}

func isPrintableASCII(name string) bool {
	for i := range len(name) {
		if name[i] < ' ' || name[i] > '~' {
			return false
		}
	}
	return true
}

const (
	harmlessDotfiles = `.gitignore .gitkeep .keep .dockerignore .editorconfig .prettierignore .eslintignore
		.env.example .env.sample .env.template`
	toolDirectories = "node_modules venv site-packages __pycache__ gradle buildsrc build-logic githooks git-hooks ci"

	// A file named HEAD makes its directory a candidate for a bare repository.
	selfRunningNames = `head package.json npm-shrinkwrap.json pnpm-workspace.yaml deno.json deno.jsonc turbo.json
		nx.json project.json lerna.json biome.json go.mod go.sum go.work build.rs setup.py conftest.py noxfile.py
		manage.py sitecustomize.py usercustomize.py fabfile.py dodo.py pytest.py unittest.py pip.py mypy.py
		pylintrc composer.json artisan phpunit.xml phpunit.xml.dist pom.xml build.xml cmakelists.txt
		cmakepresets.json cmakeuserpresets.json meson.build configure configure.ac build.zig package.swift mix.exs
		pubspec.yaml global.json gradlew mvnw gradle.properties environment.yml build.bazel workspace module.bazel
		rust-toolchain claude.md claude.local.md agents.md agents.override.md gemini.md skill.md opencode.json
		opencode.jsonc mcp.json lefthook.yml lefthook.yaml compose.yml compose.yaml azure-pipelines.yml
		bitbucket-pipelines.yml cloudbuild.yaml buildspec.yml appveyor.yml vercel.json renovate.json
		devcontainer.json gulpfile.js gulpfile.ts gruntfile.js magefile.go config.ru`
	selfRunningStems = `makefile gnumakefile justfile taskfile rakefile gemfile pipfile podfile brewfile procfile
		vagrantfile jenkinsfile dockerfile containerfile earthfile tiltfile guardfile sconstruct`
	plainSource           = "go rs md"
	selfRunningExtensions = `mk mak just toml ini cfg lock lockb pth gemspec rake gradle sbt cmake ninja bzl bazel
		nix gyp csproj fsproj vbproj vcxproj props targets sln slnx rsp config neon dockerfile code-workspace sh
		bash zsh fish ps1 psm1 bat cmd exe dll so`
)

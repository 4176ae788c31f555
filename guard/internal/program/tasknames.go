package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	routineVerbs = `test tests unittest unittests doctest doctests build compile assemble lint linter linters check
		checks
		typecheck typechecks typing tsc tsgo fmt format vet clippy verify validate analyze analyse coverage cover bench
		benchmark benchmarks spec specs spellcheck eslint prettier stylelint biome oxlint oxfmt knip markdownlint cspell
		jest vitest mocha pytest mypy pyright ruff flake8 pylint black isort rubocop rspec detekt ktlint checkstyle
		spotless spotbugs pmd jacoco classes gofmt gofumpt golangci staticcheck govulncheck vulncheck rustfmt nextest
		shellcheck actionlint yamllint swiftlint phpunit phpstan psalm phpcs pint pest shfmt hadolint`
	routineNouns = `all unit integration e2e smoke functional acceptance regression component components snapshot
		snapshots fix write type types style styles imports deps licenses ci cov race short fast quick slow full strict
		static verbose quiet silent parallel changed staged affected only local report diff debug dev js ts css scss
		html md markdown json yaml shell go gomod cs py python rust ruby php swift cpp java jvm kotlin android wasm esm
		cjs
		node browser linux windows darwin macos main docs doc lib libs src code app apps web ui cli sdk client server
		frontend backend api core common shared utils package packages pkg workspace workspaces module modules example
		examples extension storybook desktop once dashboard site website webview mobile admin worker workers
		plugin plugins contract contracts a11y links spelling openapi proto sql toml sh tsx vue svelte bundle size
		unused circular boundary boundaries architecture`
	// routineNames are routine only as they stand. None may be the name of a program that runs others, since a package
	// manager runs the program if there is no such script.
	routineNames = `all help fix precommit test:run run-tests run_tests build:prod build:production build-prod cs-fix
		cs:fix`
)

// isRoutineTask reports whether a task's name, such as "test:unit" or
// "compileDebugKotlin", says that it builds, tests or lints. One word must say
// so, and every word must be known: "build-and-deploy" is not routine.
func isRoutineTask(name string) bool {
	if wordlist.Has(routineNames, name) {
		return true
	}
	hasVerb := false
	for name != "" {
		end := 1
		for end < len(name) && strings.IndexByte(":-_.", name[end]) < 0 && (name[end] < 'A' || name[end] > 'Z') {
			end++
		}
		word := strings.ToLower(name[:end])
		name = strings.TrimLeft(name[end:], ":-_.")
		switch {
		case wordlist.Has(routineVerbs, word):
			hasVerb = true
		case !wordlist.Has(routineNouns, word):
			return false
		}
	}
	return hasVerb
}

// areRoutineTasks takes names with commas between them.
func areRoutineTasks(list string) bool { return allItems(list, ",", isRoutineTask) }

package program

import (
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// printsHelp lists the programs that, given only --help or --version, print that or refuse the option. A program
// need not have a row to be here. For an agent, nothing else is ever routine.
const printsHelp = `claude codex gemini opencode interlock git gh docker docker-compose kubectl helm kustomize kind
	minikube terraform pulumi aws az gcloud ansible ansible-playbook curl wget rsync psql pg_dump sqlite3
	redis-cli mongosh node npm npx pnpm yarn bun deno corepack python pip uv uvx pipx poetry pdm hatch pipenv conda
	go gofmt gopls cargo rustc rustup rustfmt java javac mvn gradle dotnet ruby gem bundle rake php composer swift
	dart flutter elixir zig cc gcc g++ clang clang++ cmake ctest meson ninja make just task mise protoc buf
	goreleaser ls cat cp mv rm mkdir head tail wc sort uniq cut tr grep rg fd find xargs sed awk jq yq diff patch tar
	gzip tree bat stat du date timeout pandoc ffmpeg shellcheck shfmt hadolint yamllint actionlint vale typos
	golangci-lint staticcheck govulncheck pre-commit swiftlint swiftformat ktlint clang-format clang-tidy brew ` +
	nodeToolNames + " " + pythonToolNames + " " + rubyToolNames + " " + phpToolNames

// commandsWithHelp lists the built-in commands that do nothing else when --help is their only argument.
// Another word may be an alias, a plugin or a script, which would run.
var commandsWithHelp = [...]struct {
	programs, commands string
	// One of the verbs may follow one of the groups.
	groups, verbs string
}{{
	programs: "gh", commands: "api status",
	groups: "pr issue run workflow repo release label search auth cache gist project secret variable",
	verbs: `list view create edit close reopen comment merge review checks checkout diff ready status watch rerun cancel
		download upload delete clone fork run login set issues prs repos commits code`,
}, {
	programs: "docker", commands: "build run exec ps images logs pull push inspect create rm",
	groups: "compose container image volume network system buildx",
	verbs:  "build run exec ps ls logs up down pull push inspect config create rm prune",
}, {
	programs: "git",
	commands: `add am apply bisect blame branch checkout cherry-pick clean clone commit config diff fetch grep log merge
		pull push rebase remote reset restore revert show stash status submodule switch tag worktree`,
}, {
	programs: "kubectl", commands: "get describe apply create delete logs exec rollout config patch scale wait",
}, {
	programs: "helm", commands: "install upgrade uninstall template lint list get repo",
}, {
	programs: "cargo", commands: "build check test run clippy fmt doc bench tree add remove update install publish",
}, {
	programs: "go", commands: "build test vet run list get install mod generate",
}, {
	programs: "npm pnpm", commands: "install add run exec publish pack update audit outdated",
}, {
	programs: "uv", commands: "run sync add remove lock build venv",
	groups: "pip tool python", verbs: "install list",
}, {
	programs: "pip", commands: "install uninstall download list show",
}, {
	programs: "poetry", commands: "install add remove lock build show",
}, {
	programs: "dotnet", commands: "build test format restore publish pack new add",
}, {
	programs: "golangci-lint", commands: "run fmt config linters",
}, {
	programs: "ruff biome", commands: "check format",
}}

// asksForHelp reports whether the whole command is a request for help or a version that is known to be no more.
func (r *reading) asksForHelp() bool {
	n := len(r.words)
	if n == 0 || n > 3 || r.inner.Is != 0 {
		return false
	}
	last := r.words[n-1].Text
	if n == 1 {
		return (last == "--help" || last == "--version") && wordlist.Has(printsHelp, r.Program)
	}
	first := r.words[0].Text
	if n == 2 && first == "help" && wordlist.Has("go cargo gh docker kubectl", r.Program) {
		first, last = last, "--help"
	}
	if last != "--help" && (last != "-h" || !wordlist.Has("git cargo go", r.Program)) {
		return false
	}
	for _, row := range commandsWithHelp {
		if wordlist.Has(row.programs, r.Program) {
			return n == 2 && wordlist.Has(row.commands, first) ||
				wordlist.Has(row.groups, first) && (n == 2 || wordlist.Has(row.verbs, r.words[1].Text))
		}
	}
	return false
}

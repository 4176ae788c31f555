package rules

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/policy"
)

var packageRules = []Rule{{
	ID:       "packages.publish",
	Ask:      true,
	Intent:   policy.UseAlternative,
	Reason:   "A published version is public at once, and its number can never be used again.",
	SaferWay: "Rehearse with --dry-run or build the archive, and let the user publish it.",
	Checks: []Check{{
		Forms: `
			npm|pnpm|yarn|bun|cargo publish
			poetry|uv|hatch|flit|pdm|rye|maturin|deno|jsr|lerna|changeset|vsce|wasm-pack publish
			npm|pnpm|yarn|bun npm|changeset|lerna publish
			cargo +*|workspaces|ws publish
			cargo release --execute|-x
			twine|maturin|anaconda|stack|luarocks|conan upload
			cabal upload --publish
			gem|nuget|choco push
			dotnet nuget push
			mix hex.publish !--revert
			gleam publish
			helm push
			semantic-release !-d
			release-it --ci
			goreleaser release !--snapshot !--skip=*publish* !--skip-publish
			dart|flutter pub publish|lish
			pod trunk push
			mvn ... deploy|release:perform
			gradle ... publish|publishPlugins|publishToSonatype|publishToMavenCentral|publishAndReleaseToMavenCentral
			sbt ... publish|publishSigned
			rake release
			publish-module|publish-script|publish-psresource`,
		When: func(m *match) bool { return !toTestRegistry(m) },
	}},
	Except: "semantic-release ... version|changelog|generate-config",
	Deny:   []string{"pnpm -r publish", "uv publish", "./mvnw clean deploy"},
	Allow: []string{
		"pnpm -r publish --dry-run",
		"twine upload -r testpypi dist/*",
		"npm publish --registry http://localhost:4873",
		"./gradlew publishToMavenLocal",
	},
}, {
	ID:       "packages.withdraw",
	Reason:   "This withdraws a published package or image, or changes who owns it, and breaks those who depend on it.",
	SaferWay: "Publish a corrected version, or let the user withdraw this one.",
	Forms: `
		npm|pnpm|yarn|bun unpublish|deprecate
		npm|pnpm|yarn|bun owner|author|dist-tag|team|org rm|remove|destroy
		npm|pnpm|yarn|bun owner|author add
		npm|pnpm|yarn|bun access revoke|restricted|public|set
		npm|pnpm|yarn|bun token revoke
		cargo|gem yank !--undo
		cargo|gem owner --remove|-r|--add|-a
		dotnet nuget delete
		nuget delete
		mix hex.retire
		mix hex.publish --revert
		mix hex.owner remove|transfer
		pod trunk delete|deprecate
		vsce unpublish
		anaconda remove
		crane|skopeo delete
		regctl tag|manifest delete|rm
		oras manifest delete`,
	Deny:  []string{"npm deprecate crm-client@1 'use 2'", "cargo yank crm@0.2.0"},
	Allow: []string{"npm owner ls crm-client", "cargo yank --undo crm@0.2.0"},
}}

func toTestRegistry(m *match) bool {
	return slices.ContainsFunc(facts.Texts(m.Args), func(text string) bool {
		return containsAny(text, "testpypi|test.pypi.org|://localhost|://127.0.0.1")
	})
}

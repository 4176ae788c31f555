package clearing

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// These directories hold only what was installed: dependencies, toolchains, and an agent's skills and notes.
// Their tools keep credentials beside them, as in ~/.cargo and ~/.m2, and never in them.
const (
	homeLibraries = `go/pkg/mod .cargo/registry .cargo/git/checkouts .rustup/toolchains .m2/repository .gradle/caches
		.ivy2/cache .cache/coursier .nuget/packages .pub-cache/hosted .hex/packages .gem/ruby .bun/install/cache
		.bun/install/global/node_modules .npm/_npx .nvm/versions .pyenv/versions .rbenv/versions
		.cache/uv/archive-v0 .local/share/uv/python .local/share/pnpm/store .sdkman/candidates/java
		.local/share/mise/installs/go .asdf/installs/golang AppData/Roaming/npm/node_modules
		.agents/skills .claude/skills .claude/plugins/cache .codex/skills .codex/plugins/cache
		.config/opencode/skill .config/opencode/skills .gemini/skills .copilot/skills .cursor/skills
		.cursor/skills-cursor .claude/plans .codex/memories`
	systemLibraries = `/usr/include /usr/local/include /opt/homebrew/include /usr/share/doc /usr/share/man
		/usr/local/go /usr/lib/go /usr/lib/golang /opt/homebrew/Cellar/go /opt/homebrew/opt/go /go/pkg/mod
		/usr/local/cargo/registry /usr/local/rustup/toolchains /usr/lib/python3 /usr/lib/ruby
		/Library/Developer/CommandLineTools/SDKs`
)

// isSavedOutput reports whether a path from home is one file in which an agent put a result that was too long to show.
func isSavedOutput(inHome string) bool {
	dir := path.Dir(inHome)
	return !strings.ContainsAny(inHome, paths.Wildcards+"{") && (dir == ".local/share/opencode/tool-output" ||
		strings.HasPrefix(dir, ".claude/projects/") && path.Base(dir) == "tool-results")
}

// libraryRel returns a path from the library directory that holds it, in lower case.
func (p *proof) libraryRel(abs string) (string, bool) {
	r := p.x.Paths
	below := func(dirs, file string) (string, bool) {
		for dir := range strings.FieldsSeq(dirs) {
			if rel, ok := r.Rel(dir, file); ok {
				return strings.ToLower(rel), true
			}
		}
		return "", false
	}
	if inHome, ok := r.HomeRel(abs); ok {
		if rel, ok := below(homeLibraries, inHome); ok {
			return rel, true
		}
		if isSavedOutput(inHome) {
			return strings.ToLower(path.Base(inHome)), true
		}
	}
	// Python and Node.js keep packages under these names, wherever they are installed.
	lower := strings.ToLower(abs) + "/"
	for _, dir := range [...]string{"/site-packages/", "/dist-packages/", "/lib/node_modules/"} {
		if above, rel, ok := strings.Cut(lower, dir); ok && wordlist.AnyWithin("/lib/ /lib64/", above+dir) {
			return strings.TrimSuffix(rel, "/"), true
		}
	}
	return below(systemLibraries, abs)
}

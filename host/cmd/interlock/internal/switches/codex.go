package switches

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

func codex(s *search) {
	s.stopIfMistyped(codexShape())
	config := filepath.Join(s.UserDir, "config.toml")
	user := s.readTOML(config)
	project := s.readTOML(s.projectFiles(".codex/config.toml")...)
	if !s.codexTrustsProject(user) {
		// Codex offers to trust the project as it starts, and its settings count from then on.
		project = project.onlyStopping()
		if s.InProject {
			s.stop(fmt.Sprintf("%s does not trust the project %s", config, s.Place.Project),
				"start codex there and trust it, or install the hook without --project")
		}
	}
	system := func(name string) layers { return s.readTOML(filepath.Join(codexSystemDir, name)) }
	required := system("requirements.toml")
	all := slices.Concat(system("config.toml"), user, project, system("managed_config.toml"), required)
	s.stopIf(all, false, "features", "hooks")
	if !all.get("features", "hooks").Is("true") {
		s.stopIf(all, false, "features", "codex_hooks") // This is its former name.
	}
	s.stopIfManagedOnly(required)

	state := s.codexState(user)
	switch approved := state.Member("trusted_hash").Text(); {
	case approved == "":
		s.stop("it is not approved in "+config, "start codex, run /hooks and trust it")
	case approved != s.codexHash():
		s.stop("it has changed since it was approved in "+config, "start codex, run /hooks and trust it again")
	}
	if state.Member("enabled").Is("false") {
		s.stop(fmt.Sprintf(`"hooks.state" in %s turns it off`, config), "start codex, run /hooks and turn it on")
	}
}

func (s *search) codexTrustsProject(user layers) bool {
	projects := user.get("projects")
	for _, dir := range []string{s.Dir, s.Place.Project} {
		for _, folder := range projects.Keys() {
			if samePath(folder, dir) {
				return projects.Member(folder).Member("trust_level").Text() == "trusted"
			}
		}
	}
	return false
}

// codexState is what the user has decided about the hook. Codex keeps that by the hook's file and position.
func (s *search) codexState(user layers) *jsonedit.Node {
	position := fmt.Sprintf(":pre_tool_use:%d:%d", s.Group.Index(), s.Handler.Index())
	states := user.get("hooks", "state")
	for _, key := range states.Keys() {
		if path, ok := strings.CutSuffix(key, position); ok && samePath(path, s.Path) {
			return states.Member(key)
		}
	}
	return nil
}

// codexHash is what Codex records on approval: the hash of the entry with its defaults filled in and its keys sorted.
func (s *search) codexHash() string {
	optional := func(entry *jsonedit.Node, key string) string {
		if entry.Member(key) == nil {
			return ""
		}
		return fmt.Sprintf(",%q:%s", key, jsonedit.Quote(entry.Member(key).Text()))
	}
	entry := fmt.Sprintf(
		`{"event_name":"pre_tool_use","hooks":[{"async":false,"command":%s%s,"timeout":%s,"type":"command"}]%s}`,
		jsonedit.Quote(s.Handler.Member("command").Text()), optional(s.Handler, "statusMessage"),
		cmp.Or(s.Handler.Member("timeout").Text(), "600"), optional(s.Group, "matcher"))
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(entry)))
}

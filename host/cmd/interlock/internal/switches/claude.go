package switches

import (
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
)

func claudeCode(s *search) {
	types := claudeShape()
	s.stopIfMistyped(types)
	read := func(paths ...string) layers {
		// Claude Code skips a file with a comment or a trailing comma.
		files := slices.DeleteFunc(s.readJSON(paths...), func(file settings) bool { return !file.Standard() })
		for i, file := range files {
			// It skips one with a wrong type too, but that file's switches count again once it is corrected.
			files[i].onlyStops = types.fault(file.Get(), "") != ""
		}
		return files
	}
	files := claudesettings.Locate(s.Place.Home, s.Dir, s.Place.Project)
	user, managed := read(files.User), read(files.Managed...)
	// The settings that a project shares cannot turn on what the user has turned off. Its local ones can.
	all := slices.Concat(user, read(files.Project...).onlyStopping(), read(files.Local...), managed)
	s.stopIf(all, true, "disableAllHooks")
	s.stopIfManagedOnly(managed)
	s.stopIfPluginsOnly(managed)

	// These stand for --bare and --safe-mode. A project's settings cannot set them.
	canSet := slices.Concat(read(files.State), user, managed)
	for _, variable := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		s.stopIfSet(variable)
		for _, file := range canSet {
			if isYes(file.Get("env", variable).Text()) {
				s.stop(fmt.Sprintf(`"env" in %s sets %s`, file.path, variable), removeSetting)
			}
		}
	}
}

package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

type claudeSettings struct {
	// active is in rising order of precedence.
	active, managed, untrusted []settingsFile
	flag                       *jsonedit.Document
	// state is Claude Code's own record, and project the part of active that the project supplies.
	state   settingsFile
	project []settingsFile
}

type settingsFile struct {
	path string
	*jsonedit.Document
}

func (f settingsFile) env(name string) *jsonedit.Node { return f.Get("env", name) }

func (s claudeSettings) getenv(name string) string {
	for _, file := range slices.Backward(s.active) {
		if value := file.env(name); value != nil {
			return value.Text()
		}
	}
	return os.Getenv(name)
}

func readClaudeSettings(r Request) (s claudeSettings, err error) {
	read := func(paths ...string) (files []settingsFile) {
		for _, path := range paths {
			document, readErr := readJSON(path)
			if err = cmp.Or(err, readErr); readErr == nil {
				files = append(files, settingsFile{path, document})
			}
		}
		return files
	}
	sources, chosen := lastOption(r.Command, "--setting-sources")
	from := func(source string, paths ...string) []settingsFile {
		if chosen && !strings.Contains(sources.value, source) {
			return nil
		}
		return read(paths...)
	}
	files := claudesettings.Locate(r.Home, r.Dir, r.Project)
	state, user := read(files.State), from("user", files.User)
	project := slices.Concat(from("project", files.Project...), from("local", files.Local...))
	s.managed = read(files.Managed...)
	if err != nil {
		return s, err
	}
	if !claudeTrusts(r, state[0]) {
		s.untrusted, project = project, nil
	}
	s.state, s.project = state[0], project
	s.flag, err = readSettingsFlag(r.Command)
	s.active = slices.Concat(state, user, project, []settingsFile{{"--settings", s.flag}}, s.managed)
	return s, err
}

// claudeTrusts is whether Claude Code would apply the project's settings
// without asking, as it always does under --print.
func claudeTrusts(r Request, state settingsFile) bool {
	return userTrusts(r, state) || isPrinting(r)
}

func userTrusts(r Request, state settingsFile) bool {
	return slices.ContainsFunc([]string{r.Dir, r.Project}, func(dir string) bool {
		return state.Get("projects", filepath.ToSlash(dir), "hasTrustDialogAccepted").Text() == "true"
	})
}

func isPrinting(r Request) bool { return firstFlag(r.Command, "-p", "--print") != "" }

func readSettingsFlag(command []string) (*jsonedit.Document, error) {
	flag, given := lastOption(command, "--settings")
	data, err := []byte(flag.value), error(nil)
	if given && !strings.HasPrefix(strings.TrimSpace(flag.value), "{") {
		data, err = os.ReadFile(flag.value)
	}
	document, parseErr := jsonedit.Parse(data)
	if err = cmp.Or(err, parseErr); err != nil {
		return nil, fmt.Errorf("--settings: %w", err)
	}
	return document, nil
}

func readJSON(path string) (*jsonedit.Document, error) {
	data, err := readOptional(path)
	if err != nil {
		return nil, err
	}
	document, err := jsonedit.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return document, nil
}

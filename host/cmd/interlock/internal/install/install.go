// Package install registers the hook in each agent's own settings.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/switches"
	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// editor edits the text of one kind of file. Nil text is a file that is absent.
type editor interface {
	add(text []byte, hook command) ([]byte, error)
	remove(text []byte, hook command) ([]byte, error)
	// find returns the program that the hook runs, if it is registered, and an
	// error if the agent could not load the file.
	find(text []byte, hook command) (program string, err error)
}

// editorFor returns the editor for the kind of file in which an agent registers hooks.
func editorFor(hook agents.Hook) editor {
	switch hook.Syntax {
	case agents.JSON:
		return jsonEditor{JSONFile: hook.JSON, entry: hook.Entry}
	case agents.TOML:
		return textEditor{block: hook.Entry, assign: "=", empty: "[]"}
	case agents.YAML:
		return textEditor{block: hook.Entry, assign: ":", empty: "{}"}
	case agents.OpencodePlugin:
		return opencodePlugin{}
	}
	return nil
}

// Registration is one agent's settings file, with or without the hook in it.
type Registration struct {
	Path      string
	userDir   string
	editor    editor
	inProject bool
	hook      command
}

// Locate finds the agent's settings: the project's if the place has one, and
// otherwise the user's. Program is the path of Interlock.
func Locate(name, program string, place policyfiles.Place) (Registration, error) {
	agent, _ := agents.Named(name)
	if !agent.HasHook() {
		return Registration{}, fmt.Errorf("unknown agent %q", name)
	}
	r := Registration{
		userDir:   agent.UserDirs[0].Locate(place.Home, os.Getenv),
		editor:    editorFor(agent.Hook),
		inProject: place.Project != "",
		hook:      command{program: program, agent: name},
	}
	switch {
	case r.userDir == "":
		return r, errors.New("HOME is not set")
	case place.Project == "":
		r.Path = filepath.Join(r.userDir, agent.UserDirs[0].Install)
	case len(agent.ProjectDirs) == 0 || agent.ProjectDirs[0].Install == "":
		return r, fmt.Errorf("%s has no hooks for a single project: leave out --project", name)
	default:
		r.Path = filepath.Join(place.Project, agent.ProjectDirs[0].Path, agent.ProjectDirs[0].Install)
	}
	return r, nil
}

// Approving returns the registration with which Install has the hook approve cleared calls.
func (r Registration) Approving() Registration {
	r.hook.approves = true
	return r
}

// Approves reports whether the file holds a hook that is told to approve cleared calls.
func (r Registration) Approves() bool {
	editor, isJSON := r.editor.(jsonEditor)
	text, err := r.read()
	return isJSON && err == nil && editor.approves(text, r.hook)
}

// Install reports whether it had to change the file.
func (r Registration) Install() (bool, error) { return r.edit(r.editor.add) }

// Uninstall reports whether it had to change the file.
func (r Registration) Uninstall() (bool, error) { return r.edit(r.editor.remove) }

// Program is what the registered hook runs, or empty if there is none. An error
// says why the agent could not load the file.
func (r Registration) Program() (string, error) {
	text, err := r.read()
	if err != nil || !bytes.Contains(text, []byte(r.hook.arguments())) {
		return "", err
	}
	return r.editor.find(text, r.hook)
}

// Findings are what keeps the agent from running the registered hook, or leaves a gap in it, when the agent is
// started in dir. The place's project holds dir.
func (r Registration) Findings(place policyfiles.Place, dir string) []switches.Finding {
	hook := switches.Hook{
		Agent: r.hook.agent, Path: r.Path, InProject: r.inProject, UserDir: r.userDir, Dir: dir, Place: place,
	}
	if editor, isJSON := r.editor.(jsonEditor); isJSON {
		text, err := r.read()
		document, parseErr := editor.parse(text)
		if err = cmp.Or(err, parseErr); err != nil {
			return []switches.Finding{{Cause: r.Path + ": " + err.Error(), Repair: "correct that file", Stops: true}}
		}
		hook.Handler, hook.Group = editor.handler(document, r.hook)
	}
	return switches.Find(hook)
}

func (r Registration) read() ([]byte, error) {
	text, err := policyfiles.ReadFile(r.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

func (r Registration) edit(change func([]byte, command) ([]byte, error)) (bool, error) {
	before, err := r.read()
	if err != nil {
		return false, err
	}
	after, err := change(before, r.hook)
	switch {
	case err != nil:
		return false, fmt.Errorf("%s was left as it is: %w", r.Path, err)
	case bytes.Equal(before, after):
		return false, nil
	case after == nil:
		return true, os.Remove(r.Path)
	default:
		// Settings files come to hold API keys.
		return true, atomicfile.Write(r.Path, after, 0o600)
	}
}

// Package install registers the hook in each agent's own settings.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/policyfiles"
)

// settings edits the text of one kind of file. Nil text is a file that is absent.
type settings interface {
	add(text []byte, hook command) ([]byte, error)
	remove(text []byte, hook command) ([]byte, error)
	// find returns the program that the hook runs, if it is registered, and an
	// error if the agent would not run it.
	find(text []byte, hook command) (program string, err error)
}

// Registration is one agent's settings file, with or without the hook in it.
type Registration struct {
	Path     string
	agentDir string
	target   target
	hook     command
}

// Locate finds the agent's settings: the project's if the place has one, and
// otherwise the user's. Program is the path of Interlock.
func Locate(agent, program string, place policyfiles.Place) (Registration, error) {
	t, ok := targets[agent]
	if !ok {
		return Registration{}, fmt.Errorf("unknown agent %q", agent)
	}
	r := Registration{target: t, hook: command{program, agent}, agentDir: filepath.Join(place.Home, t.dir)}
	if moved := os.Getenv(t.variable); moved != "" {
		r.agentDir = filepath.Join(moved, t.moved)
	} else if place.Home == "" {
		return r, errors.New("HOME is not set")
	}
	switch {
	case place.Project == "":
		r.Path = filepath.Join(r.agentDir, t.file)
	case t.projectFile == "":
		return r, fmt.Errorf("%s has no hooks for a single project: leave out --project", agent)
	default:
		r.Path = filepath.Join(place.Project, t.projectFile)
	}
	return r, nil
}

// Install reports whether it had to change the file.
func (r Registration) Install() (bool, error) { return r.edit(r.target.settings.add) }

// Uninstall reports whether it had to change the file.
func (r Registration) Uninstall() (bool, error) { return r.edit(r.target.settings.remove) }

// Program is what the registered hook runs, or empty if there is none. An error
// says why the agent would not run it.
func (r Registration) Program() (string, error) {
	text, err := r.read()
	if err != nil || !bytes.Contains(text, []byte(r.hook.arguments())) {
		return "", err
	}
	return r.target.settings.find(text, r.hook)
}

// AgentPresent reports whether the agent has ever run for this user.
func (r Registration) AgentPresent() bool {
	_, err := os.Stat(r.agentDir)
	return err == nil
}

// Pending is what the user must still do in the agent, if anything.
func (r Registration) Pending() string {
	consent := r.target.consent
	if consent.how == "" {
		return ""
	}
	state, _ := policyfiles.ReadFile(filepath.Join(r.agentDir, consent.file)) // no file, no consent
	if bytes.Contains(state, []byte(strings.ReplaceAll(consent.mark, "PATH", r.Path))) {
		return ""
	}
	return consent.how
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

package copies

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// Step is what a restore does with one file.
type Step struct {
	File
	Fate Fate
	// Err says why the file is left alone, or could not be restored.
	Err error
	// found is what was at the path when the step was planned.
	found Version
}

// ErrEditedSince is the reason for leaving alone a file that was not named.
var ErrEditedSince = errors.New("it has been edited since; name it to restore it all the same")

// Plan lists what restoring a copy would do, for the files among paths or else for all. Parents come first.
func Plan(c *Copy, paths []Path) []Step {
	disk := newObserver(time.Now().Add(patience))
	var steps []Step
	for _, f := range c.Files {
		if len(paths) > 0 && !f.IsAmong(paths) && !f.isAbove(paths) {
			continue
		}
		step := Step{File: f, found: disk.now(f)}
		_, _, step.Err = nearestDir(f.Path)
		switch step.Fate = f.fate(step.found); {
		case step.Fate == Intact && step.Err == nil:
			continue
		case step.Err != nil:
		case step.found == directory || f.Mode.IsDir() && step.found != missing:
			step.Err = errors.New("a file and a directory have changed places; move the new one aside")
		case step.found == unreadable:
			step.Err = errors.New("what is there now cannot be read; move it aside")
		case step.Fate == EditedSince && len(paths) == 0:
			step.Err = ErrEditedSince
		}
		steps = append(steps, step)
	}
	// What outlived the call is no part of undoing it, unless the user can have meant nothing else.
	isLater := func(s Step) bool { return s.wasSpared() }
	if len(paths) == 0 && slices.ContainsFunc(steps, func(s Step) bool { return !isLater(s) }) {
		steps = slices.DeleteFunc(steps, isLater)
	}
	slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(string(a.Path), string(b.Path)) })
	return steps
}

// isAbove is for the directories that a named file needs, and which get their old modes too.
func (f File) isAbove(paths []Path) bool {
	return f.Mode.IsDir() && slices.ContainsFunc(paths, f.Path.holds)
}

// Restore takes the planned steps that have no Err, and gives one to each that fails. It first keeps
// what they overwrite, and returns the ID of that copy, or "". An error means that nothing was restored.
func (s Store) Restore(planned *Copy, steps []Step) (keptAs string, err error) {
	deadline := time.Now().Add(patience)
	// With the lock held to the end, nothing prunes the copy halfway.
	unlock, err := s.lock(deadline)
	if err != nil {
		return "", err
	}
	defer unlock()
	c, err := s.load(s.copyFile(planned))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("copy %s has just been pruned, or has passed its files to a later one", planned.ID)
	} else if err != nil {
		return "", err
	}
	keptAs = s.keepOverwritten(c, steps, deadline)
	restored := map[Path]bool{}
	for i := range steps {
		if step := &steps[i]; step.Err == nil {
			step.Err = s.place(step.File, step.found == missing)
			restored[step.Path] = step.Err == nil
		}
	}
	// A directory that is read-only can be made so only once it has been filled.
	for i, step := range slices.Backward(steps) {
		if step.Err == nil && step.Mode.IsDir() {
			steps[i].Err = setMode(step.File)
		}
	}
	if c, err = s.load(s.copyFile(c)); err == nil {
		for i, f := range c.Files {
			c.Files[i].Restored = f.Restored || restored[f.Path]
		}
		_ = s.save(c) // The files are back. Without the marks, a later list only has more in it.
	}
	return keptAs, nil
}

// keepOverwritten fails each step whose file has changed since the plan, or cannot be kept.
func (s Store) keepOverwritten(c *Copy, steps []Step, deadline time.Time) string {
	undo := &Copy{Project: c.Project, Tool: "interlock", Subject: "undo " + c.ID, Undoes: c.ID}
	var sources []Source
	restoring := map[Path]*Step{}
	for i := range steps {
		step := &steps[i]
		if info, err := os.Lstat(string(step.Path)); step.Err == nil && step.found != missing && err == nil {
			sources, restoring[step.Path] = append(sources, Source{Path: step.Path, Info: info}), step
		}
	}
	err := s.read(undo, sources, deadline)
	for i, f := range undo.Files {
		step := restoring[f.Path]
		if undo.Files[i].After = step.version(); f.version() != step.found {
			step.Err = errChanged
		}
	}
	if err == nil && len(undo.Files) > 0 {
		err = s.store(undo, deadline, c.ID)
	}
	if undo.ID == "" {
		// The last call must still be settled, or it would be blamed for what the restore changes.
		s.settleBefore(&Copy{Project: c.Project}, deadline)
	}
	for _, step := range restoring {
		if err != nil {
			step.Err = fmt.Errorf("what is there now could not be kept (%w); move it aside", err)
		}
	}
	return undo.ID
}

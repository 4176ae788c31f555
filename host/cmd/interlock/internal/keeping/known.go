package keeping

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/internal/generated"
)

// selectAll selects all that a call is known to destroy, and reports false if that is more than a little.
// It seldom asks Git, so it is quick, and an undo brings a deleted directory back whole.
func (s *search) selectAll(targets []target) (*selection, bool) {
	found, room := newSelection(), budget{files: 1000, bytes: min(32<<20, s.storeBytes/16)}
	var mayBeGenerated []target
	for _, t := range targets {
		base, looksGenerated := s.baseOf(t.path()), false
		fits := t.Precaution || s.walk(t.path(), func(path string, info fs.FileInfo) nextStep {
			source, isTaken := t.source(path, info)
			source.Generated = isGenerated(base, path, info, generated.Unknown)
			looksGenerated = looksGenerated || source.Generated && isTaken
			if info.IsDir() && source.Generated && isGenerated(base, path, info, generated.NotIgnored) {
				return skipDir
			} else if isTaken && !found.add(source, &room) {
				return stop
			}
			return t.next(path, isTaken)
		})
		if !fits {
			return nil, false
		} else if looksGenerated {
			mayBeGenerated = append(mayBeGenerated, t)
		}
	}
	// Whatever its name, a file may be one that Git tracks and somebody has edited.
	for _, t := range mayBeGenerated {
		if !s.addLosses(found, t, t.path(), t.Info.IsDir(), &room) {
			return nil, false
		}
	}
	s.noteIncomplete(found, targets)
	return found, s.unreadable == nil
}

// selectUnsaved selects, of what a call is known to destroy, only that which exists nowhere else.
func (s *search) selectUnsaved(targets []target) *selection {
	limit := budget{files: 10_000, bytes: s.storeBytes / 4}
	found, room := newSelection(), limit
	for _, t := range targets {
		s.unreadable = nil
		if !t.Precaution && !s.addLosses(found, t, t.path(), t.Info.IsDir(), &room) {
			found.tooLarge = fmt.Sprintf("%s takes the copy past %v", s.name(t.path()), limit)
			break
		}
		if s.unreadable != nil && t.names == nil {
			found.failure = s.unreadable
		}
	}
	if s.noteIncomplete(found, targets); found.tooLarge != "" {
		s.shrinkToPrecaution(found)
	}
	return found
}

func (s *search) addLosses(found *selection, t target, path string, isDir bool, room *budget) bool {
	all := s.unsavedAt(path, isDir)
	if isDir && t.names == nil && s.isOwnRepository(path) {
		if commits, err := s.repositoryOf(path).Unpushed(); commits > 0 || err != nil {
			all = append(slices.Clip(all), unsaved{path: filepath.Join(path, ".git"), kind: modified})
		}
	}
	return !slices.ContainsFunc(all, func(u unsaved) bool {
		return !s.walk(u.path, func(below string, info fs.FileInfo) nextStep {
			if u.isGenerated(below, info) {
				return skipDir
			}
			source, isTaken := t.source(below, info)
			switch {
			case info.IsDir() && below != path && s.isOwnRepository(below):
				if !s.addLosses(found, t, below, true, room) {
					return stop
				}
				return skipDir
			case isTaken && !found.add(source, room):
				return stop
			}
			return t.next(below, isTaken)
		})
	})
}

// source describes a path at or below the target, and reports whether the call takes it.
func (t target) source(path string, info fs.FileInfo) (copies.Source, bool) {
	source := t.Source
	source.Path, source.Info = copies.Path(path), info
	if t.names == nil {
		return source, true
	}
	// A search may have further tests, so the file may well stay.
	source.IsDeleted = false
	for ; len(path) >= len(t.path()) && path != filepath.Dir(path); path = filepath.Dir(path) {
		name := filepath.Base(path)
		if slices.ContainsFunc(t.names, func(pattern string) bool {
			// It is not known whether the search ignores letter case.
			return matchesName(pattern, name) || matchesName(strings.ToLower(pattern), strings.ToLower(name))
		}) {
			return source, true
		}
	}
	return source, false
}

// next keeps a search by names, such as find -name, out of .git unless that matches too.
func (t target) next(path string, isTaken bool) nextStep {
	if !isTaken && filepath.Base(path) == ".git" {
		return skipDir
	}
	return descend
}

const (
	unreached = "what the search did not reach"
	tooMany   = "there are too many files to look through"
)

// noteIncomplete makes a search that ran out of time a reason to ask, unless it may well have found nothing more.
func (s *search) noteIncomplete(found *selection, targets []target) {
	switch {
	case !s.isIncomplete || found.tooLarge != "":
	case slices.ContainsFunc(targets, func(t target) bool { return !t.Precaution && t.names == nil }):
		found.tooLarge = tooMany
	default:
		found.skip(unreached, tooMany)
	}
}

package keeping

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/internal/generated"
	"github.com/interlock-dev/interlock/internal/shellpattern"
)

// target is something on the disk that a stake names.
type target struct {
	copies.Source
	// names, if any, pick what goes from a directory.
	names []string
}

func (t target) path() string { return string(t.Path) }

// resolve finds what the stakes name. Those that are not known losses are marked as precautions.
func (s *search) resolve(stakes []guard.Stake) []target {
	var targets []target
	for _, stake := range stakes {
		stake.Path, stake.Source = filepath.FromSlash(stake.Path), filepath.FromSlash(stake.Source)
		if slices.ContainsFunc(stake.Names, func(name string) bool { return strings.ContainsAny(name, `/\`) }) ||
			stake.IsPattern && strings.Contains(stake.Path, "**") {
			// What a test of the whole path matches, or ** in this shell, is not worked out.
			if stake.Names == nil {
				for _, match := range s.matches(stake.Path, stake.IsPattern) {
					targets = s.addTarget(targets, match, guard.Stake{Change: stake.Change})
				}
			}
			before, _, _ := strings.Cut(stake.Path+string(filepath.Separator), "*")
			stake = guard.Stake{Path: filepath.Dir(before + "x"), Change: guard.MayChange}
		}
		if stake.Source == "" {
			for _, match := range s.matches(stake.Path, stake.IsPattern) {
				targets = s.addTarget(targets, match, stake)
			}
			continue
		}
		for _, source := range s.matches(stake.Source, stake.IsPattern) {
			destination := stake.Path
			if source != stake.Source {
				destination = filepath.Join(filepath.Dir(stake.Path), filepath.Base(source))
			}
			targets = s.addCopied(targets, source, destination, true)
		}
	}
	return targets
}

func (s *search) addTarget(targets []target, path string, stake guard.Stake) []target {
	path = filepath.Join(s.realDir(filepath.Dir(path)), filepath.Base(path))
	info, err := os.Lstat(path)
	if err != nil || !copies.CanKeep(info) || isKernelDir(filepath.Dir(path)) {
		return targets
	}
	t := target{Source: copies.Source{Path: copies.Path(path), Info: info}, names: stake.Names}
	t.Moved = stake.Change == guard.Move
	t.Precaution = t.Moved || stake.Change == guard.MayChange
	deletes := stake.Change == guard.Delete || stake.Change == guard.DeleteTree
	if info.Mode()&fs.ModeSymlink != 0 && !deletes && !t.Moved {
		// Some programs write through a link, and some replace it.
		if linked := (disk.OS{}).Resolve(path); linked != path && !isLink(linked) {
			targets = s.addTarget(targets, linked, stake)
		}
	} else if stake.IsFinal && !deletes {
		t.Text = &stake.Text
	}
	if t.IsDeleted = stake.IsFinal && deletes; info.IsDir() && !t.Precaution && stake.Change != guard.DeleteTree {
		return targets
	}
	return append(targets, t)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// addCopied finds what a copy of a file or a tree would overwrite.
func (s *search) addCopied(targets []target, source, destination string, isTop bool) []target {
	old, err := os.Stat(destination)
	if err != nil {
		return targets
	}
	if !old.IsDir() {
		change := guard.Overwrite
		if info, err := os.Stat(source); !isTop && err == nil && info.Size() == old.Size() && old.Size() > smallFile {
			// A tree is often copied over its own earlier copy, which is no reason to ask.
			change = guard.MayChange
		}
		return s.addTarget(targets, destination, guard.Stake{Change: change})
	}
	if !isTop && (isLink(source) || generated.Is(filepath.Base(source)+"/", generated.NotIgnored)) {
		return targets
	}
	for _, entry := range s.list(source) {
		targets = s.addCopied(targets, filepath.Join(source, entry), filepath.Join(destination, entry), false)
	}
	return targets
}

// matches expands a pattern as a shell does. Quotes are gone by now, so each name is also tried as it stands.
// filepath.Glob would not do: it matches dot files, and cannot be stopped.
func (s *search) matches(pattern string, isPattern bool) []string {
	if !isPattern || !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	var found []string
	last := filepath.Base(pattern)
	for _, dir := range s.matches(filepath.Dir(pattern), true) {
		if found = append(found, filepath.Join(dir, last)); !strings.ContainsAny(last, "*?[") {
			continue
		}
		for _, name := range s.list(dir) {
			if matchesName(last, name) && name != last && (name[0] != '.' || last[0] == '.') {
				found = append(found, filepath.Join(dir, name))
			}
		}
	}
	return found
}

// matchesName matches as a shell does in any locale. In most, a class such as [[:alpha:]] goes beyond ASCII.
func matchesName(pattern, name string) bool {
	return shellpattern.Match(pattern, name) ||
		strings.Contains(pattern, "[:") && shellpattern.Match(strings.Map(asASCII, pattern), strings.Map(asASCII, name))
}

// asASCII gives an ASCII character of the same classes.
func asASCII(c rune) rune {
	switch {
	case c <= unicode.MaxASCII:
		return c
	case unicode.IsUpper(c):
		return 'Z'
	case unicode.IsLetter(c), unicode.IsDigit(c):
		return 'z'
	case unicode.IsSpace(c):
		return ' '
	}
	return '_'
}

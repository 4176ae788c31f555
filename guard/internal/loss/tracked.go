package loss

import (
	"maps"
	"path"
	"slices"

	"github.com/interlock-dev/interlock/internal/gitquery"
)

// maxLookups bounds the files that one discard looks for on the disk.
const maxLookups = 20_000

// overwrite is a discard of changes to tracked files.
type overwrite struct {
	// pathspecs are none for the whole tree.
	pathspecs []string
	// source is the commit whose files are written, or "" for the index.
	source string
	// index says that staged changes go too, and removes that the files are deleted.
	index, removes bool
}

func (d *discard) overwrite(o overwrite) {
	tracked, err := d.repository.Index(o.pathspecs)
	d.check(err)
	takesAdded := d.past.mayBeAdded != nil && o.index
	if d.past.unknownTracked || d.past.unknownUntracked && takesAdded || d.entersSubmodules(tracked, o) {
		d.giveUp()
	}
	others := gitquery.NoOthers
	if takesAdded {
		others = gitquery.OtherFiles
	}
	changes, err := d.repository.Status(others, o.pathspecs)
	d.check(err)
	var modified, arriving []string
	for _, c := range changes {
		switch {
		case d.past.saved.contain(c.Path), d.past.added.contain(c.Path) && !o.index:
		case c.Untracked && !d.past.savedUntracked && d.past.mayBeAdded.contain(c.Path):
			d.lose(c.Path, Untracked)
		case d.past.savedTracked:
		case c.Staged && !d.past.savedStaged && (o.index || d.past.unstaged) && (c.Unstaged || c.Deleted):
			d.lose(c.Path, Modified)
			d.loss.BeyondCopies = true
		case c.Unstaged, c.Staged && !d.past.savedStaged && (o.index || d.past.unstaged):
			modified = append(modified, c.Path)
		}
		if c.Deleted {
			arriving = append(arriving, c.Path)
		}
	}
	if o.source != "" {
		modified = d.differingFrom(o.source, modified)
		more, err := d.repository.Arriving(o.source, o.pathspecs)
		d.check(err)
		arriving = append(arriving, more...)
	}
	for _, file := range append(modified, d.changedUnwatched(tracked)...) {
		d.lose(file, Modified)
	}
	d.loseWhatIsInTheWay(arriving, o.source)
	d.loseWritten(tracked, arriving, o)
}

func (d *discard) entersSubmodules(tracked []gitquery.Tracked, o overwrite) bool {
	if !slices.ContainsFunc(tracked, func(t gitquery.Tracked) bool { return t.IsSubmodule }) {
		return false
	}
	recurses, err := d.repository.IsOn("submodule.recurse")
	return o.removes || recurses || err != nil
}

func (d *discard) isTracked(pathspecs []string) bool {
	tracked, err := d.repository.Index(pathspecs)
	return err == nil && len(tracked) > 0
}

func (d *discard) isTrackedFile(file string) bool {
	tracked, err := d.repository.Index([]string{":(top,literal)" + file})
	return err == nil && len(tracked) > 0 && tracked[0].Path == file
}

// differingFrom leaves out the files that a commit has as they are.
func (d *discard) differingFrom(commit string, files []string) []string {
	var comparable, rest []string
	for _, file := range files {
		abs := d.abs(file)
		if exists, isDir := d.Disk.Stat(abs); exists && !isDir && d.Disk.Resolve(abs) == abs {
			comparable = append(comparable, file)
		} else {
			rest = append(rest, file)
		}
	}
	if differing, err := d.repository.Unlike(commit, comparable); err == nil {
		return append(differing, rest...)
	}
	return files
}

// changedUnwatched finds the edits that a status is told to overlook. No stash or commit saves them.
func (d *discard) changedUnwatched(tracked []gitquery.Tracked) []string {
	var files []string
	for _, t := range tracked {
		if t.Unwatched {
			files = append(files, t.Path)
		}
	}
	return d.differingFrom("HEAD", d.existing(files))
}

func (d *discard) existing(files []string) []string {
	if len(files) > maxLookups {
		d.giveUp()
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !d.Disk.Exists(d.abs(file))
	})
}

// loseWhatIsInTheWay finds what Git does not track, and will replace with an arriving file or its directory.
func (d *discard) loseWhatIsInTheWay(arriving []string, source string) {
	inTheWay, parents := d.existing(arriving), map[string]bool{}
	for _, file := range arriving {
		for dir := path.Dir(file); dir != "." && !parents[dir]; dir = path.Dir(dir) {
			parents[dir] = true
		}
	}
	for _, dir := range d.existing(slices.Sorted(maps.Keys(parents))) {
		if !d.Disk.IsDir(d.abs(dir)) && !d.isTrackedFile(dir) {
			inTheWay = append(inTheWay, dir)
		}
	}
	if source != "" {
		inTheWay = d.differingFrom(source, inTheWay)
	}
	for _, file := range inTheWay {
		d.lose(file, Untracked)
	}
	if d.past.unknownUntracked && len(arriving) > 0 {
		d.giveUp()
	}
}

// loseWritten finds the files that earlier commands write, and this one puts back.
func (d *discard) loseWritten(tracked []gitquery.Tracked, arriving []string, o overwrite) {
	if len(d.past.written) == 0 {
		return
	}
	// An earlier write may fill a directory, so the parents of each file count too.
	affected := map[string]bool{}
	add := func(file string) {
		for ; !affected[file]; file = path.Dir(file) {
			affected[file] = true
		}
	}
	for _, t := range tracked {
		add(t.Path)
	}
	for _, file := range arriving {
		add(file)
	}
	for _, file := range d.past.written {
		if affected[file] || d.past.mayBeAdded != nil && o.index {
			d.lose(file, Modified)
			d.loss.BeyondCopies = true
		}
	}
}

package loss

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// mostLookups bounds the files that one discard looks for on the disk.
const mostLookups = 20_000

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
		case d.past.saved.hold(c.Path), d.past.added.hold(c.Path) && !o.index:
		case c.Untracked && !d.past.savedUntracked && d.past.mayBeAdded.hold(c.Path):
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
		modified = d.unlike(o.source, modified)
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

// unlike leaves out the files that a commit has as they are.
func (d *discard) unlike(commit string, files []string) []string {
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
	return d.unlike("HEAD", d.existing(files))
}

func (d *discard) existing(files []string) []string {
	if len(files) > mostLookups {
		d.giveUp()
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		exists, _ := d.Disk.Stat(d.abs(file))
		return !exists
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
		if !d.isDir(d.abs(dir)) && !d.isTrackedFile(dir) {
			inTheWay = append(inTheWay, dir)
		}
	}
	if source != "" {
		inTheWay = d.unlike(source, inTheWay)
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

func (d *discard) clean() {
	if !d.takes("-f -d -x -X -e") {
		return
	}
	var options []string
	if d.past.mayBeAdded != nil {
		// Once one of its files is tracked, a directory is cleaned even without -d.
		options = []string{"-d"}
	}
	forces := 0
	for _, o := range d.args.Options {
		if o.Is("-f") {
			forces++
		}
		if o.Is("-e") {
			options = append(options, "--exclude="+o.Value.Text)
		} else if !o.Is("-q --quiet") {
			options = append(options, o.Name)
		}
	}
	names, err := d.repository.Cleanable(options, pathspecsOf(d.args.Operands))
	d.check(err)
	if !d.args.Has("-x") && d.ignoreRulesChange() {
		d.giveUp()
	}
	removed := map[string]bool{}
	for _, name := range names {
		removed[name] = true
	}
	named, _ := d.placesOf(d.repository.Dir, d.args.Operands)
	// A status does not enter an ignored directory, of which only a part may go.
	unlisted := maps.Clone(removed)
	d.sweep(func(file string) bool {
		name := nearest(removed, file)
		delete(unlisted, name)
		return name != ""
	}, named)
	changes, _ := d.repository.Status(gitquery.OtherFiles, nil) // The sweep has given up if there is none.
	ignored := map[string]bool{}
	for _, c := range changes {
		ignored[strings.TrimSuffix(c.Path, "/")] = c.Ignored
	}
	for name := range unlisted {
		if nearest(ignored, name) != "" {
			d.lose(name, Ignored)
		}
	}
	// With --force twice a repository goes too, even one that has the name of a tool's output.
	if forces > 1 && slices.ContainsFunc(names, func(name string) bool { return d.isDir(d.abs(name + "/.git")) }) {
		d.giveUp()
	}
}

// nearest returns a path itself or the first of its parents that is in a set, or "".
func nearest(set map[string]bool, file string) string {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if set[file] {
			return file
		}
	}
	return ""
}

// placesOf gives the places in which some pathspecs may match, and reports whether they match all that is there.
func (d *discard) placesOf(dir string, operands []facts.Operand) (named places, isExact bool) {
	pathspecs := facts.Texts(facts.Words(operands))
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	for _, pathspec := range pathspecs {
		place, inside := d.Paths.Rel(d.repository.Root, d.Paths.Abs(dir, pathspec))
		if dir == "" || !inside || strings.ContainsAny(pathspec, `:*?[\`) || paths.HasMark(pathspec) {
			return places{""}, false
		}
		named = append(named, place)
	}
	return named, true
}

// sweep is a discard of the files that Git does not track. removes picks among those that are there now,
// and any that an earlier command writes goes if it lies in a place that is named.
func (d *discard) sweep(removes func(file string) bool, named places) {
	changes, err := d.repository.Status(gitquery.OtherFiles, nil)
	d.check(err)
	for _, c := range changes {
		switch {
		case c.Staged && d.past.unstaged && !d.past.savedStaged:
			d.giveUp()
		case !c.Untracked && !c.Ignored || !removes(strings.TrimSuffix(c.Path, "/")):
		case d.past.gone.hold(strings.TrimSuffix(c.Path, "/")):
		case c.Ignored:
			if !d.past.savedIgnored || d.past.unknownIgnored {
				d.lose(c.Path, Ignored)
			}
		case d.past.saved.hold(c.Path) && !strings.HasSuffix(c.Path, "/"):
		case d.past.added.hold(c.Path) && d.command.Subcommand == "clean":
		case !d.past.savedUntracked || strings.HasSuffix(c.Path, "/"):
			// An entry for a directory is another repository, which no stash takes.
			d.lose(c.Path, Untracked)
		}
	}
	if d.past.unknownUntracked || d.past.unknownIgnored && (d.command.Subcommand != "clean" || d.args.Has("-x -X")) {
		d.giveUp()
	}
	for _, file := range d.past.written {
		overlaps := func(place string) bool {
			return place == "" || file == "." || d.Paths.Within(place, file) || d.Paths.Within(file, place)
		}
		if slices.ContainsFunc(named, overlaps) && (d.isDir(d.abs(file)) || !d.isTrackedFile(file)) {
			d.lose(file, Untracked)
			d.loss.BeyondCopies = true
		}
	}
}

// ignoreRulesChange reports whether an earlier command may change what Git ignores.
func (d *discard) ignoreRulesChange() bool {
	rules := []string{":(top,glob)**/.gitignore"}
	if d.past.putBack {
		if changes, err := d.repository.Status(gitquery.OtherFiles, rules); err != nil ||
			slices.ContainsFunc(changes, func(c gitquery.Change) bool { return !c.Ignored }) {
			return true
		}
	}
	differs := func(revision string) bool {
		commit, _ := d.repository.Commit(revision)
		differing, err := d.repository.Between("HEAD", commit, rules)
		return err != nil || len(differing) > 0
	}
	return d.past.unseenSource && !d.KeepsCopies || slices.ContainsFunc(d.past.sources, differs) ||
		slices.ContainsFunc(d.past.heads, func(h head) bool { return h.tip != "HEAD" && differs(h.tip) })
}

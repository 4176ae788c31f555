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
	changes := d.discardUntracked(func(file string) bool {
		name := nearest(removed, file)
		delete(unlisted, name)
		return name != ""
	}, named)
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
	if forces > 1 && slices.ContainsFunc(names, func(name string) bool { return d.Disk.IsDir(d.abs(name + "/.git")) }) {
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

// discardUntracked is a discard of the files that Git does not track. removes picks among those that are there now,
// and any that an earlier command writes goes if it lies in a place that is named. It returns the status.
func (d *discard) discardUntracked(removes func(file string) bool, named places) []gitquery.Change {
	changes, err := d.repository.Status(gitquery.OtherFiles, nil)
	d.check(err)
	for _, c := range changes {
		switch {
		case c.Staged && d.past.unstaged && !d.past.savedStaged:
			d.giveUp()
		case !c.Untracked && !c.Ignored || !removes(strings.TrimSuffix(c.Path, "/")):
		case d.past.gone.contain(strings.TrimSuffix(c.Path, "/")):
		case c.Ignored:
			if !d.past.savedIgnored || d.past.unknownIgnored {
				d.lose(c.Path, Ignored)
			}
		case d.past.saved.contain(c.Path) && !strings.HasSuffix(c.Path, "/"):
		case d.past.added.contain(c.Path) && d.command.Subcommand == "clean":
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
			return place == "" || d.Paths.Within(place, file) || d.Paths.Within(file, place)
		}
		if slices.ContainsFunc(named, overlaps) && (d.Disk.IsDir(d.abs(file)) || !d.isTrackedFile(file)) {
			d.lose(file, Untracked)
			d.loss.BeyondCopies = true
		}
	}
	return changes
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

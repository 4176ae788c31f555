package shell

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// maxMatches bounds the files that one pattern stands for.
const maxMatches = 128

// seesFiles reports whether the files of the machine on which the current command runs can be known.
func (r *Reader) seesFiles() bool { return r.Files != nil && !r.remote }

// open returns a file as it will be when the current command runs.
func (r *Reader) open(abs string) facts.File {
	written, isWritten := r.files[file{path: abs}]
	if isWritten && !written.Appended && !onlyMarks(written.Text) {
		return facts.File{Path: abs, Text: written.Text, Knowledge: facts.Shown}
	}
	found := r.Files.Read(abs)
	change := r.changed[abs]
	if change.copyOf != "" {
		if original := r.Files.Read(change.copyOf); original.HasText() {
			found.Text, found.Knowledge = original.Text, facts.Shown
			return found
		}
	}
	switch {
	case written.Appended && (found.HasText() || !onlyMarks(written.Text)):
		found.Text, found.Knowledge = found.Text+written.Text, facts.Partial
	case change.byCall && found.HasText():
		found.Knowledge = facts.Partial
	}
	return found
}

// openMain finds the file that an interpreter runs when it is given a directory, or a name with no extension.
func (r *Reader) openMain(abs string, language facts.Language) facts.File {
	found := r.open(abs)
	endings := map[facts.Language]string{"python": "/__main__.py", "javascript": ".js /index.js"}[language]
	for ending := range strings.FieldsSeq(endings) {
		if found.HasText() {
			break
		}
		if main := r.open(abs + ending); main.Exists() {
			found = main
		}
	}
	return found
}

// named returns the resolved paths that a word stands for.
func (r *Reader) named(w facts.Word) []string { return r.expanded(r.resolved(w)) }

// resolved gives a word as a resolved path or pattern, or nothing if its files cannot be known.
func (r *Reader) resolved(w facts.Word) []facts.Word {
	if !r.seesFiles() || w.Text == "" || w.Text == "-" || w.Dynamic() {
		return nil
	}
	if w.Text = r.abs(w); w.Dynamic() || strings.HasPrefix(w.Text, "/dev/") {
		return nil
	}
	return []facts.Word{w}
}

// expanded lists the disk for a pattern in the last element of a path, so it is only for files that will run.
func (r *Reader) expanded(resolved []facts.Word) []string {
	var files []string
	for _, w := range resolved {
		if w.Glob {
			files = append(files, r.matches(w.Text)...)
		} else {
			files = append(files, w.Text)
		}
	}
	return files
}

func (r *Reader) matches(abs string) []string {
	dir, pattern := path.Split(abs)
	var matches []string
	for _, name := range r.Files.List(path.Clean(dir)) {
		if !paths.Match(pattern, name) {
			continue
		}
		if len(matches) == maxMatches {
			r.call.Unfollowed = true
			break
		}
		matches = append(matches, dir+name)
	}
	return matches
}

// fileChange is a write whose text the call does not spell out.
type fileChange struct {
	copyOf string
	// byCall says that the call's own text does it. What a task generates is taken to be as it was last time.
	byCall bool
}

func (r *Reader) noteChange(c *facts.Command, write facts.Effect) {
	if !r.seesFiles() || write.Path.Text == "/dev/null" {
		return
	}
	if r.changed == nil {
		r.changed = map[string]fileChange{}
	}
	abs := r.abs(write.Path)
	change := fileChange{byCall: r.changed[abs].byCall || !r.followed()}
	if write.From != "" && write.Access != facts.Append {
		change.copyOf = r.Paths.Abs(c.Dir, write.From)
	}
	r.changed[abs] = change
}

// openFiles is the facts.Files that a task runner sees.
type openFiles struct{ *Reader }

func (f openFiles) Read(abs string) facts.File {
	const workPerManifest, workPerManifestByte = 500, 20
	manifest := f.open(abs)
	f.Paths.Work.Spend(workPerManifest + workPerManifestByte*len(manifest.Text))
	return manifest
}

func (f openFiles) List(dir string) []string { return f.Files.List(dir) }

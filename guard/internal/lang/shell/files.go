package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/patch"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// file is a resolved path on one machine.
type file struct {
	machine int
	path    string
}

// noteChanges records what a command leaves in files and directories that the call may go on to use.
func (r *Reader) noteChanges(c *facts.Command) {
	for _, effect := range c.Effects {
		if effect.Access.Writes() {
			r.noteChange(c, effect)
		}
		switch {
		case effect.Redirect:
		case effect.Access == facts.MakeDir:
			r.madeDirs = append(r.madeDirs, r.abs(effect.Path))
		case effect.Access.Removes() && r.seesFiles():
			r.noteRemoval(effect.Path)
		case !effect.Access.Writes():
		case c.Fetches:
			r.write(r.abs(effect.Path), paths.Fetched, false)
		case c.Program == "tee" || c.Program == "sponge":
			r.write(r.abs(effect.Path), r.inputText(), effect.Access == facts.Append)
		case effect.From != "" && len(r.files) > 0:
			r.noteCopy(effect)
		}
	}
	if c.Patch != "" {
		r.addPatch(c)
	}
}

// noteRemoval takes a pattern to remove all that lies in the directory where it starts.
func (r *Reader) noteRemoval(w facts.Word) {
	abs := r.abs(w)
	if at := strings.IndexAny(abs, paths.Wildcards); w.Glob && at >= 0 {
		abs = path.Dir(abs[:at+1])
	}
	r.removed = append(r.removed, abs)
}

// noteClone records the repositories that a followed file makes, and marks the Git commands that it runs in them.
func (r *Reader) noteClone(c *facts.Command) {
	if c.Program != "git" || !r.followed() || !r.derive(len(r.clones)) {
		return
	}
	dir := c.Dir
	for _, step := range c.Global().Values("-C") {
		dir = r.Paths.Abs(dir, step.Text)
	}
	if own := c.OfSubcommand(); c.Subcommand == "clone" && len(own.Operands) > 0 {
		target := own.Operand(len(own.Operands) - 1)
		if paths.IsRemote(target) || strings.Contains(target, "://") || len(own.Operands) == 1 {
			target = strings.TrimSuffix(paths.Base(target), ".git")
		}
		r.clones = append(r.clones, r.Paths.Abs(dir, target))
	}
	inClone := func(clone string) bool {
		return r.Paths.Within(clone, dir) && !r.Paths.Within(clone, r.Paths.Workspace)
	}
	c.InScratchRepository = r.Paths.Class(dir) == paths.Temp || strings.Contains(dir, paths.Output) ||
		slices.ContainsFunc(r.clones, inClone)
}

func (r *Reader) noteCopy(write facts.Effect) {
	if text, known := r.contentOf(facts.Lit(write.From)); known {
		r.write(r.abs(write.Path), text, false)
	} else if !write.Maybe {
		delete(r.files, file{machine: r.machine, path: r.abs(write.Path)})
	}
}

func (r *Reader) write(path, text string, appends bool) {
	if r.files == nil {
		r.files = map[file]facts.Written{}
	}
	target, written := file{machine: r.machine, path: path}, facts.Written{Text: text}
	if appends {
		earlier, ok := r.files[target]
		written = facts.Written{Text: earlier.Text + text, Appended: earlier.Appended || !ok}
	}
	if path != "/dev/null" && r.spendBytes(len(written.Text)) {
		r.files[target] = written
	}
}

func (r *Reader) reportWritten() {
	for target, written := range r.files {
		if target.machine != 0 || strings.HasPrefix(target.path, "/dev/") || paths.HasMark(target.path) {
			continue
		}
		if r.call.Written == nil {
			r.call.Written = map[string]facts.Written{}
		}
		r.call.Written[target.path] = written
	}
}

// contentOf returns what the call itself put into a file, which includes its input.
func (r *Reader) contentOf(name facts.Word) (string, bool) {
	if wordlist.Has("- /dev/stdin /dev/fd/0", name.Text) {
		return r.stdin.text, r.stdin.connected
	}
	if len(r.files) == 0 {
		return "", false
	}
	written, ok := r.files[file{machine: r.machine, path: r.abs(name)}]
	if ok && !strings.HasPrefix(name.Text, "/dev/fd/") {
		// The write may not have happened, or not have been the last.
		r.Unsure()
	}
	return written.Text, ok
}

func (r *Reader) addPatch(c *facts.Command) {
	dir := r.abs(c.RunsIn)
	for _, p := range patch.Files(c.Patch) {
		if p.Abs = r.Paths.Abs(dir, p.Text); r.derive(1) && !c.Remote {
			r.call.Paths = append(r.call.Paths, p)
		}
	}
}

// Package loss works out what a Git command would discard that exists nowhere else afterwards.
// It errs towards not knowing: the verdict on the command's text then stands.
package loss

import (
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/internal/generated"
)

// Kind is how Git sees a file.
type Kind uint8

// The kinds of file.
const (
	Modified Kind = iota
	Untracked
	Ignored
	// Generated is a file that is discarded, and is no loss.
	Generated
)

// Loss is what one command discards. The zero value knows nothing.
type Loss struct {
	// Known says that this is all of it.
	Known bool
	// Files holds resolved paths. One that is not Modified may be a directory.
	Files            map[string]Kind
	Commits, Stashes int
	// BeyondCopies says that a copy of Files, taken before the call, would miss something: a version
	// that only the index has, or one that an earlier command is yet to write.
	BeyondCopies bool
}

// IsNone reports whether the command is known to lose nothing.
func (l Loss) IsNone() bool { return l.Known && l.String() == "" }

// IsOnlyFiles reports whether a copy of Files would save all that the command loses.
func (l Loss) IsOnlyFiles() bool { return l.Known && l.Commits+l.Stashes == 0 && !l.BeyondCopies }

// String counts what is lost, as in "3 modified files, 2 commits".
func (l Loss) String() string {
	var files [Generated + 1]int
	for _, kind := range l.Files {
		files[kind]++
	}
	var parts []string
	count := func(n int, one, several string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, strconv.Itoa(n)+" "+several)
		}
	}
	count(files[Modified], "modified file", "modified files")
	count(files[Untracked], "untracked file", "untracked files")
	count(files[Ignored], "ignored file or directory", "ignored files or directories")
	count(l.Commits, "commit", "commits")
	count(l.Stashes, "stash", "stashes")
	return strings.Join(parts, ", ")
}

// Config is what a Finder knows.
type Config struct {
	Call    *facts.Call
	Pending facts.Pending
	Paths   *paths.Resolver
	Disk    facts.Disk
	Getenv  func(name string) string
	Git     func(dir string, args ...string) ([]byte, error)
	// KeepsCopies says that the untracked files, and the small ignored ones, are copied before the call runs.
	KeepsCopies bool
}

// Finder answers for the commands of one call.
type Finder struct {
	Config
	found map[*facts.Command]Loss
}

// maxDiscards bounds the work, since each one looks at all the commands before it.
const maxDiscards = 64

// Of returns what a command of the call discards. A nil Finder knows nothing.
func (f *Finder) Of(c *facts.Command) Loss {
	// WebAssembly can start no Git, and saying so here leaves this package out of the module.
	if runtime.GOARCH == "wasm" || f == nil || !IsDiscard(c) {
		return Loss{}
	}
	loss, ok := f.found[c]
	if !ok && len(f.found) < maxDiscards {
		if f.found == nil {
			f.found = map[*facts.Command]Loss{}
		}
		loss = f.find(c)
		f.found[c] = loss
	}
	return loss
}

func (f *Finder) find(c *facts.Command) Loss {
	earlier, ok := f.before(c)
	if !ok || !isPlain(c) {
		return Loss{}
	}
	loss := Loss{Known: true, Files: map[string]Kind{}}
	for _, start := range [...]string{c.Dir, c.DirIfCdFails} {
		if start == "" {
			continue
		}
		d := &discard{Finder: f, command: c, args: c.OfSubcommand(), loss: &loss}
		if d.repository, ok = f.repositoryOf(c, start); !ok || !d.open() {
			return Loss{}
		}
		d.replay(earlier)
		d.noteLaterCommands(f.Call.Commands[slices.Index(f.Call.Commands, c)+1:])
		d.findLoss()
	}
	return loss
}

// lose notes a file by its path in the repository.
func (d *discard) lose(relative string, kind Kind) {
	if d.Disk.IsDir(d.abs(relative)) {
		relative = path.Clean(relative) + "/"
	}
	if kind == Untracked && generated.Is(relative, generated.NotIgnored) ||
		kind == Ignored && generated.Is(relative, generated.Ignored) {
		kind = Generated
	}
	d.loss.Files[d.abs(relative)] = kind
}

func (d *discard) abs(relative string) string { return path.Join(d.repository.Root, relative) }

// giveUp says that the command may lose more than has been found.
func (d *discard) giveUp() { d.loss.Known = false }

// check gives up if Git had no answer.
func (d *discard) check(err error) {
	if err != nil {
		d.giveUp()
	}
}

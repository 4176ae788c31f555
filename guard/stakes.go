package guard

import (
	"maps"
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/stakes"
)

// Change is what a call does to a path that is at stake.
type Change uint8

const (
	// MayChange is for a call whose effects are not all known. It may change the file, or any file in the directory.
	MayChange = Change(stakes.Unknown)
	// Overwrite replaces a file, or the one to which a link leads.
	Overwrite = Change(stakes.Overwrite)
	// Delete removes a file or a link, and no directory.
	Delete = Change(stakes.Delete)
	// DeleteTree removes a path with all that lies below it.
	DeleteTree = Change(stakes.DeleteTree)
	// Move takes a path away and means to keep its content, which a slip in the destination can still lose.
	Move = Change(stakes.Move)
)

// Stake is a path whose content a call may destroy. It need not exist.
type Stake struct {
	// Path is absolute, with forward slashes.
	Path   string
	Change Change
	// IsPattern says that the shell expands the wildcards in Path, and in Source.
	IsPattern bool
	// Source is what an Overwrite copies to Path, or "". If it is a directory, each file in it overwrites
	// the one at the same place below Path.
	Source string
	// Names narrow a DeleteTree to what matches one of these patterns, as those of find do.
	Names []string
	// IsFinal says that the call leaves the path deleted or, for an Overwrite, holding Text.
	IsFinal bool
	Text    string
}

// keepsCopies reports whether anybody will copy what is at stake.
func (in *inspection) keepsCopies() bool {
	return in.env.KeepsCopies && in.context.Disk != nil && in.snapshot.Undo().Enabled
}

// stakes is for the call as it was last read.
func (in *inspection) stakes() []Stake {
	if !in.keepsCopies() {
		return nil
	}
	var all []Stake
	for _, c := range in.facts.Commands {
		files := in.context.Loss.Of(c).Files
		for _, file := range slices.Sorted(maps.Keys(files)) {
			all = append(all, Stake{Path: file, Change: DeleteTree})
		}
	}
	config := stakes.Config{
		Paths: &in.paths, Disk: in.context.Disk, IsDisposable: in.isDisposable,
		HasUnknownEffects: in.request.MayChangeAnyFile(),
	}
	for _, s := range stakes.Of(&in.facts, config) {
		all = append(all, Stake{
			Path: s.Path, Change: Change(s.Change), IsPattern: s.IsPattern, Source: s.Source, Names: s.Names,
			IsFinal: s.IsFinal && !in.nested,
		})
	}
	if len(all) == 1 && all[0].Change == Overwrite && !in.nested {
		all[0].Text, all[0].IsFinal = in.request.WholeText()
	}
	return all
}

func (in *inspection) isDisposable(abs string) bool {
	// An early stage may have stopped the call before the policy had a say.
	x := in.context
	x.Policy = in.snapshot
	return x.IsDisposable(abs)
}

package copies

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// patience is how long a person's command waits for the store, or reads files.
const patience = 5 * time.Minute

// Copies lists those of a project, or with none of every project, oldest first. An error is about
// copies that could not be read, and comes with the rest.
func (s Store) Copies(project Path) ([]*Copy, error) {
	if s.dir == "" {
		return nil, nil
	}
	files, err := s.copyFiles(project)
	var all []*Copy
	for _, file := range files {
		c, loadErr := s.load(file)
		if loadErr == nil && !s.isExpired(c) {
			all = append(all, c)
		} else if !errors.Is(loadErr, fs.ErrNotExist) {
			err = errors.Join(err, loadErr)
		}
	}
	slices.SortStableFunc(all, func(a, b *Copy) int { return a.Time.Compare(b.Time) })
	return all, err
}

// ByID finds a copy of any project. It is nil if there is none.
func (s Store) ByID(id string) (*Copy, error) {
	files, err := s.copyFiles("")
	i := slices.IndexFunc(files, func(file string) bool { return strings.HasSuffix(file, "-"+id+".json") })
	if i < 0 {
		return nil, err
	}
	c, err := s.load(files[i])
	if err != nil || s.isExpired(c) {
		return nil, err
	}
	return c, nil
}

// IsAmong reports whether the file is one of the paths, or lies below one.
func (f File) IsAmong(paths []Path) bool {
	return slices.ContainsFunc(paths, func(p Path) bool { return p.holds(f.Path) })
}

// Fate is what has become of a file since it was kept.
type Fate uint8

// The fates.
const (
	Intact Fate = iota
	Deleted
	Overwritten
	// EditedSince says that the file is neither as it was kept, nor as the call left it.
	EditedSince
)

func (f File) fate(now Version) Fate {
	switch {
	case now == f.version():
		return Intact
	case now == missing:
		return Deleted
	case f.Restored || f.After != "" && f.After != now:
		return EditedSince
	}
	return Overwritten
}

// Loss is a file that a copy can bring back.
type Loss struct {
	File
	Fate Fate
	// Later says that the file outlived the call, so that something else has most likely changed it.
	Later bool
}

// IsSerious is false for a file that the call only moved, that it spared, or that a tool can make again.
func (l Loss) IsSerious() bool { return !l.Later && !l.Generated && !l.Moved }

// Damage is a copy, and what it can bring back.
type Damage struct {
	*Copy
	Losses []Loss
}

// Survey compares copies, oldest first, with the disk. It leaves out directories, what has been restored,
// and the copies with nothing else. Where several hold one version of a file, it takes the likeliest
// call for the one that destroyed it.
func Survey(copies []*Copy) []Damage {
	type kept struct {
		path    Path
		version Version
	}
	culprits := map[kept]*Copy{}
	isKnown := map[kept]bool{}
	for _, c := range copies {
		for _, f := range c.Files {
			key := kept{path: f.Path, version: f.version()}
			earlier := culprits[key]
			if earlier == nil || !f.Precaution || !isKnown[key] || c.Reply == "" || c.Reply != earlier.Reply {
				culprits[key], isKnown[key] = c, !f.Precaution
			}
		}
	}
	disk := newObserver(time.Now().Add(patience))
	var damage []Damage
	for _, c := range copies {
		d := Damage{Copy: c}
		for _, f := range c.Files {
			if f.Mode.IsDir() || f.Restored || culprits[kept{path: f.Path, version: f.version()}] != c {
				continue
			}
			if fate := f.fate(disk.now(f)); fate != Intact {
				d.Losses = append(d.Losses, Loss{File: f, Fate: fate, Later: f.wasSpared()})
			}
		}
		if d.Losses != nil {
			damage = append(damage, d)
		}
	}
	return damage
}

// Latest picks the last call that destroyed one of the paths, or with none anything. It is nil if none did.
// It passes over restores, and turns to lesser losses only where there are no others.
func Latest(damage []Damage, paths []Path) *Copy {
	named := func(l Loss) bool { return len(paths) == 0 || l.IsAmong(paths) }
	for _, counts := range []func(Loss) bool{
		func(l Loss) bool { return named(l) && l.IsSerious() },
		func(l Loss) bool { return named(l) && (!l.Later || l.Fate == Deleted || len(paths) > 0) },
	} {
		for _, d := range slices.Backward(damage) {
			if d.Undoes == "" && slices.ContainsFunc(d.Losses, counts) {
				return d.Copy
			}
		}
	}
	return nil
}

package copies

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	blockSize     = 4096
	pruneInterval = 6 * time.Hour
	// longestWait is how long a call may wait for the user's consent, as far as eviction goes.
	longestWait = 24 * time.Hour
)

// usage spares each copy a count of the whole store.
type usage struct {
	// Bytes is never less than what the store takes: it grows before anything is written.
	Bytes  int64     `json:"bytes"`
	Pruned time.Time `json:"pruned"`
	// Limits are those that were last in force.
	Limits Limits `json:"limits"`
}

func (s Store) usageFile() string { return filepath.Join(s.dir, "usage.json") }

// readUsage gives one that is due to be pruned, and so to be counted again, if the file is lost.
func (s Store) readUsage() usage {
	var u usage
	if data, err := os.ReadFile(s.usageFile()); err != nil || json.Unmarshal(data, &u) != nil {
		return usage{}
	}
	return u
}

func (u usage) isDue() bool { return time.Since(u.Pruned).Abs() > pruneInterval }

func inBlocks(size int64) int64 { return (size/blockSize + 1) * blockSize }

// listedSize is the most that a file takes in its copy's list, with all that may be noted about it later.
func listedSize(f File) int64 {
	const fields = 464
	path, _ := json.Marshal(f.Path)
	return int64(len(path) + fields)
}

// demand is the room that a new copy needs, for all its files and for those that it cannot go without.
type demand struct{ all, essential int64 }

func (d *demand) add(bytes int64, isOptional bool) {
	if d.all += bytes; !isOptional {
		d.essential += bytes
	}
}

// reserve makes room for a new copy, and reports whether there is some for its optional files too.
func (s Store) reserve(needed demand, next *Copy, spared []string) (fitsAll bool, err error) {
	if needed.essential > s.limits.Bytes {
		return false, ErrNoRoom
	}
	u := s.readUsage()
	if u.isDue() || u.Bytes+needed.all > s.limits.Bytes {
		if u, err = s.prune(needed, next, spared); err != nil {
			return false, err
		}
	}
	bytes := needed.all
	if fitsAll = u.Bytes+bytes <= s.limits.Bytes; !fitsAll {
		bytes = needed.essential
	}
	if u.Bytes, u.Limits = u.Bytes+bytes, s.limits; u.Bytes > s.limits.Bytes && bytes > 0 {
		return false, ErrNoRoom
	}
	return fitsAll, writeJSON(s, s.usageFile(), u)
}

// census is a count of the whole store, kept true while copies are dropped from it.
type census struct {
	Store
	copies []*Copy
	// users counts the files that have each hash.
	users map[string]int
	bytes int64
}

// prune removes what has expired or is unused, and then evicts as far as the next copy needs.
func (s Store) prune(needed demand, next *Copy, spared []string) (usage, error) {
	c, err := s.count(next)
	if err != nil {
		return usage{}, err
	}
	all := func(File) bool { return true }
	c.copies = slices.DeleteFunc(c.copies, func(old *Copy) bool { return slices.Contains(spared, old.ID) })
	for _, old := range c.copies {
		if s.isExpired(old) {
			c.drop(old, all)
		}
	}
	// Once the store is full, an eighth of it is freed, or every call would have to count it again.
	evict := func(room int64, drops func(*Copy, File) bool) {
		if c.bytes+room <= s.limits.Bytes {
			return
		}
		for _, old := range c.copies {
			if c.bytes+room > s.limits.Bytes/8*7 {
				c.drop(old, func(f File) bool { return drops(old, f) })
			}
		}
	}
	evict(needed.all, isSpare)
	// A small file frees little room, so it outlasts a large one of its age by far.
	weights := map[*Copy]float64{}
	for _, old := range c.copies {
		for _, f := range old.Files {
			weights[old] += float64(inBlocks(f.Size)) * time.Since(old.Time).Seconds()
		}
	}
	slices.SortStableFunc(c.copies, func(a, b *Copy) int { return cmp.Compare(weights[b], weights[a]) })
	evict(needed.essential, func(*Copy, File) bool { return true })
	return usage{Bytes: c.bytes, Pruned: time.Now(), Limits: s.limits}, c.removeUnused()
}

// isSpare reports whether a kept file stands for nothing that is gone.
func isSpare(c *Copy, f File) bool {
	info, err := os.Lstat(string(f.Path))
	if err != nil || f.Generated {
		return f.Generated
	}
	if f.Precaution && f.Stamp == "" {
		return f.wasSpared() || info.Size() == f.Size && changeTime(info).Before(c.Time)
	}
	return f.Restored || f.wasSpared() || f.isUntouched(info) && (f.Precaution || time.Since(c.Time) > longestWait)
}

// count takes the content that the next copy shares as in use. It fails unless it has seen every copy,
// since the content of one that it missed would be removed.
func (s Store) count(next *Copy) (*census, error) {
	// This is for the directories and the small files.
	c := &census{Store: s, users: map[string]int{}, bytes: 8 * blockSize}
	files, err := s.copyFiles("")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		old, err := s.load(file)
		if errors.Is(err, errDamaged) {
			_ = os.Remove(file) // It names nothing that could be restored.
			continue
		} else if err != nil {
			return nil, err
		}
		c.copies, c.bytes = append(c.copies, old), c.bytes+2*blockSize
		for _, f := range old.Files {
			c.bytes += listedSize(f)
			c.use(f, 1)
		}
	}
	for _, f := range next.Files {
		if s.has(f) {
			c.use(f, 1)
		}
	}
	slices.SortFunc(c.copies, func(a, b *Copy) int { return a.Time.Compare(b.Time) })
	return c, nil
}

// use adds one user of a file's content, or takes one away.
func (c *census) use(f File, change int) {
	before := c.users[f.Hash]
	if c.users[f.Hash] += change; f.Hash != "" && (before == 0 || before+change == 0) {
		c.bytes += int64(change) * inBlocks(f.Size)
	}
}

// drop takes files out of a copy. If the shorter list cannot be written, they all stay in use.
func (c *census) drop(old *Copy, drops func(File) bool) {
	shorter, dropped := *old, []File{}
	shorter.Files = slices.DeleteFunc(slices.Clone(old.Files), func(f File) bool {
		if !drops(f) {
			return false
		}
		dropped = append(dropped, f)
		return true
	})
	if len(dropped) == 0 || c.save(&shorter) != nil {
		return
	}
	if *old = shorter; len(old.Files) == 0 {
		c.bytes -= 2 * blockSize
	}
	for _, f := range dropped {
		c.bytes -= listedSize(f)
		c.use(f, -1)
	}
}

func (c *census) removeUnused() error {
	objects, err := filesIn(c.objectsDir(), "*")
	for _, object := range objects {
		if c.users[filepath.Base(object)] == 0 {
			err = errors.Join(err, os.Remove(object))
		}
	}
	// A kill may have left this.
	_ = os.Remove(c.tempFile())
	projects, _ := filesIn(c.projectsDir(), "*")
	for _, dir := range projects {
		if left, listErr := filesIn(dir, "*-*.json"); listErr == nil && len(left) == 0 {
			_ = os.RemoveAll(dir)
		}
	}
	return err
}

// Forget purges files from copies for good: those at or below the paths, or with no paths all of them.
// Content stays for as long as another copy has it too.
func (s Store) Forget(copies []*Copy, paths []Path) error {
	unlock, err := s.lock(time.Now().Add(patience))
	if err != nil {
		return err
	}
	defer unlock()
	for _, stale := range copies {
		c, err := s.load(s.copyFile(stale))
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		before := len(c.Files)
		c.Files = slices.DeleteFunc(c.Files, func(f File) bool { return len(paths) == 0 || f.IsAmong(paths) })
		if len(c.Files) == before {
			continue
		}
		if err := s.save(c); err != nil {
			return err
		}
	}
	return s.pruneNow()
}

func (s Store) pruneNow() error {
	u, err := s.prune(demand{}, &Copy{}, nil)
	if err == nil {
		// On a full disk the old count stands, which is only too high.
		_ = writeJSON(s, s.usageFile(), u)
	}
	return err
}

// Expire removes the copies that are past their time. Keep does that too, but it may have been turned off.
func (s Store) Expire() error {
	if _, err := os.Stat(s.objectsDir()); err != nil || !s.readUsage().isDue() {
		return nil
	}
	unlock, err := s.lock(time.Now().Add(patience))
	if err != nil {
		return err
	}
	defer unlock()
	return s.pruneNow()
}

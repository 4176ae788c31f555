package copies

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Source is a file to keep.
type Source struct {
	Path Path
	// Info is from Lstat.
	Info fs.FileInfo
	// These are as in File. One of the first two is left out if it cannot be kept, and that is no error.
	Precaution, Generated, Moved bool
	// IsDeleted says that the call leaves the file deleted. Text, if it is not nil, is what it leaves in it.
	IsDeleted bool
	Text      *string
}

// ErrNoRoom is the error for files that do not fit within the store's limit.
var ErrNoRoom = errors.New("the store has no room for it")

// Keep stores the sources as a new copy, whose ID, Time and Files it fills in. With nothing to keep it
// leaves ID empty. An error means that no copy was made.
func (s Store) Keep(c *Copy, sources []Source, deadline time.Time) error {
	if err := s.read(c, sources, deadline); err != nil || len(c.Files) == 0 {
		return err
	}
	unlock, err := s.lock(deadline)
	if err != nil {
		return err
	}
	defer unlock()
	return s.store(c, deadline)
}

// read works out the hashes. It needs no lock, so a large copy holds up no other for that long.
func (s Store) read(c *Copy, sources []Source, deadline time.Time) error {
	earlier := map[Path]File{}
	if slices.ContainsFunc(sources, func(source Source) bool { return source.Precaution }) {
		if last := s.loadRecent(c.Project, s.readRecent(c.Project).Precaution); last != nil {
			for _, f := range last.Files {
				earlier[f.Path] = f
			}
		}
	}
	c.Files = make([]File, 0, len(sources))
	for _, source := range sources {
		f := describe(source.Path, source.Info)
		f.Precaution, f.Generated, f.Moved = source.Precaution, source.Generated, source.Moved
		var err error
		if known := earlier[f.Path]; known.isUntouched(source.Info) {
			f.Hash, f.Size = known.Hash, known.Size
		} else if !f.Mode.IsDir() {
			err = f.readContent(io.Discard, deadline)
		}
		if source.IsDeleted {
			f.After = missing
		} else if source.Text != nil {
			sum := sha256.Sum256([]byte(*source.Text))
			f.After = File{Hash: hex.EncodeToString(sum[:]), Mode: f.Mode}.version()
		}
		if err == nil {
			c.Files = append(c.Files, f)
		} else if !c.goesWithout(f, err) {
			return err
		}
	}
	return nil
}

func (f File) isOptional() bool { return f.Precaution || f.Generated }

// goesWithout reports whether the copy is still of use without a file that could not be kept.
func (c *Copy) goesWithout(f File, err error) bool {
	if _, statErr := os.Lstat(string(f.Path)); errors.Is(statErr, fs.ErrNotExist) {
		return true
	}
	if f.isOptional() && !c.saidWhy {
		c.saidWhy = true
		c.addNotKept(fmt.Sprintf("%s and perhaps more (%v)", f.Path, err))
	}
	return f.isOptional()
}

func (c *Copy) addNotKept(what string) {
	if c.NotKept != "" {
		c.NotKept += "; "
	}
	c.NotKept += what
}

// store needs the lock. No copy among spared is evicted to make room.
func (s Store) store(c *Copy, deadline time.Time, spared ...string) error {
	var needed demand
	isNew := map[string]bool{}
	for _, f := range c.Files {
		bytes := listedSize(f)
		if !isNew[f.Hash] && !s.has(f) {
			isNew[f.Hash] = true
			bytes += inBlocks(f.Size)
		}
		needed.add(bytes, f.isOptional())
	}
	// This is for the rest of the copy's own file.
	needed.add(2*blockSize, needed.essential == 0)
	fitsAll, err := s.reserve(needed, c, spared)
	if err != nil {
		return err
	}
	if !fitsAll {
		c.Files = slices.DeleteFunc(c.Files, File.isOptional)
		c.addNotKept("the files that the call may change (the store is full of files that are gone)")
	}
	stored := c.Files[:0]
	for _, f := range c.Files {
		if isNew[f.Hash] && !s.has(f) {
			if err := s.put(&f, deadline); err != nil && c.goesWithout(f, err) {
				continue
			} else if err != nil {
				return err
			}
		}
		stored = append(stored, f)
	}
	if c.Files = stored; len(stored) == 0 {
		return nil
	}
	return s.add(c, deadline)
}

// IDLength is the number of hexadecimal digits in an ID.
const IDLength = 8

func (s Store) add(c *Copy, deadline time.Time) error {
	var id [IDLength / 2]byte
	_, _ = rand.Read(id[:]) // It never fails.
	c.ID, c.Time = hex.EncodeToString(id[:]), time.Now().UTC()
	err := os.MkdirAll(s.projectDir(c.Project), 0o700)
	if err == nil {
		err = s.save(c)
	}
	if err != nil {
		c.ID = ""
		return err
	}
	s.settleBefore(c, deadline)
	return nil
}

package copies

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
)

// ErrTooSlow is the error for files that could not be read before the deadline.
var ErrTooSlow = errors.New("copying took too long")

var errGrew = errors.New("it grew while it was copied")

// describe gives all of a File but its Hash.
func describe(path Path, info fs.FileInfo) File {
	f := File{Path: path, Mode: info.Mode(), Shared: sharedAs(info)}
	if f.Mode&fs.ModeSymlink != 0 {
		f.Mode = fs.ModeSymlink
	}
	if !f.Mode.IsDir() {
		f.Size = info.Size()
	}
	// A file system's clock is coarse, so a file that has just been written can change again unnoticed.
	const clockTick = 2 * time.Second
	if changed := changeTime(info); time.Since(changed) > clockTick {
		f.Stamp = stampOf(info, changed)
	}
	return f
}

func stampOf(info fs.FileInfo, changed time.Time) string {
	return fmt.Sprintf("%x %x %x", info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
}

// isUntouched reports whether a path, as Lstat shows it, surely still has this version.
func (f File) isUntouched(info fs.FileInfo) bool {
	return f.Stamp != "" && f.Stamp == stampOf(info, changeTime(info))
}

// readContent passes a file's content, or a link's target, to w, and notes its hash and size.
func (f *File) readContent(w io.Writer, deadline time.Time) error {
	var content io.Reader
	if f.Mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(string(f.Path))
		if err != nil {
			return err
		}
		content, f.Size = strings.NewReader(target), int64(len(target))
	} else {
		// Should it have become a pipe meanwhile, a plain open would wait for ever.
		file, err := os.OpenFile(string(f.Path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(hash, w), io.LimitReader(timedReader{content, deadline}, f.Size+1))
	if err == nil && size > f.Size {
		err = &fs.PathError{Op: "read", Path: string(f.Path), Err: errGrew}
	}
	f.Hash, f.Size = hex.EncodeToString(hash.Sum(nil)), size
	return err
}

type timedReader struct {
	io.Reader
	deadline time.Time
}

func (r timedReader) Read(data []byte) (int, error) {
	if time.Now().After(r.deadline) {
		return 0, ErrTooSlow
	}
	return r.Reader.Read(data)
}

// has reports whether the store holds a file's content. The size shows one that a power cut has emptied.
func (s Store) has(f File) bool {
	info, err := os.Lstat(s.objectFile(f.Hash))
	return f.Mode.IsDir() || err == nil && info.Size() == f.Size
}

func (s Store) put(f *File, deadline time.Time) error {
	if err := s.writeTemp(func(w io.Writer) error { return f.readContent(w, deadline) }); err != nil {
		return err
	}
	return os.Rename(s.tempFile(), s.objectFile(f.Hash))
}

// get passes stored content to w. If that is damaged, the error comes only at its end.
func (s Store) get(f File, w io.Writer) error {
	object, err := os.Open(s.objectFile(f.Hash))
	if err != nil {
		return errors.New("its copy is missing from the store")
	}
	defer object.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(hash, w), object); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.Hash {
		// With it gone, the next call that keeps this content stores it anew.
		_ = os.Remove(object.Name())
		return errors.New("its copy is damaged")
	}
	return nil
}

// observer tells which version a path has now. It reads no file twice.
type observer struct {
	deadline time.Time
	seen     map[Path]Version
}

func newObserver(deadline time.Time) observer {
	return observer{deadline: deadline, seen: map[Path]Version{}}
}

// now takes a version that was kept, because a file that has not been touched since need not be read.
func (o observer) now(kept File) Version {
	version, ok := o.seen[kept.Path]
	if !ok {
		version = o.look(kept)
		o.seen[kept.Path] = version
	}
	return version
}

func (o observer) look(kept File) Version {
	info, err := os.Lstat(string(kept.Path))
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return missing
	case err != nil || !CanKeep(info):
		return unreadable
	case kept.isUntouched(info):
		return kept.version()
	}
	current := describe(kept.Path, info)
	if !info.IsDir() && current.readContent(io.Discard, o.deadline) != nil {
		return unreadable
	}
	return current.version()
}

// CanKeep is false for pipes, sockets and devices, which have no content to lose.
func CanKeep(info fs.FileInfo) bool { return info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 }

package copies

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// restoring is the name under which a file is put together, beside its place. It is always the same, so
// the next restore there clears away one that a kill has left.
const restoring = ".interlock-undo.tmp"

var errChanged = errors.New("it has just changed; try again")

// nearestDir splits a path at the deepest directory that exists. A kept path has no link in it, so one that
// is there now would lead a restore to another place.
func nearestDir(path Path) (dir, rest string, err error) {
	for dir = filepath.Dir(string(path)); ; dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) && dir != filepath.Dir(dir) {
			continue
		} else if err != nil {
			return "", "", err
		}
		resolved, err := filepath.EvalSymlinks(dir)
		// On Windows that also gives each name the letter case that the disk has.
		isItself := resolved == dir || runtime.GOOS == "windows" && strings.EqualFold(resolved, dir)
		if err != nil || !isItself || !info.IsDir() {
			return "", "", fmt.Errorf("%s is now a file or leads through a link; move that aside", dir)
		}
		rest, err = filepath.Rel(dir, string(path))
		return dir, rest, err
	}
}

// openParent makes the directories above a path, and returns the last as a root that no link can lead out of.
func openParent(path Path) (*os.Root, error) {
	dir, rest, err := nearestDir(path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(rest), 0o777); err != nil {
		return nil, err
	}
	return root.OpenRoot(filepath.Dir(rest))
}

// place puts a file back, in one step wherever it can, so that a kill or a full disk leaves what was there.
func (s Store) place(f File, wasMissing bool) error {
	parent, err := openParent(f.Path)
	if err != nil {
		return err
	}
	defer parent.Close()
	name := filepath.Base(string(f.Path))
	if f.Mode.IsDir() {
		return parent.Mkdir(name, 0o700)
	}
	_ = parent.Remove(restoring)
	defer func() { _ = parent.Remove(restoring) }()
	err = s.assemble(f, parent)
	info, statErr := parent.Lstat(name)
	isSameFile := statErr == nil && info.Mode().IsRegular() && f.Mode.IsRegular() && f.Shared == sharedAs(info)
	switch {
	case statErr == nil && wasMissing:
		return errChanged
	case isSameFile && errors.Is(err, fs.ErrPermission):
		// The directory is read-only, and the call wrote into the file as it stands.
		if err := s.get(f, io.Discard); err != nil {
			return err
		}
		return s.write(f, parent, name, os.O_TRUNC)
	case err != nil:
		return err
	case isSameFile && f.Shared != "":
		// A rename would leave its other names as the call left them. There is room, once the trial is removed.
		_ = parent.Remove(restoring)
		return s.write(f, parent, name, os.O_TRUNC)
	}
	return parent.Rename(restoring, name)
}

func (s Store) assemble(f File, parent *os.Root) error {
	if f.Mode&fs.ModeSymlink != 0 {
		var target strings.Builder
		if err := s.get(f, &target); err != nil {
			return err
		}
		return parent.Symlink(target.String(), restoring)
	}
	return s.write(f, parent, restoring, os.O_CREATE|os.O_EXCL)
}

func (s Store) write(f File, parent *os.Root, name string, flags int) error {
	file, err := parent.OpenFile(name, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(s.get(f, file), file.Chmod(f.Mode), file.Close())
}

func setMode(dir File) error {
	parent, err := openParent(dir.Path)
	if err != nil {
		return err
	}
	defer parent.Close()
	return parent.Chmod(filepath.Base(string(dir.Path)), dir.Mode&^fs.ModeDir)
}

// Package atomicfile replaces files that other programs may be reading.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data in place in one step. A symbolic link stays a link, and a
// file keeps its mode; perm is for a new one.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if link, linkErr := os.Readlink(path); linkErr == nil {
			return fmt.Errorf("%s is a link to %s, which does not exist", path, link)
		}
		// A directory is as private as the first file in it.
		target, err = path, os.MkdirAll(filepath.Dir(path), perm|perm&0o444>>2)
	}
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		if perm = info.Mode().Perm(); perm&0o200 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
	}
	temp, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(data)
	if err := cmp.Or(err, temp.Chmod(perm), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}

package copies

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Store is one user's copies. Any number of processes may use it at once.
//
// Whoever changes it holds its lock. Each file appears whole, by a rename, and content is stored before the
// copy that names it and removed after. So a reader needs no lock, and a kill leaves at worst unused content.
type Store struct {
	dir    string
	limits Limits
}

// Limits bound a store.
type Limits struct {
	Bytes int64         `json:"bytes"`
	Age   time.Duration `json:"age"`
	// MayBeLow says that they come from a faulty policy, which may have lost higher ones.
	MayBeLow bool `json:"-"`
}

// In returns the store in Interlock's directory. It is made when it is first needed.
func In(stateDir string, limits Limits) Store {
	if stateDir == "" {
		return Store{}
	}
	s := Store{dir: filepath.Join(stateDir, "copies", "v1"), limits: limits}
	if limits.MayBeLow {
		last := s.readUsage().Limits
		s.limits = Limits{Bytes: max(limits.Bytes, last.Bytes), Age: max(limits.Age, last.Age)}
	}
	return s
}

// Dir is the directory that holds all of the store.
func (s Store) Dir() string { return filepath.Dir(s.dir) }

func (s Store) objectsDir() string  { return filepath.Join(s.dir, "objects") }
func (s Store) projectsDir() string { return filepath.Join(s.dir, "projects") }
func (s Store) lockFile() string    { return filepath.Join(s.dir, "lock") }
func (s Store) tempFile() string    { return filepath.Join(s.dir, "temp") }

func (s Store) objectFile(hash string) string { return filepath.Join(s.objectsDir(), hash) }

func (s Store) projectDir(project Path) string {
	name := filepath.Clean(string(project))
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		name = strings.ToLower(name)
	}
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(s.projectsDir(), hex.EncodeToString(sum[:8]))
}

// copyFile has a name that sorts by time.
func (s Store) copyFile(c *Copy) string {
	return filepath.Join(s.projectDir(c.Project), fmt.Sprintf("%019d-%s.json", c.Time.UnixNano(), c.ID))
}

var errNoHome = errors.New("there is no home directory to keep copies in")

// lock waits for the store until the deadline. The system lets go of the lock of a process that dies.
func (s Store) lock(deadline time.Time) (unlock func(), err error) {
	if s.dir == "" {
		return nil, errNoHome
	}
	if err := s.create(); err != nil {
		return nil, err
	}
	type result struct {
		unlock func()
		err    error
	}
	locked, gaveUp := make(chan result), make(chan struct{})
	go func() {
		unlock, err := lockedfile.MutexAt(s.lockFile()).Lock()
		select {
		case locked <- result{unlock: unlock, err: err}:
		case <-gaveUp:
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case r := <-locked:
		return r.unlock, r.err
	case <-time.After(time.Until(deadline)):
		close(gaveUp)
		return nil, errors.New("another process has the store locked")
	}
}

func (s Store) create() error {
	if _, err := os.Stat(s.objectsDir()); err == nil {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	// Some people keep their home directory in Git, whose status must not show these.
	if err := os.WriteFile(filepath.Join(s.Dir(), ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	return os.MkdirAll(s.objectsDir(), 0o700)
}

// writeTemp fills the one temporary file, which the lock guards. The caller renames it.
func (s Store) writeTemp(fill func(io.Writer) error) error {
	file, err := os.OpenFile(s.tempFile(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = cmp.Or(fill(file), file.Close()); err != nil {
		_ = os.Remove(s.tempFile()) // This frees what a full disk took of it.
	}
	return err
}

func writeJSON[Value any](s Store, file string, value Value) error {
	if err := s.writeTemp(func(w io.Writer) error { return json.NewEncoder(w).Encode(value) }); err != nil {
		return err
	}
	return os.Rename(s.tempFile(), file)
}

// save writes a copy, or removes one that has no file left.
func (s Store) save(c *Copy) error {
	if len(c.Files) == 0 {
		return os.Remove(s.copyFile(c))
	}
	return writeJSON(s, s.copyFile(c), c)
}

var errDamaged = errors.New("it is damaged")

func (s Store) load(file string) (*Copy, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	c := new(Copy)
	isSound := json.Unmarshal(data, c) == nil && filepath.Base(s.copyFile(c)) == filepath.Base(file)
	for _, f := range c.Files {
		hash, err := hex.DecodeString(f.Hash)
		isSound = isSound && filepath.IsAbs(string(f.Path)) && filepath.Clean(string(f.Path)) == string(f.Path) &&
			err == nil && (len(hash) == sha256.Size || f.Mode.IsDir())
	}
	if !isSound {
		return nil, fmt.Errorf("%s: %w", file, errDamaged)
	}
	return c, nil
}

// copyFiles lists the copies of a project, oldest first. With no project it lists those of each in turn.
func (s Store) copyFiles(project Path) ([]string, error) {
	dirs := []string{s.projectDir(project)}
	if project == "" {
		var err error
		if dirs, err = filesIn(s.projectsDir(), "*"); err != nil {
			return nil, err
		}
	}
	var all []string
	for _, dir := range dirs {
		files, err := filesIn(dir, "*-*.json")
		if err != nil {
			return nil, err
		}
		all = append(all, files...)
	}
	return all, nil
}

// filesIn leaves out the dot files with which desktops litter directories.
func filesIn(dir, pattern string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []string
	for _, entry := range entries {
		if fits, _ := filepath.Match(pattern, entry.Name()); fits && entry.Name()[0] != '.' {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, err
}

func (s Store) isExpired(c *Copy) bool { return time.Since(c.Time) > s.limits.Age }

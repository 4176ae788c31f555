package transcripts

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	// This is SQLite as a wasm module, which costs nothing until a database is opened. The library's releases
	// after 0.32 hold it as Go source, which adds most of a minute and 1.5 GB of memory to a cold build.
	_ "github.com/ncruces/go-sqlite3/embed"
	"github.com/ncruces/go-sqlite3/vfs"
)

// snapshot is an SQLite database as it was at one moment.
//
// SQLite's own read-only mode creates and writes files beside a database that has a write-ahead log. So the
// files are opened here for reading alone, and SQLite keeps its index of the log in memory. That takes no lock.
// A writer that only adds to the log does no harm, and isStale shows when one has done more.
type snapshot struct {
	path  string
	state fileState
}

// fileState changes when the log is copied into the database, or begun again.
type fileState struct {
	size, modified int64
	logHeader      [32]byte
}

const readOnlyName = "interlock-read-only"

var registerReadOnly = sync.OnceFunc(func() { vfs.Register(readOnlyName, readOnlyFiles{}) })

func snapshotOf(path string) snapshot {
	// The log lies beside the database itself, and not beside a link to it.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return snapshot{path: path, state: stateOf(path)}
}

func stateOf(path string) (state fileState) {
	if info, err := os.Stat(path); err == nil {
		state.size, state.modified = info.Size(), info.ModTime().UnixNano()
	}
	if log, err := os.Open(path + "-wal"); err == nil {
		defer log.Close()
		_, _ = io.ReadFull(log, state.logHeader[:]) // An empty log has no header.
	}
	return state
}

func (s snapshot) isStale() bool { return stateOf(s.path) != s.state }

func (s snapshot) open() (*sqlite3.Conn, error) {
	registerReadOnly()
	// In exclusive mode SQLite does without the index file that connections share.
	address := "file:" + url.PathEscape(s.path) + "?vfs=" + readOnlyName + "&_pragma=locking_mode(exclusive)"
	return sqlite3.OpenFlags(address, sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
}

// readOnlyFiles is a file system for SQLite in which nothing can be changed.
type readOnlyFiles struct{}

func (readOnlyFiles) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	handle, err := os.Open(name)
	if err != nil && (flags&vfs.OPEN_WAL == 0 || !os.IsNotExist(err)) {
		return nil, flags, vfs.SystemError(err, sqlite3.CANTOPEN)
	}
	return readOnlyFile{handle: handle}, flags&^vfs.OPEN_READWRITE | vfs.OPEN_READONLY, nil
}

// Access shows SQLite the log, and hides a rollback journal, which it would try to apply.
func (readOnlyFiles) Access(name string, _ vfs.AccessFlag) (bool, error) {
	_, err := os.Stat(name)
	return err == nil && strings.HasSuffix(name, "-wal"), nil
}

func (readOnlyFiles) Delete(string, bool) error                { return nil }
func (readOnlyFiles) FullPathname(name string) (string, error) { return name, nil }

// readOnlyFile with no handle is the empty log of a database that was closed cleanly.
type readOnlyFile struct{ handle *os.File }

func (f readOnlyFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.handle == nil {
		return 0, io.EOF
	}
	return f.handle.ReadAt(p, offset)
}

func (f readOnlyFile) Size() (int64, error) {
	if f.handle == nil {
		return 0, nil
	}
	return f.handle.Seek(0, io.SeekEnd)
}

func (f readOnlyFile) Close() error {
	if f.handle == nil {
		return nil
	}
	return f.handle.Close()
}

func (readOnlyFile) WriteAt([]byte, int64) (int, error)              { return 0, sqlite3.READONLY }
func (readOnlyFile) Truncate(int64) error                            { return sqlite3.READONLY }
func (readOnlyFile) Sync(vfs.SyncFlag) error                         { return nil }
func (readOnlyFile) Lock(vfs.LockLevel) error                        { return nil }
func (readOnlyFile) Unlock(vfs.LockLevel) error                      { return nil }
func (readOnlyFile) CheckReservedLock() (bool, error)                { return false, nil }
func (readOnlyFile) SectorSize() int                                 { return 0 }
func (readOnlyFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return vfs.IOCAP_SUBPAGE_READ }

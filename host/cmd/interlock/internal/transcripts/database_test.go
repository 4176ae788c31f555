package transcripts

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

type database struct {
	*testing.T
	conn *sqlite3.Conn
	path string
}

func newDatabase(t *testing.T) database {
	path := filepath.Join(t.TempDir(), "open code#1%.db")
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	db := database{T: t, conn: conn, path: path}
	db.exec(`PRAGMA journal_mode = wal; PRAGMA synchronous = off; PRAGMA wal_autocheckpoint = 0;
		CREATE TABLE session (id text PRIMARY KEY, directory text);
		CREATE TABLE part (session_id text, data text);
		INSERT INTO session VALUES ('s', '/src/app')`)
	return db
}

func (db database) exec(sql string) {
	db.Helper()
	if err := db.conn.Exec(sql); err != nil {
		db.Fatal(err)
	}
}

func (db database) add(data string) {
	db.exec(fmt.Sprintf("INSERT INTO part VALUES ('s', '%s')", data))
}

// files are the contents and times of all that is in the database's directory.
func (db database) files() map[string]string {
	files := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(db.path), "*"))
	for _, path := range paths {
		data, readErr := os.ReadFile(path)
		info, statErr := os.Stat(path)
		if err := cmp.Or(readErr, statErr); err != nil {
			db.Fatal(err)
		}
		files[path] = info.ModTime().String() + string(data)
	}
	return files
}

func TestDatabaseIsReadWithItsLogAndLeftAsItWas(t *testing.T) {
	db := newDatabase(t)
	db.add(part(idA, 1, "read", "{}"))
	db.exec("PRAGMA wal_checkpoint(TRUNCATE)")
	db.add(part(idB, 2, "bash", "{}"))
	db.add(`{"type":"text"}`)
	db.add(`{"type":"to`)
	db.exec("BEGIN")
	db.add(part("uncommitted", 3, "write", "{}"))
	check := func(when string) {
		before := db.files()
		summary := expect(t, db.path, "read {} in /src/app of /src/app", "bash {} in /src/app of /src/app")
		if summary.BrokenLines != 1 || summary.Unread != 0 || !maps.Equal(before, db.files()) {
			t.Errorf("%s: the files changed, or %+v is wrong", when, summary)
		}
	}
	check("with a writer")
	if err := db.conn.Close(); err != nil {
		t.Fatal(err)
	}
	check("closed")
}

func TestDatabaseThatChangesWhileItIsRead(t *testing.T) {
	db := newDatabase(t)
	const rows = 3 * batchRows
	for i := range rows {
		db.add(part(strconv.Itoa(i), i, "read", "{}"))
	}
	calls := 0
	summary := Read([]string{db.path}, onlyCalls(func(Call) {
		// The log begins again, so its pages are no longer where the reader has noted them.
		if calls++; calls == 1 {
			db.exec("PRAGMA wal_checkpoint(TRUNCATE)")
			db.add(part("late", 0, "read", "{}"))
		}
	}), func(int64) {})
	if calls != rows+1 || summary.Repeats+summary.BrokenLines+summary.Unread > 0 {
		t.Errorf("%d calls, %+v", calls, summary)
	}
}

func TestOtherDatabases(t *testing.T) {
	db := newDatabase(t)
	db.exec("DROP TABLE part")
	if summary := expect(t, filepath.Dir(db.path)); summary.Unread != 0 || summary.Files != 0 {
		t.Errorf("another program's: %+v", summary)
	}
	if summary := expect(t, write(t, "opencode.db", sqliteMagic+"and no more")); summary.Unread != 1 {
		t.Errorf("a damaged one: %+v", summary)
	}
}

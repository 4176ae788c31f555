package transcripts

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// partsQuery leaves out the data of a row that is too long.
	partsQuery = `SELECT part.rowid, part.session_id, session.directory, octet_length(part.data),
		iif(octet_length(part.data) <= ?2, part.data, NULL)
		FROM part LEFT JOIN session ON session.id = part.session_id WHERE part.rowid > ?1 ORDER BY part.rowid`

	// Rows are held back until it is known that the files did not change under them.
	batchRows  = 512
	batchBytes = 4 << 20
	// maxRestarts is how often in a row a database may change before one batch of it is read.
	maxRestarts = 20
)

var errChanged = errors.New("it kept changing while it was read: try again when opencode is idle")

// partsScan is the position in the table of parts. It outlasts a connection.
type partsScan struct {
	*file
	lastRow   int64
	bytesRead int64
}

// partsBatch is some rows that follow each other.
type partsBatch struct {
	parts        []*toolPart
	broken, long int
	lastRow      int64
	bytes        int64
	more         bool
}

// readDatabase reads opencode.db, also while opencode is writing to it.
func (f *file) readDatabase() error {
	scan := partsScan{file: f}
	for restarts := 0; restarts < maxRestarts; restarts++ {
		from := scan.lastRow
		if err := scan.resume(); !errors.Is(err, errChanged) {
			return err
		}
		if scan.lastRow > from {
			restarts = 0
		}
	}
	return errChanged
}

// resume reads on to the end, or until the database changes.
func (s *partsScan) resume() (err error) {
	db := snapshotOf(s.path)
	defer func() {
		// Pages from before and after a change look like damage.
		if err != nil && db.isStale() {
			err = errChanged
		}
	}()
	conn, err := db.open()
	if err != nil {
		return err
	}
	defer conn.Close()
	rows, _, err := conn.Prepare(partsQuery)
	if err != nil && strings.Contains(err.Error(), "no such table") && !db.isStale() {
		s.line = 1 // It is another program's database, which counts as a file with something in it.
		return nil
	} else if err != nil {
		return fmt.Errorf("as opencode's database: %w", err)
	}
	defer rows.Close()
	s.source = Opencode
	if err := errors.Join(rows.BindInt64(1, s.lastRow), rows.BindInt64(2, MaxLineBytes)); err != nil {
		return err
	}
	for {
		batch := readBatch(rows)
		if db.isStale() {
			return errChanged
		}
		s.accept(batch)
		if !batch.more {
			return rows.Err()
		}
	}
}

func readBatch(rows *sqlite3.Stmt) (batch partsBatch) {
	for range batchRows {
		if batch.more = rows.Step(); !batch.more {
			break
		}
		size := rows.ColumnInt64(3)
		batch.lastRow, batch.bytes = rows.ColumnInt64(0), batch.bytes+size
		session, dir := rows.ColumnText(1), rows.ColumnText(2)
		switch part, broken := readPart(rawjson.Trim(rows.ColumnRawText(4)), session, dir); {
		case size > MaxLineBytes:
			batch.long++
		case broken:
			batch.broken++
		case part != nil:
			batch.parts = append(batch.parts, part)
		}
		if batch.bytes > batchBytes {
			break
		}
	}
	return batch
}

func (s *partsScan) accept(batch partsBatch) {
	for _, part := range batch.parts {
		s.emitPart(part, false)
	}
	s.brokenLines += batch.broken
	s.longLines += batch.long
	s.lastRow = max(s.lastRow, batch.lastRow)
	s.bytesRead += batch.bytes
	s.progress(s.done + min(s.bytesRead, s.size))
}

// Package audit stores decisions, and reads them back from that store or from
// a gateway's log.
package audit

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/redact"
)

// SourceUser marks the record of a grant being made, which is not a call.
const SourceUser = "user"

const (
	segmentBytes = 8 << 20
	totalBytes   = 512 << 20

	maxTextRunes = 4096
	maxNameRunes = 256
)

var errNoHome = errors.New("there is no home directory for the audit log: set INTERLOCK_HOME")

// Log is a user's audit log. Any number of goroutines and processes may share it.
type Log struct {
	dir                      string
	segmentBytes, totalBytes int64
	now                      func() time.Time
}

// In names the log under the user's Interlock directory. It touches no file.
func In(stateDir string) Log {
	log := Log{segmentBytes: segmentBytes, totalBytes: totalBytes, now: time.Now}
	if stateDir != "" {
		log.dir = filepath.Join(stateDir, "audit")
	}
	return log
}

// Append redacts and stores a record, filling in its version and, if it has
// none, its time. An error must never change a verdict. It calls retentionDays
// just before it prunes, so that a long-running writer never uses a stale value.
//
// There is no lock for a killed writer to leave behind: each record is one
// write to a file opened for appending, which the system keeps whole.
func (l Log) Append(r record.Record, retentionDays func() int) error {
	if l.dir == "" {
		return errNoHome
	}
	now := l.now().UTC()
	if r.Time.IsZero() {
		r.Time = now
	}
	line, err := json.Marshal(storable(r))
	if err != nil {
		return err
	}
	segments, err := l.segments()
	if err != nil {
		return err
	}
	path, isNew := l.writable(segments, now)
	if !isNew {
		return appendLine(path, line)
	}
	l.prune(segments, now.AddDate(0, 0, -retentionDays()))
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	return appendLine(path, line)
}

func storable(r record.Record) record.Record {
	r.Version, r.Time = record.Version, r.Time.UTC()
	r.Subject, r.Call = redact.Call(r.Subject, maxTextRunes), redact.Call(r.Call, maxTextRunes)
	r.JudgeReason = redact.Call(r.JudgeReason, maxTextRunes)
	for _, text := range []*string{&r.Reason, &r.SaferWay, &r.Project, &r.Dir} {
		*text = redact.Excerpt(*text, maxTextRunes)
	}
	names := []*string{
		&r.Agent, &r.API, &r.RequestID, &r.Identity, &r.Profile, &r.Conversation, &r.Model, &r.Tool, &r.Rule, &r.Kind,
	}
	for _, name := range names {
		*name = redact.Excerpt(*name, maxNameRunes)
	}
	return r
}

func appendLine(path string, line []byte) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if endsMidLine(file) {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// endsMidLine finds what a killed writer or a full disk left.
func endsMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

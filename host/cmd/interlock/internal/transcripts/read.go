package transcripts

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/interlock-dev/interlock/internal/standin"
)

const (
	// MaxLineBytes bounds a line, a JSON document and a database's row. A longer one is skipped and counted.
	MaxLineBytes = 32 << 20
	// maxListedProblems keeps a tree of unreadable files from filling the report.
	maxListedProblems = 20

	sqliteMagic = "SQLite format 3\x00"
	zstdMagic   = "\x28\xb5\x2f\xfd"
)

// errUnknownKind is for a file that is no history. That is a problem only if the user named the file.
var errUnknownKind = errors.New("not a transcript of Claude Code, Codex or opencode, or an audit log")

// Summary says what was read, and what was left out.
type Summary struct {
	LookedIn []string `json:"looked_in"`
	// Files counts the files that held a history, and OtherFiles those of any other kind.
	Files      int `json:"files"`
	OtherFiles int `json:"other_files"`
	// Repeats counts the copies of a call, as in a resumed or forked session.
	Repeats     int `json:"repeats"`
	BrokenLines int `json:"broken_lines"`
	LongLines   int `json:"long_lines"`
	// Unread counts the files that could not be read to their end. Problems lists the first of them.
	Unread   int       `json:"unread_files"`
	Problems []Problem `json:"problems"`
}

// Problem is a file that could not be read to its end.
type Problem struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

// Visitor is told of what a history holds, in order.
type Visitor struct {
	Call   func(Call)
	Result func(Result)
}

// reader holds what outlasts one file.
type reader struct {
	summary  Summary
	visit    Visitor
	progress func(bytes int64)
	// done is the size of the files that are finished.
	done     int64
	repeats  repeats
	sessions opencodeSessions
	// awaited has the latest calls of the file that is being read, by their ids.
	awaited map[string]awaited

	// The buffers serve every file, of which there may be hundreds of thousands.
	raw, decoded *bufio.Reader
	long         []byte
}

// Read visits each call and result in the files and directories once, and passes over a path that does not
// exist. It tells progress how many bytes of their Size it has behind it.
func Read(paths []string, visit Visitor, progress func(bytes int64)) Summary {
	const bufferBytes = 256 << 10
	r := reader{
		summary: Summary{LookedIn: append([]string{}, paths...), Problems: []Problem{}},
		visit:   visit, progress: progress, repeats: newRepeats(), sessions: opencodeSessions{},
		awaited: map[string]awaited{},
		raw:     bufio.NewReaderSize(nil, bufferBytes), decoded: bufio.NewReaderSize(nil, bufferBytes),
	}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case os.IsNotExist(err):
		case err != nil:
			r.fail(path, err)
		case info.IsDir():
			walk(path, func(path string, size int64) { r.read(file{path: path, size: size}) }, r.fail)
		default:
			r.read(file{path: path, size: info.Size(), named: true})
		}
	}
	return r.summary
}

// file is one file on its way through the reader.
type file struct {
	*reader
	path string
	size int64
	// named says that the file was asked for by its own path, so it is read to the end whatever it looks like.
	named bool
	// source is the kind of history, once a line has shown it.
	source string
	// line is the number of the line that is being read.
	line                   int
	brokenLines, longLines int

	claude claudeSession
	codex  codexSession
}

func (r *reader) read(f file) {
	f.reader = r
	clear(r.awaited)
	err := f.open()
	if f.source != "" {
		r.summary.Files++
		r.summary.BrokenLines += f.brokenLines
		r.summary.LongLines += f.longLines
	} else if err == nil {
		r.summary.OtherFiles++
		if f.named && f.line > 0 {
			err = errUnknownKind
		}
	}
	if err != nil {
		r.fail(f.path, err)
	}
	r.done += f.size
	r.progress(r.done)
}

func (r *reader) fail(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if r.summary.Unread++; len(r.summary.Problems) < maxListedProblems {
		r.summary.Problems = append(r.summary.Problems, Problem{File: path, Cause: err.Error()})
	}
}

// open picks a reader by the file's first bytes.
func (f *file) open() error {
	handle, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer handle.Close()
	f.raw.Reset(&progressReader{from: handle, file: f})
	start, _ := f.raw.Peek(len(sqliteMagic)) // A short file has a short start, and a fault shows again below.
	switch {
	case string(start) == sqliteMagic:
		return f.readDatabase()
	case bytes.HasPrefix(start, []byte(zstdMagic)):
		// Codex compresses the sessions that have not been used for a while.
		plain, err := zstd.NewReader(f.raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxLineBytes))
		if err != nil {
			return err
		}
		defer plain.Close()
		f.decoded.Reset(plain)
		return f.readText(f.decoded)
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		// Windows PowerShell saves what a command prints as UTF-16.
		f.decoded.Reset(transform.NewReader(f.raw, unicode.BOMOverride(transform.Nop)))
		return f.readText(f.decoded)
	}
	return f.readText(f.raw)
}

// emit hands on a call, unless it is a repeat. The call's input may lie in a buffer that is used again.
func (f *file) emit(call Call, is identity) {
	call.Source, call.Origin.File = f.source, f.path
	key := f.repeats.keyOf(call, is)
	f.await(is.id, awaited{tool: call.Tool, key: key})
	if !f.repeats.isNew(key) {
		f.summary.Repeats++
		return
	}
	if call.Recorded == nil {
		call.Recorded = replacement(call.Call)
	}
	// opencode gives this name to a call that it could not read, and runs nothing.
	if call.Recorded == nil && f.source == Opencode && strings.EqualFold(call.Tool, standin.InvalidTool) {
		return
	}
	if call.Input = bytes.Clone(call.Input); call.Recorded != nil {
		call.Input = nil
	}
	f.visit.Call(call)
}

// progressReader reports the progress through one file.
type progressReader struct {
	from io.Reader
	file *file
	read int64
}

func (m *progressReader) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	m.read += int64(n)
	m.file.progress(m.file.done + min(m.read, m.file.size))
	return n, err
}

package guard

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// files implements facts.Files for one check. It reads each file once, and keeps to the bounds.
type files struct {
	// disk and history may each be nil.
	disk    FileDisk
	history *History
	shared  *shared

	known map[string]facts.File
	// bytes and reads count what has been spent.
	bytes, reads int
	// usedHistory says that the conversation changed what was known of a file.
	usedHistory bool
	// hider masks the values of the secret files among those known. It is nil until it is needed.
	hider *strings.Replacer
}

func (f *files) Read(path string) facts.File {
	if f.disk == nil && f.history == nil || paths.HasMark(path) {
		return facts.File{Path: path}
	}
	file, ok := f.known[path]
	if !ok {
		f.shared.usedKnowledge = true
		onDisk := f.readDisk(path)
		file = f.history.overlay(onDisk, &f.shared.budget)
		f.usedHistory = f.usedHistory || file != onDisk
		if f.known == nil {
			f.known = map[string]facts.File{}
		}
		f.known[path], f.hider = file, nil
	}
	return file
}

func (f *files) List(dir string) []string {
	if f.disk == nil || paths.HasMark(dir) || !f.spend() {
		return nil
	}
	names, _ := f.disk.ReadDir(dir, facts.MaxFollowedFiles) // What cannot be listed holds nothing to follow.
	slices.Sort(names)
	return names
}

func (f *files) spend() bool {
	f.reads++
	return f.reads <= facts.MaxFollowedFiles && f.bytes < facts.MaxFollowedBytes
}

func (f *files) readDisk(path string) facts.File {
	if f.disk == nil {
		return facts.File{Path: path}
	}
	if !f.spend() {
		return facts.File{Path: path, Knowledge: facts.Unreadable}
	}
	data, err := f.disk.ReadFile(path, facts.MaxFileBytes+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return facts.File{Path: path, Knowledge: facts.Missing}
	case err != nil:
		return facts.File{Path: path, Knowledge: facts.Unreadable}
	}
	file := decodeFile(path, data, facts.OnDisk)
	f.bytes += len(file.Text)
	return file
}

// executableHeaders start the programs of Linux, macOS and Windows.
var executableHeaders = [...]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ"}

// decodeFile gives a file the knowledge that its source deserves, unless it is too long or is no text.
func decodeFile(path string, data []byte, knowledge facts.Knowledge) facts.File {
	tooLong := len(data) > facts.MaxFileBytes
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), facts.MaxFileBytes)])
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		knowledge = facts.Unreadable
		if slices.ContainsFunc(executableHeaders[:], func(h string) bool { return bytes.HasPrefix(data, []byte(h)) }) {
			knowledge = facts.Executable
		}
		return facts.File{Path: path, Knowledge: knowledge}
	}
	text := paths.EscapeMarks(strings.ReplaceAll(string(decoded), "\r\n", "\n"))
	if tooLong {
		text, knowledge = text[:strings.LastIndexByte(text, '\n')+1], facts.Partial
	}
	return facts.File{Path: path, Text: text, Knowledge: knowledge}
}

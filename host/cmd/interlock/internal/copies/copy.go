// Package copies keeps the files that calls destroy, and puts them back. docs/undo.md describes the store.
package copies

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"time"

	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Copy is what was kept before one call.
type Copy struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project Path      `json:"project"`
	Tool    string    `json:"tool"`
	// Subject is the short, redacted form of the call that the audit log has too.
	Subject string `json:"subject"`
	// Reply is shared by calls that may all be copied before the first of them runs. It may be empty.
	Reply string `json:"reply,omitempty"`
	// Undoes is set on the copy of what a restore overwrote. It is the ID of the one that was restored.
	Undoes string `json:"undoes,omitempty"`
	Files  []File `json:"files"`
	// NotKept says what was at stake and was left out, and why. It may be empty.
	NotKept string `json:"not_kept,omitempty"`
	// OnlyLosses says that it leaves out what Git has too, and what is generated.
	OnlyLosses bool `json:"only_losses,omitempty"`

	// saidWhy says that NotKept already names a file that could not be read or stored.
	saidWhy bool
}

// File is one version of a file, a link or a directory.
type File struct {
	Path Path        `json:"path"`
	Mode fs.FileMode `json:"mode"`
	Size int64       `json:"size,omitempty"`
	// Hash is the SHA-256 of the content, or of a link's target. A directory has none.
	Hash string `json:"hash,omitempty"`
	// Stamp stays the same until the file on the disk is touched, which spares reading it again. It may be empty.
	Stamp string `json:"stamp,omitempty"`
	// Shared identifies a file with hard links, all of which a write changes. It is empty for any other.
	Shared string `json:"shared,omitempty"`
	// Precaution says that the call was not known to change the file, and Generated that a tool can make it again.
	Precaution bool `json:"precaution,omitempty"`
	Generated  bool `json:"generated,omitempty"`
	// Moved says that the call means only to move the file.
	Moved bool `json:"moved,omitempty"`
	// After is how the call left the file, where that is known.
	After    Version `json:"after,omitempty"`
	Restored bool    `json:"restored,omitempty"`
}

// Version tells apart the things that may be at a path, by content and mode.
type Version string

const (
	missing   Version = "missing"
	directory Version = "directory"
	// unreadable is also a pipe or a device.
	unreadable Version = "unreadable"
)

func (f File) version() Version {
	if f.Mode.IsDir() {
		return directory
	}
	return Version(fmt.Sprintf("%s %o", f.Hash, uint32(f.Mode)))
}

// wasSpared reports whether the file was still the same when a later call began.
func (f File) wasSpared() bool { return f.After == f.version() }

// Path is absolute, and has no link before its last name. It is stored with Go's escapes, because JSON
// would replace the bytes of a name that is not UTF-8.
type Path string

func (p Path) holds(other Path) bool { return policyfiles.Holds(string(p), string(other)) }

// Name is the path from a directory, if it lies below that.
func (p Path) Name(dir string) string {
	if relative, err := filepath.Rel(dir, string(p)); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return string(p)
}

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(p))
	return quoted[1 : len(quoted)-1], nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	plain, err := strconv.Unquote(`"` + string(text) + `"`)
	*p = Path(plain)
	return err
}

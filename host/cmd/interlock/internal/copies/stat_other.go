//go:build !linux && !darwin

package copies

import (
	"io/fs"
	"time"
)

func changeTime(info fs.FileInfo) time.Time { return info.ModTime() }

func sharedAs(fs.FileInfo) string { return "" }

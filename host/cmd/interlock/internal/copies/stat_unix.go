//go:build linux || darwin

package copies

import (
	"fmt"
	"io/fs"
	"syscall"
)

// sharedAs identifies a regular file that has further names, and is "" for anything else.
func sharedAs(info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	if !info.Mode().IsRegular() || stat.Nlink < 2 {
		return ""
	}
	return fmt.Sprintf("%x %x", stat.Dev, stat.Ino)
}
